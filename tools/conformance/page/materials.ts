/** A prepared draw in the terms of `mordant/runtime`, which both browser rigs draw with. */

import {
  openBundle,
  type CompiledShader,
  type Material,
  type Mesh,
  type ShaderManifest,
  type ShaderTypes,
  type Target,
  type Texels,
  type TextureBinding,
} from 'mordant/runtime';
import type { PreparedDraw, PreparedScene } from '../scene.js';
import { depthAsColor } from './shapes.js';

/** A draw brings the bytes of all its blocks, so each is described as the host's. */
export function shaderOf({ pass, code }: PreparedDraw, target: Target): CompiledShader {
  const passes = [
    { ...pass, name: 'main', blocks: pass.blocks.map((block) => ({ ...block, owner: 'host' as const })) },
  ];
  const shader: ShaderManifest = {
    name: 'draw',
    kind: 'program',
    parameters: { kind: 'group', fields: [] },
    presets: {},
    masks: [],
    variants: [
      { name: 'default', tier: 'default', options: [], packing: { byteLength: 0, steps: [], writes: [] }, passes },
    ],
  };
  return openBundle({
    manifest: { formatVersion: 1, target, files: [], shaders: [shader] },
    read: (file) => (file === pass.stages.vertex.file ? code.vertex : code.fragment) as string,
  }).shader('draw');
}

function texelsOf({ textures }: PreparedScene, { name, depth }: TextureBinding): Texels {
  const { levels, ...size } = textures[name]!;
  const [data, ...mipmaps] = levels.map((level) =>
    depth ? Float32Array.from(depthAsColor(level), (word) => word / 0xffff) : level,
  );
  return { ...size, data: data!, mipmaps };
}

/** Gives a material the draw's blocks and textures, and returns its mesh. `drawn` has the results of earlier draws. */
export function fill<Native>(
  material: Pick<Material<ShaderTypes, NoInfer<Native> | Texels>, 'block' | 'setTexture'>,
  { pass, blocks, attributes, vertexCount }: PreparedDraw,
  scene: PreparedScene,
  drawn: ReadonlyMap<string, Native>,
): Mesh {
  for (const [name, bytes] of Object.entries(blocks)) new Uint8Array(material.block(name).bytes).set(bytes);
  for (const texture of pass.textures)
    material.setTexture(texture.name, drawn.get(texture.name) ?? texelsOf(scene, texture));
  return { attributes, vertexCount };
}
