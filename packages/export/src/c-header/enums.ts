/** The manifest's words as C enums. Hosts index tables of their own by these, so the order is part of the format. */

import type {
  BakeFormat,
  BakeManifest,
  BlendComponent,
  BlendFactor,
  CompareFunction,
  NumericScalar,
  PostFormat,
  PostTarget,
  RenderState,
  SamplerState,
  StencilOperation,
  StorageAccess,
  StorageFormat,
  TextureDimension,
  Wrap,
} from '@mordant/format';

export interface Enum<Word extends string> {
  /** For a header of this format. Undefined if that has none of its words. */
  declarationFor(format: number): string | undefined;
  readonly constants: Readonly<Record<Word, string>>;
}

/**
 * The values are a record, so that `tsc` fails if the manifest gains a word that this file lacks. Format 1 has the first
 * `oldCount` of them.
 */
function cEnum<Word extends string>(
  type: string,
  prefix: string,
  values: Record<Word, number>,
  oldCount = Infinity,
): Enum<Word> {
  const constantOf = (word: string): string => `MORDANT_${prefix}_${word.toUpperCase().replaceAll('-', '_')}`;
  const lines = Object.entries(values).map(([word, value]) => `  ${constantOf(word)} = ${value}`);
  const constants = Object.fromEntries(Object.keys(values).map((word) => [word, constantOf(word)]));
  return {
    declarationFor(format) {
      const known = format === 1 ? lines.slice(0, oldCount) : lines;
      return known.length > 0 ? `typedef enum ${type} {\n${known.join(',\n')}\n} ${type};` : undefined;
    },
    constants: constants as Record<Word, string>,
  };
}

// prettier-ignore
export const ENUMS = {
  scalar: cEnum<NumericScalar>('MordantScalar', 'SCALAR', { f32: 0, i32: 1, u32: 2 }),
  dimension: cEnum<TextureDimension>('MordantDimension', 'DIMENSION', { '2d': 0, '2d-array': 1, cube: 2, '3d': 3, 'cube-array': 4 }, 4),
  storageFormat: cEnum<StorageFormat>('MordantStorageFormat', 'FORMAT', {
    rgba8unorm: 0, rgba8snorm: 1, rgba16float: 2, rgba32float: 3, r32float: 4, r32uint: 5, r32sint: 6,
    rgba8uint: 7, rgba8sint: 8, rgba16uint: 9, rgba16sint: 10, rgba32uint: 11, rgba32sint: 12,
  }, 5),
  storageAccess: cEnum<StorageAccess>('MordantStorageAccess', 'ACCESS', { write: 0, read: 1, 'read-write': 2 }, 0),
  bakeFormat: cEnum<BakeFormat>('MordantBakeFormat', 'BAKE', { rgba8unorm: 0, 'rgba8unorm-srgb': 1, rgba16float: 2 }),
  bakeMipmaps: cEnum<BakeManifest['mipmaps']>('MordantBakeMipmaps', 'BAKE_MIPMAPS', { none: 0, averaged: 1, computed: 2 }),
  postFormat: cEnum<PostFormat>('MordantPostFormat', 'POST_FORMAT', {
    rgba16float: 0, rg11b10ufloat: 1, rgba8unorm: 2, 'rgba8unorm-srgb': 3, r16float: 4, r8unorm: 5,
  }),
  role: cEnum<PostTarget['role']>('MordantRole', 'ROLE', { input: 0, intermediate: 1, output: 2 }),
  filter: cEnum<SamplerState['filter']>('MordantFilter', 'FILTER', { nearest: 0, linear: 1 }),
  mipmap: cEnum<SamplerState['mipmap']>('MordantMipmap', 'MIPMAP', { none: 0, nearest: 1, linear: 2 }),
  wrap: cEnum<Wrap>('MordantWrap', 'WRAP', { repeat: 0, 'mirror-repeat': 1, 'clamp-to-edge': 2 }),
  cull: cEnum<RenderState['cull']>('MordantCull', 'CULL', { none: 0, front: 1, back: 2 }),
  compare: cEnum<CompareFunction>('MordantCompare', 'COMPARE', {
    never: 0, less: 1, equal: 2, 'less-equal': 3, greater: 4, 'not-equal': 5, 'greater-equal': 6, always: 7,
  }),
  blendOperation: cEnum<BlendComponent['operation']>('MordantBlendOperation', 'BLEND', {
    add: 0, subtract: 1, 'reverse-subtract': 2, min: 3, max: 4,
  }),
  blendFactor: cEnum<BlendFactor>('MordantBlendFactor', 'FACTOR', {
    zero: 0, one: 1, src: 2, 'one-minus-src': 3, 'src-alpha': 4, 'one-minus-src-alpha': 5,
    dst: 6, 'one-minus-dst': 7, 'dst-alpha': 8, 'one-minus-dst-alpha': 9, 'src-alpha-saturated': 10,
  }),
  stencil: cEnum<StencilOperation>('MordantStencilOperation', 'STENCIL', {
    keep: 0, zero: 1, replace: 2, 'increment-clamp': 3, 'decrement-clamp': 4, invert: 5, 'increment-wrap': 6, 'decrement-wrap': 7,
  }),
};
