/** Textures as job.h reads them. Numbers are those of `gl32.h`. */

import type { Bindings, SamplerState, TextureDimension } from 'mordant/runtime';
import { integers } from '../metal/job.js';
import { levelSize, sampledFormatOf } from '../page/shapes.js';
import type { TextureData } from '../scene.js';
import { sized, table, text } from './job.js';

const TARGETS = { '2d': 0x0de1, '2d-array': 0x8c1a, '3d': 0x806f, cube: 0x8513, 'cube-array': 0x9009 };
const [RED, RGBA, RED_INTEGER, RGBA_INTEGER, DEPTH] = [0x1903, 0x1908, 0x8d94, 0x8d99, 0x1902];
const [BYTE, UBYTE, SHORT, USHORT, INT, UINT, FLOAT, HALF] = [
  0x1400, 0x1401, 0x1402, 0x1403, 0x1404, 0x1405, 0x1406, 0x140b,
];

/** The internal format, and the channels and type of an upload. */
const FORMATS = {
  rgba8unorm: [0x8058, RGBA, UBYTE],
  rgba8srgb: [0x8c43, RGBA, UBYTE],
  rgba8snorm: [0x8f97, RGBA, BYTE],
  rgba16float: [0x881a, RGBA, HALF],
  rgba32float: [0x8814, RGBA, FLOAT],
  r32float: [0x822e, RED, FLOAT],
  r32uint: [0x8236, RED_INTEGER, UINT],
  r32sint: [0x8235, RED_INTEGER, INT],
  rgba8uint: [0x8d7c, RGBA_INTEGER, UBYTE],
  rgba8sint: [0x8d8e, RGBA_INTEGER, BYTE],
  rgba16uint: [0x8d76, RGBA_INTEGER, USHORT],
  rgba16sint: [0x8d88, RGBA_INTEGER, SHORT],
  rgba32uint: [0x8d70, RGBA_INTEGER, UINT],
  rgba32sint: [0x8d82, RGBA_INTEGER, INT],
  depth16: [0x81a5, DEPTH, USHORT],
};

const FILTERS = {
  nearest: { none: 0x2600, nearest: 0x2700, linear: 0x2702 },
  linear: { none: 0x2601, nearest: 0x2701, linear: 0x2703 },
};
const WRAPS = { repeat: 0x2901, 'clamp-to-edge': 0x812f, 'mirror-repeat': 0x8370 };
const COMPARISONS = ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'];

export const comparisonOf = (name: string): number => 0x200 + COMPARISONS.indexOf(name);

/** A texture that is only fetched from has no sampler, but must still be complete at every level. */
const FOR_FETCHES: Omit<SamplerState, 'anisotropy'> = {
  filter: 'nearest',
  mipmap: 'nearest',
  wrap: ['repeat', 'repeat', 'repeat'],
};

export function encodeTexture(
  data: TextureData,
  dimension: TextureDimension,
  format: keyof typeof FORMATS,
  { filter, mipmap, wrap, compare } = FOR_FETCHES,
): ArrayBufferView[] {
  return [
    integers(TARGETS[dimension], FILTERS[filter][mipmap], FILTERS[filter].none, ...wrap.map((mode) => WRAPS[mode])),
    integers(compare ? comparisonOf(compare) : 0, ...FORMATS[format], data.levels.length),
    ...data.levels.flatMap((texels, level) => [integers(...levelSize(data, dimension, level)), ...sized(texels)]),
  ];
}

export const textureTable = (
  { textures, samplers }: Bindings,
  data: Readonly<Record<string, TextureData>>,
): ArrayBufferView[] =>
  table(textures, (texture) => [
    ...text(texture.identifier!),
    ...text(texture.levelsIdentifier ?? ''),
    ...encodeTexture(
      data[texture.name]!,
      texture.dimension,
      sampledFormatOf(texture),
      samplers.find(({ name }) => name === texture.sampler)?.state,
    ),
  ]);
