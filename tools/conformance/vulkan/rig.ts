/** Draws and dispatches on Mesa's lavapipe. A `Frontend` turns one target's code into SPIR-V, and binds it by the manifest. */

import { times } from '@mordant/ir';
import type { Binding, Bindings, Stage, StorageTextureBinding } from 'mordant/runtime';
import { sized } from '../egl/job.js';
import { split, texelsOf, type KernelResult, type PreparedRun } from '../kernels/run.js';
import { integers } from '../metal/job.js';
import { colorTargetCount, sampledFormatOf } from '../page/shapes.js';
import { decodeTexels, encodeTexels, texelBytes } from '../page/texels.js';
import type { Picture, PreparedDraw, PreparedScene } from '../scene.js';
import {
  encodeBlending,
  encodeImage,
  encodeRasterising,
  encodeSampler,
  encodeStage,
  runOnVulkan,
  type Descriptor,
  type Image,
  type Words,
} from './job.js';

/** What a host binds for one entry of the manifest. */
export interface Resource extends Omit<Descriptor, 'binding'> {
  readonly entry: Binding;
  /** Of storage, which comes back. */
  readonly byteLength?: number;
}

export interface LinkedStage {
  readonly spirv: Uint32Array;
  readonly bound: readonly (Descriptor & Partial<Resource>)[];
}

export interface Frontend<Code> {
  kernel(run: PreparedRun<Code>, resources: readonly Resource[]): Promise<LinkedStage>;
  /** Gives the vertex stage, the fragment stage and the attributes. */
  draw(draw: PreparedDraw, resourcesIn: (stage: Stage) => Resource[]): Promise<[LinkedStage, LinkedStage, Words]>;
  /** Whether its clip space has Y up, unlike Vulkan's. */
  readonly isYUp: boolean;
}

type Contents = Pick<PreparedRun, 'blocks' | 'textures' | 'buffers'> & Partial<Pick<PreparedRun, 'images'>>;

/** A stage gets only what the manifest says that it uses. */
function resourcesOf(
  pass: Bindings & { readonly storageTextures?: readonly StorageTextureBinding[] },
  stage: Stage,
  { blocks, textures, buffers, images }: Contents,
): Resource[] {
  const table = <T extends Binding>(entries: readonly T[] = [], describe: (entry: T) => Omit<Resource, 'entry'>) =>
    entries.filter(({ stages }) => stages.includes(stage)).map((entry) => ({ entry, ...describe(entry) }));
  return [
    ...table(pass.blocks, ({ name }) => ({ type: 'block', contents: sized(blocks[name]!) })),
    ...table(pass.samplers, ({ state }) => ({ type: 'sampler', contents: encodeSampler(state) })),
    ...table(pass.textures, (texture) => ({
      type: 'texture',
      contents: encodeImage({
        ...textures[texture.name]!,
        dimension: texture.dimension,
        format: sampledFormatOf(texture),
      }),
    })),
    ...table(pass.storageBuffers, ({ name }) => ({
      type: 'storageBuffer',
      contents: sized(buffers[name]!),
      byteLength: buffers[name]!.byteLength,
    })),
    ...table(pass.storageTextures, ({ name, dimension, format }) => {
      const bytes = encodeTexels(texelsOf(images![name]!), format);
      const contents = encodeImage({ ...images![name]!, dimension, format, levels: [bytes] });
      return { type: 'storageTexture', contents, byteLength: bytes.length };
    }),
  ];
}

/** The program prints these back, in order. */
const storageOf = (...stages: LinkedStage[]): LinkedStage['bound'] =>
  stages.flatMap(({ bound }) => bound).filter(({ byteLength }) => byteLength !== undefined);

export async function dispatchOnVulkan<Code>(run: PreparedRun<Code>, frontend: Frontend<Code>): Promise<KernelResult> {
  const { kernel, buffers, workgroups } = run;
  const stage = await frontend.kernel(run, resourcesOf(kernel, 'compute', run));
  const output = await runOnVulkan('dispatch', [...encodeStage(stage.spirv, stage.bound), integers(...workgroups)]);
  const storage = storageOf(stage);
  const results = split(
    output,
    storage.map(({ byteLength }) => byteLength!),
  ).map((bytes, index) => {
    const { name } = storage[index]!.entry!;
    const format = kernel.storageTextures.find((texture) => texture.name === name)?.format;
    return [name, format ? decodeTexels(bytes, format) : new Uint32Array(bytes.buffer)];
  });
  return { ...buffers, ...Object.fromEntries(results) };
}

/** The contents of each colour attachment, and then of the depth attachment. */
class Target {
  attachments: Uint8Array[];

  constructor(
    readonly size: { readonly width: number; readonly height: number },
    readonly format: 'rgba32float' | 'rgba8unorm',
    colorCount: number,
  ) {
    const pixels = size.width * size.height;
    const depths = new Uint8Array(new Float32Array(pixels).fill(1).buffer);
    this.attachments = [...times(colorCount, () => new Uint8Array(pixels * texelBytes(format))), depths];
  }

  get colors(): Uint8Array[] {
    return this.attachments.slice(0, -1);
  }

  encode({ state, colorTargets }: PreparedDraw['pass']): Words {
    const imageOf = (texels: Uint8Array, format: Image['format']): Words =>
      encodeImage({ ...this.size, dimension: '2d', format, levels: [texels] });
    const isWritten = (index: number): boolean => colorTargets.some(({ location }) => location === index);
    return [
      integers(this.colors.length),
      ...this.colors.flatMap((texels, index) => [
        ...imageOf(texels, this.format),
        ...encodeBlending(isWritten(index) ? state : { ...state, colorWrite: '' }),
      ]),
      ...imageOf(this.attachments.at(-1)!, 'depth32'),
    ];
  }
}

export async function drawOnVulkan<Code>(scene: PreparedScene, frontend: Frontend<Code>): Promise<Picture> {
  const size = { width: scene.width, height: scene.height };
  const picture = new Target(size, scene.format === 'float' ? 'rgba32float' : 'rgba8unorm', colorTargetCount(scene));
  const textures = { ...scene.textures };
  for (const draw of scene.draws) {
    const target = draw.into === undefined ? picture : new Target(size, 'rgba8unorm', 1);
    await submit(draw, target, { blocks: draw.blocks, textures, buffers: scene.buffers }, frontend);
    if (draw.into !== undefined) textures[draw.into] = { ...size, levels: target.colors };
  }
  return decodeTexels(Buffer.concat(picture.colors), picture.format) as Picture;
}

async function submit<Code>(
  draw: PreparedDraw,
  target: Target,
  contents: Contents,
  frontend: Frontend<Code>,
): Promise<void> {
  const { pass } = draw;
  const [vertex, fragment, attributes] = await frontend.draw(draw, (stage) => resourcesOf(pass, stage, contents));
  const output = await runOnVulkan('draw', [
    ...encodeStage(vertex.spirv, vertex.bound),
    ...encodeStage(fragment.spirv, fragment.bound),
    ...attributes,
    ...target.encode(pass),
    integers(Number(frontend.isYUp)),
    ...encodeRasterising(pass.state),
    integers(draw.vertexCount, draw.instanceCount, ...draw.bases),
  ]);
  const storageBytes = storageOf(vertex, fragment).reduce((sum, { byteLength }) => sum + byteLength!, 0);
  target.attachments = split(
    output.subarray(storageBytes),
    target.attachments.map(({ length }) => length),
  );
}
