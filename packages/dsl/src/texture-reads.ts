/** Records the methods of a texture. */

import type { SamplerState } from '@mordant/format';
import {
  allowsMode,
  comparesDepth,
  coordinateCount,
  filled,
  I32,
  isCube,
  isLayered,
  needsSampler,
  textureSignature,
  type Sampler,
  type Texture,
  type TextureRole,
  type Type,
  type Value,
} from '@mordant/ir';
import { checkChoice, checkInteger, checkKeys } from './declarations.js';
import { fail } from './errors.js';
import { toType } from './recording/operands.js';
import { builder, requireRecorder } from './recording/recorder.js';
import { samplerFor } from './sampler.js';
import { wrap } from './values/objects.js';

const METHOD_MODES = {
  sample: 'implicit',
  sampleBias: 'bias',
  sampleLevel: 'level',
  sampleGrad: 'gradient',
  sampleCompare: 'compare',
  gather: 'gather',
  gatherCompare: 'gatherCompare',
  fetch: 'fetch',
  size: 'size',
  layers: 'size',
  levels: 'levels',
} as const;

type Method = keyof typeof METHOD_MODES;

const METHODS = Object.keys(METHOD_MODES) as Method[];
const CHANNELS = ['r', 'g', 'b', 'a'];

interface ReadOptions {
  readonly offset?: readonly number[];
  readonly component?: string;
}

export const methodsOf = (texture: Texture, sampler: Sampler): object =>
  Object.fromEntries(METHODS.map((method) => [method, (...given: unknown[]) => read(texture, sampler, method, given)]));

const supports = (texture: Texture, method: Method): boolean =>
  method === 'layers' ? isLayered(texture.dimension) : allowsMode(texture, METHOD_MODES[method]);

function read(texture: Texture, declared: Sampler, method: Method, given: readonly unknown[]): unknown {
  const mode = METHOD_MODES[method];
  const recorder = requireRecorder(`\`${method}\``);
  if (!supports(texture, method)) {
    const methods = METHODS.filter((other) => supports(texture, other));
    fail('type-mismatch', `Texture \`${texture.name}\` has no \`${method}\`.`, `Use one of: ${methods.join(', ')}.`);
  }
  const wanted = textureSignature(texture, mode).operands.filter(([role]) => role !== 'component');
  const operands = wanted.map(([role, type], index) => toOperand(texture, method, role, type, given[index]));
  const { offset, component = 'r' } = checkOptions(texture, method, given[wanted.length]);
  if (mode === 'gather') operands.push(filled(I32, CHANNELS.indexOf(checkChoice('`component`', component, CHANNELS))));
  const isRawDepth = texture.depth && !comparesDepth(mode);
  const sampler = needsSampler(mode) ? (isRawDepth ? unfiltered(declared.state!) : declared) : undefined;
  const access = { mode, texture, sampler, offset: offset && checkOffset(texture, offset) };
  const result = recorder.withOrigin(recorder.newOrigin(), () => recorder.readTexture(access, operands));
  if (mode !== 'size' || !isLayered(texture.dimension)) return wrap(result);
  // In the IR an array's size ends with its number of layers.
  return wrap(recorder.swizzle(result, method === 'layers' ? [2] : [0, 1]));
}

function toOperand(texture: Texture, method: Method, role: TextureRole, type: Type, given: unknown): Value {
  const subject = `The ${role} of \`${method}\``;
  if (role !== 'level') return toType(given, type, subject);
  if (type === I32) return toType(given === undefined ? 0 : given, I32, subject);
  // Depths are never blended, between levels either.
  return texture.depth ? builder().convert(toType(given, I32, subject), 'f32') : toType(given, type, subject);
}

/** WebGPU and GL ES refuse to filter depths. */
export const unfiltered = ({ mipmap, wrap: wraps }: SamplerState): Sampler =>
  samplerFor({ filter: 'nearest', mipmap: mipmap === 'none' ? 'none' : 'nearest', wrap: wraps, anisotropy: 1 });

function checkOptions(texture: Texture, method: Method, options: unknown): ReadOptions {
  if (options === undefined) return {};
  const keys = [
    ...(needsSampler(METHOD_MODES[method]) && !isCube(texture.dimension) ? ['offset'] : []),
    ...(method === 'gather' && !texture.depth ? ['component'] : []),
  ];
  if (keys.length === 0)
    fail('bad-option', `\`${method}\` of \`${texture.name}\` takes no further argument.`, 'Remove it.');
  checkKeys(`The last argument of \`${method}\``, options, keys);
  return options as ReadOptions;
}

function checkOffset(texture: Texture, offset: readonly number[]): number[] {
  const count = coordinateCount(texture);
  if (!Array.isArray(offset) || offset.length !== count) {
    fail(
      'bad-option',
      `An offset must be a JavaScript array of ${count} numbers.`,
      'Add a computed offset to the coordinates instead.',
    );
  }
  return offset.map((texels) => checkInteger('An offset', texels, -8, 7) + 0);
}
