/** Scenes on the evaluator, and what any rig that draws into its framebuffers shares. */

import { draw, Framebuffer, Resources, type Bindings } from '@mordant/evaluator';
import { componentCount, interfaceOf, packingProgramOf, sizeOf, type Drawn, type Module } from '@mordant/ir';
import { DRAW_STAGES, runPackingProgram, toCells } from '@mordant/format';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { drawCallOf } from '../../packages/evaluator/src/render/scene.js';
import { colorTargetCount, depthAsColor } from './page/shapes.js';
import {
  prepareScene,
  type Draw,
  type Picture,
  type PreparedDraw,
  type PreparedScene,
  type Scene,
  type TextureData,
} from './scene.js';

type Textures = Readonly<Record<string, TextureData>>;

export async function drawOnCpu(
  scene: PreparedScene,
  submit: (draw: PreparedDraw, target: Framebuffer, textures: Textures, index: number) => unknown,
): Promise<Picture> {
  const { width, height } = scene;
  const picture = new Framebuffer(width, height, scene.format === 'float' ? 'float' : 'rgba8', colorTargetCount(scene));
  const textures = { ...scene.textures };
  for (const [index, prepared] of scene.draws.entries()) {
    const target = prepared.into === undefined ? picture : new Framebuffer(width, height, 'rgba8');
    await submit(prepared, target, textures, index);
    if (prepared.into !== undefined)
      textures[prepared.into] = {
        width,
        height,
        levels: [Uint8Array.from(target.colors, (value) => Math.round(value * 255))],
      };
  }
  return picture.colors;
}

export function toImages(textures: Textures): Bindings['textures'] {
  const images = Object.entries(textures).map(([name, { levels, ...size }]) => {
    const [data, ...mipmaps] = levels.map((level) => (level instanceof Uint16Array ? depthAsColor(level) : level));
    return [name, { ...size, data, mipmaps }];
  });
  return Object.fromEntries(images);
}

const variantOf = ({ shader, variant }: Draw) => shader.variants.find(({ name }) => name === (variant ?? name))!;

const blocksOf = ({ blocks }: PreparedDraw): Bindings['uniforms'] =>
  Object.fromEntries(Object.entries(blocks).map(([name, bytes]) => [name, bytes.slice().buffer]));

/** Runs what is read back from the SPIR-V that ships. */
export async function drawShipped(scene: Scene): Promise<Picture> {
  return drawOnCpu(await prepareScene(scene, 'spirv'), (prepared, target, textures, index) => {
    const given = scene.draws[index]!;
    const built = buildVariant(given.shader, variantOf(given), { instrumented: true, without: [] });
    const pass = built.passes.find(({ pass: { name } }) => name === prepared.pass.name)!;
    draw(
      target,
      drawCallOf(
        built,
        pass,
        given.params,
        { textures: toImages(textures), uniforms: blocksOf(prepared), storageBuffers: scene.buffers },
        prepared,
      ),
    );
  });
}

/** Runs the IR as it was recorded, before any pass has touched it. */
export async function drawRecorded(scene: Scene): Promise<Picture> {
  return drawOnCpu(await prepareScene(scene, 'spirv'), (prepared, target, textures, index) => {
    const given = scene.draws[index]!;
    const { shader, params } = given;
    const pass = shader.passes.find(({ name }) => name === prepared.pass.name)!;
    const program = shader.record({
      variant: variantOf(given),
      pass,
      without: [],
      allSites: false,
      instrumented: true,
    }) as Drawn<Module>;
    const interfaces = DRAW_STAGES.map((stage) => interfaceOf(program[stage]));
    const declared = {
      textures: interfaces.flatMap((found) => found.textures),
      samplers: interfaces.flatMap((found) => found.samplers),
    };
    // What only dead code reads is in no manifest, so it gets zeros.
    const zeros = interfaces.flatMap(({ blocks }) =>
      blocks.map(({ type }) => [type.name, new ArrayBuffer(sizeOf(type))]),
    );
    const material = runPackingProgram(packingProgramOf(shader.parameterBlock), toCells(shader.parameters, params));
    const uniforms = {
      ...Object.fromEntries(zeros),
      ...blocksOf(prepared),
      [shader.parameterBlock.variable.type.name]: material,
    };
    const unread = interfaces[0]!.inputs.map(({ name, type }) => [
      name,
      new Float32Array(prepared.vertexCount * componentCount(type)),
    ]);
    const mesh = { ...prepared, attributes: { ...Object.fromEntries(unread), ...given.attributes } };
    draw(target, {
      program,
      state: pass.state,
      resources: new Resources({ textures: toImages(textures), uniforms, storageBuffers: scene.buffers }, declared),
      mesh,
    });
  });
}
