/** The bytes that run.c reads, and the program itself. Numbers are those of `vulkan_core.h`. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BlendComponent, RenderState, SamplerState, TextureDimension } from 'mordant/runtime';
import { sized } from '../egl/job.js';
import { concatenate, integers } from '../metal/job.js';
import { runProgram } from '../programs.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const CACHE = join(HERE, '../../../node_modules/.cache/vulkan-rig');

export type Words = ArrayBufferView[];

export const DESCRIPTORS = {
  sampler: 0,
  texture: 2,
  storageTexture: 3,
  readBuffer: 4,
  writeBuffer: 5,
  block: 6,
  storageBuffer: 7,
};

// prettier-ignore
export const FORMATS = {
  rgba8unorm: 37, rgba8snorm: 38, rgba8srgb: 43, rgba16float: 97, r32float: 100, rgba32float: 109, depth16: 124, depth32: 126,
  rgba8uint: 41, rgba8sint: 42, rgba16uint: 95, rgba16sint: 96, r32uint: 98, r32sint: 99, rgba32uint: 107, rgba32sint: 108,
};

const VIEW_TYPES = { '2d': 1, '3d': 2, cube: 3, '2d-array': 5, 'cube-array': 6 };
const COMPARISONS = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'];
const WRAPS = ['repeat', 'mirror-repeat', 'clamp-to-edge'];
const CULL_MODES = ['none', 'front', 'back'];
const BLEND_OPERATIONS = ['add', 'subtract', 'reverse-subtract', 'min', 'max'];

// prettier-ignore
const BLEND_FACTORS = {
  zero: 0, one: 1, src: 2, 'one-minus-src': 3, dst: 4, 'one-minus-dst': 5, 'src-alpha': 6, 'one-minus-src-alpha': 7,
  'dst-alpha': 8, 'one-minus-dst-alpha': 9, 'src-alpha-saturated': 14,
};

export interface Image {
  readonly format: keyof typeof FORMATS;
  readonly dimension: TextureDimension;
  readonly width: number;
  readonly height: number;
  readonly layers?: number;
  readonly levels: readonly ArrayBufferView[];
}

export interface Descriptor {
  readonly binding: number;
  readonly type: keyof typeof DESCRIPTORS;
  readonly contents: Words;
}

export const encodeImage = ({ format, dimension, width, height, layers = 1, levels }: Image): Words => [
  integers(FORMATS[format], VIEW_TYPES[dimension], width, height, layers, levels.length),
  ...levels.flatMap(sized),
];

export const encodeSampler = ({ filter, mipmap, wrap, compare }: SamplerState): Words => [
  integers(Number(filter === 'linear'), Number(mipmap === 'linear'), ...wrap.map((mode) => WRAPS.indexOf(mode))),
  integers(Number(compare !== undefined), COMPARISONS.indexOf(compare ?? 'never')),
  Float32Array.of(mipmap === 'none' ? 0 : 1000),
];

export const encodeStage = (spirv: Uint32Array, descriptors: readonly Descriptor[]): Words => [
  ...sized(spirv),
  integers(descriptors.length, ...descriptors.flatMap(({ binding, type }) => [binding, DESCRIPTORS[type]])),
  ...descriptors.flatMap(({ contents }) => contents),
];

export function encodeAttribute(location: number, data: ArrayBufferView, type: string): Words {
  const size = Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
  const first = data instanceof Float32Array ? 100 : data instanceof Int32Array ? 99 : 98;
  return [integers(location, first + 3 * (size - 1), 4 * size), ...sized(data)];
}

/** A `VkPipelineColorBlendAttachmentState`. */
export function encodeBlending({ blend, colorWrite }: RenderState): Words {
  const wordsOf = (component: BlendComponent | undefined): number[] =>
    component
      ? [
          BLEND_FACTORS[component.srcFactor],
          BLEND_FACTORS[component.dstFactor],
          BLEND_OPERATIONS.indexOf(component.operation),
        ]
      : [0, 0, 0];
  const mask = [...colorWrite].reduce((bits, channel) => bits | (1 << 'rgba'.indexOf(channel)), 0);
  return [integers(Number(blend !== null), ...wordsOf(blend?.color), ...wordsOf(blend?.alpha), mask)];
}

export function encodeRasterising({ cull, depth, depthBias, stencil, alphaToCoverage }: RenderState): Words {
  if (stencil || alphaToCoverage) throw new Error('The Vulkan rig has no stencil buffer and no multisampling.');
  return [
    integers(CULL_MODES.indexOf(cull), COMPARISONS.indexOf(depth.compare), Number(depth.write)),
    Float32Array.of(depthBias.constant, depthBias.slope),
  ];
}

let built: Promise<unknown> | undefined;

/** Gives the contents of the job's storage and attachments, one after another. */
export async function runOnVulkan(command: 'dispatch' | 'draw', job: Words): Promise<Uint8Array> {
  const program = join(CACHE, `run-${process.pid}`);
  mkdirSync(CACHE, { recursive: true });
  const flags = ['-std=gnu99', '-Wall', '-Werror'];
  await (built ??= runProgram('gcc', [...flags, join(HERE, 'run.c'), '-lvulkan', '-o', program]));
  return runProgram(program, [command], concatenate(job));
}
