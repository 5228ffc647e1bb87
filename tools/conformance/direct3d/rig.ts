/** Runs an HLSL bundle as a Direct3D 11 host would bind it. vkd3d compiles it, and Mesa's lavapipe executes that. */

import { halfBitsToFloat } from '@mordant/format';
import { times } from '@mordant/ir';
import type { Binding, Bindings, KernelManifest, Stage, StorageFormat } from 'mordant/runtime';
import { sized } from '../egl/job.js';
import type { KernelResult, PreparedRun } from '../kernels/run.js';
import { integers } from '../metal/job.js';
import { colorTargetCount } from '../page/shapes.js';
import type { Picture, PreparedDraw, PreparedScene, TextureData } from '../scene.js';
import {
  encodeAttribute,
  encodeBlending,
  encodeImage,
  encodeRasterising,
  encodeSampler,
  encodeStage,
  runOnVulkan,
  type Descriptor,
  type Image,
  type Words,
} from '../vulkan/job.js';
import { withStorageSizes } from './storage-sizes.js';
import { checkLinkage, compileHlsl, type CompiledStage } from './vkd3d.js';

type Textures = Readonly<Record<string, TextureData>>;

/** What a host puts in one register. */
interface Bound extends Omit<Descriptor, 'binding'> {
  readonly name: string;
  /** Of storage, which comes back. */
  readonly byteLength?: number;
}

type Registers = (readonly [register: string, Bound])[];

const TEXEL_BYTES = { rgba8unorm: 4, rgba8snorm: 4, rgba16float: 8, rgba32float: 16, r32float: 4 };

/** A stage gets only what the manifest says that it uses, in the registers that the manifest gives. */
function registersOf(pass: Bindings, stage: Stage, blocks: PreparedDraw['blocks'], textures: Textures): Registers {
  const table = <T extends Binding>(
    bindings: readonly T[],
    letter: string,
    type: Bound['type'],
    encode: (binding: T) => Words,
  ): Registers =>
    bindings
      .filter(({ stages }) => stages.includes(stage))
      .map((binding) => [`${letter}${binding.slot}`, { name: binding.name, type, contents: encode(binding) }]);
  return [
    ...table(pass.blocks, 'b', 'block', ({ name }) => sized(blocks[name]!)),
    ...table(pass.samplers, 's', 'sampler', ({ state }) => encodeSampler(state)),
    ...table(pass.textures, 't', 'texture', ({ name, dimension, depth, colorSpace }) => {
      const format = depth ? 'depth16' : colorSpace === 'srgb' ? 'rgba8srgb' : 'rgba8unorm';
      return encodeImage({ ...textures[name]!, dimension, format });
    }),
  ];
}

function storageOf({ storageBuffers, storageTextures }: KernelManifest, { buffers, images }: PreparedRun): Registers {
  return [
    ...storageBuffers.map(({ name, slot, access }): Registers[number] => {
      const [letter, type] = access === 'read' ? (['t', 'readBuffer'] as const) : (['u', 'writeBuffer'] as const);
      return [letter + slot, { name, type, contents: sized(buffers[name]!), byteLength: buffers[name]!.byteLength }];
    }),
    ...storageTextures.map(({ name, slot, dimension, format }): Registers[number] => {
      const { width, height, layers } = images[name]!;
      const byteLength = width * height * layers * TEXEL_BYTES[format];
      const contents = encodeImage({ width, height, layers, dimension, format, levels: [new Uint8Array(byteLength)] });
      return [`u${slot}`, { name, type: 'storageTexture', contents, byteLength }];
    }),
  ];
}

/** A compiler drops what it finds unused, so the result may be shorter than `registers`. */
function bind({ bindings }: CompiledStage, registers: Registers): (Bound & Descriptor)[] {
  return [...bindings].map(([register, binding]) => {
    const found = registers.filter(([given]) => given === register);
    if (found.length !== 1) throw new Error(`The manifest puts ${found.length} resources in register ${register}.`);
    return { ...found[0]![1], binding };
  });
}

/** Cuts a program's output into pieces of these lengths. */
function split(output: Uint8Array, lengths: readonly number[]): Uint8Array[] {
  let end = 0;
  return lengths.map((length) => Uint8Array.from(output.subarray(end, (end += length))));
}

function decode({ buffer }: Uint8Array, format: StorageFormat): Float32Array {
  if (format === 'rgba8unorm') return Float32Array.from(new Uint8Array(buffer), (code) => code / 255);
  if (format === 'rgba8snorm') return Float32Array.from(new Int8Array(buffer), (code) => Math.max(code / 127, -1));
  if (format === 'rgba16float') return Float32Array.from(new Uint16Array(buffer), (bits) => halfBitsToFloat(bits));
  const floats = new Float32Array(buffer);
  return format === 'r32float' ? Float32Array.from([...floats].flatMap((red) => [red, 0, 0, 1])) : floats;
}

export async function dispatchWithVkd3d(run: PreparedRun): Promise<KernelResult> {
  const { kernel, blocks, textures, buffers, workgroups } = run;
  const stage = await compileHlsl(withStorageSizes(run), 'compute');
  const bound = bind(stage, [
    ...registersOf(kernel, 'compute', blocks, textures),
    ...storageOf(kernel, run),
    ['b13', { name: 'the number of workgroups', type: 'block', contents: sized(integers(...workgroups, 0)) }],
  ]);
  const output = await runOnVulkan('dispatch', [...encodeStage(stage.spirv, bound), integers(...workgroups)]);
  const storage = bound.filter(({ byteLength }) => byteLength !== undefined);
  const results = split(
    output,
    storage.map(({ byteLength }) => byteLength!),
  ).map((bytes, index) => {
    const { name } = storage[index]!;
    const format = kernel.storageTextures.find((texture) => texture.name === name)?.format;
    return [name, format ? decode(bytes, format) : new Uint32Array(bytes.buffer)];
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
    this.attachments = [...times(colorCount, () => new Uint8Array(pixels * TEXEL_BYTES[format])), depths];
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

export async function drawWithVkd3d(scene: PreparedScene): Promise<Picture> {
  const size = { width: scene.width, height: scene.height };
  const picture = new Target(size, scene.format === 'float' ? 'rgba32float' : 'rgba8unorm', colorTargetCount(scene));
  const textures = { ...scene.textures };
  for (const draw of scene.draws) {
    const target = draw.into === undefined ? picture : new Target(size, 'rgba8unorm', 1);
    await submit(draw, target, textures);
    if (draw.into !== undefined) textures[draw.into] = { ...size, levels: target.colors };
  }
  return decode(Uint8Array.from(Buffer.concat(picture.colors)), picture.format);
}

async function submit(draw: PreparedDraw, target: Target, textures: Textures): Promise<void> {
  const { pass, code, blocks } = draw;
  const vertex = await compileHlsl(code.vertex as string, 'vertex');
  const pixel = await compileHlsl(code.fragment as string, 'fragment');
  checkLinkage(vertex, pixel);
  const output = await runOnVulkan('draw', [
    ...encodeStage(vertex.spirv, bind(vertex, registersOf(pass, 'vertex', blocks, textures))),
    ...encodeStage(pixel.spirv, bind(pixel, registersOf(pass, 'fragment', blocks, textures))),
    ...inputLayoutOf(draw, vertex),
    ...target.encode(pass),
    ...encodeRasterising(pass.state),
    integers(draw.vertexCount, draw.instanceCount),
  ]);
  target.attachments = split(
    output,
    target.attachments.map(({ length }) => length),
  );
}

/** An attribute at location N has the semantic `TEXCOORD` with index N. */
function inputLayoutOf({ pass, attributes }: PreparedDraw, vertex: CompiledStage): Words {
  const wanted = vertex.inputs.filter(({ isGenerated }) => !isGenerated);
  return [
    integers(wanted.length),
    ...wanted.flatMap(({ semantic, register }) => {
      const attribute = pass.attributes.find(({ location }) => `TEXCOORD${location}` === semantic);
      if (!attribute) throw new Error(`The manifest has no attribute for ${semantic}.`);
      return encodeAttribute(register, attributes[attribute.name]!, Number(/^vec(\d)/.exec(attribute.type)?.[1] ?? 1));
    }),
  ];
}
