/** What the renderer draws in a material's place: one plain material of its own for each pass of a variant. */

import {
  ParameterValues,
  presetOf,
  SHADOW_PASS,
  type PassManifest,
  type TextureBinding,
  type VariantManifest,
} from '@mordant/format';
import * as three from 'three';
import { RENDERER_TEXTURES, SCENE_TEXTURES } from '../contract.js';
import { sourceOf, type LoadedTier } from './load-tier.js';
import { materialState } from './render-state.js';
import { imagesOf } from './row-order.js';
import { UniformBuffer } from './uniform-buffer.js';

export interface Pass {
  readonly manifest: PassManifest;
  readonly material: three.RawShaderMaterial;
  /** The program whose blocks have been given their binding points. */
  linked?: WebGLProgram | undefined;
}

export class Variant {
  readonly picture: readonly Pass[];
  readonly shadow: readonly Pass[];
  /** The names of the material's textures that lie on the mesh's coordinates, and of the rest, apart from cubes. */
  readonly maps: readonly string[];
  readonly images: readonly string[];
  readonly readsScene: boolean;
  private readonly buffer: UniformBuffer;
  /** Present where this variant packs its block differently from the first, which the material's values do. */
  private readonly repacked: ParameterValues | undefined;
  private repackedVersion: number | undefined;

  constructor(
    gl: WebGL2RenderingContext,
    tier: LoadedTier,
    readonly manifest: VariantManifest,
  ) {
    const passes = manifest.passes.map((pass) => ({ manifest: pass, material: materialFor(tier, pass) }));
    this.picture = passes.filter((pass) => pass.manifest.name !== SHADOW_PASS);
    this.shadow = passes.filter((pass) => pass.manifest.name === SHADOW_PASS);
    const own = manifest.passes.flatMap(({ textures }) =>
      textures.filter(({ owner, dimension }) => owner === 'material' && dimension !== 'cube'),
    );
    const [names, images] = [[...new Set(own.map(({ name }) => name))], imagesOf(manifest)];
    this.images = names.filter((name) => images.includes(name));
    this.maps = names.filter((name) => !images.includes(name));
    this.readsScene = this.picture.some((pass) => pass.manifest.textures.some(isOfScene));
    this.buffer = new UniformBuffer(gl);
    const isPackedAlike = JSON.stringify(manifest.packing) === JSON.stringify(tier.variants[0].packing);
    this.repacked = isPackedAlike ? undefined : new ParameterValues(tier.manifest.parameters, manifest.packing);
  }

  bindParameters(point: number, values: ParameterValues): void {
    if (this.repackedVersion !== values.version) this.repacked?.reset(presetOf(values));
    this.repackedVersion = values.version;
    this.buffer.bind(point, this.repacked ?? values);
  }

  dispose(): void {
    this.buffer.dispose();
    for (const { material } of [...this.picture, ...this.shadow]) material.dispose();
  }
}

const isOfScene = ({ owner, name }: TextureBinding): boolean =>
  owner === 'engine' && (name === SCENE_TEXTURES.color || name === SCENE_TEXTURES.depth);

function materialFor(tier: LoadedTier, pass: PassManifest): three.RawShaderMaterial {
  // Its targets run bottom row first like the canvas, so `mordant_toTexture` keeps its default.
  const uniforms: Record<string, three.IUniform> = { mordant_canvasHeight: { value: 0 } };
  for (const { name, identifier, levelsIdentifier } of pass.textures) {
    if (levelsIdentifier) uniforms[levelsIdentifier] = { value: 0 };
    // The renderer binds the bones past the material, and fills in the entry of its table.
    if (name !== RENDERER_TEXTURES.bones) uniforms[identifier!] = { value: null };
  }
  return new three.RawShaderMaterial({
    name: `${tier.manifest.name}.${pass.name}`,
    glslVersion: three.GLSL3,
    vertexShader: sourceOf(tier, pass, 'vertex'),
    fragmentShader: sourceOf(tier, pass, 'fragment'),
    uniforms,
    ...materialState(pass),
  });
}
