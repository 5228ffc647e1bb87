/**
 * Arrays of textures and samplers, which GLSL ES 3.00 indexes only by constants and WGSL lacks. Each element is a resource
 * of its own, and a computed index becomes branches around the access.
 */

import {
  comparesDepth,
  componentCount,
  filled,
  I32,
  isQuery,
  U32,
  type Builder,
  type LocalVariable,
  type TextureMode,
  type TextureOperands,
  type Value,
} from '@mordant/ir';
import type { Handle } from '../read/declarations.js';
import { spellRead } from '../read/images.js';
import { refuse, unsupported } from '../read/stream.js';
import { readDepthAsColor } from './depths.js';

/** No platform has more textures in a stage. */
export const MAX_CHOICES = 128;

export function elementOf(array: Handle, index: Value): Handle {
  if (array.index) return mapChoices(array, (inner) => elementOf(inner, index));
  const { elements = refuse('a texture or sampler is indexed') } = array;
  if (index.type !== I32 && index.type !== U32) refuse('an index is not an integer');
  if (index.op !== 'constant') return choice(index, elements);
  const position = index.components[0]!;
  return position >= 0 && position < elements.length ? elements.at(position) : refuse('an index is outside its array');
}

/** A choice also has the fields of its first element, which say what kind of resource it is. */
function choice(index: Value, elements: NonNullable<Handle['elements']>): Handle {
  return { ...elements.at(0), index, elements };
}

function mapChoices({ index, elements }: Handle, change: (element: Handle) => Handle): Handle {
  return choice(index!, { length: elements!.length, at: (position) => change(elements!.at(position)) });
}

export function withSampler(image: Handle, sampler: Handle): Handle {
  if (image.index) return mapChoices(image, (one) => withSampler(one, sampler));
  return sampler.index ? mapChoices(sampler, (one) => withSampler(image, one)) : { ...image, sampler: sampler.sampler };
}

/** Branches to `emit` one of `count` values. It is a binary search, so an index outside the array is clamped. */
export function branchByIndex(
  builder: Builder,
  index: Value,
  count: number,
  emit: (position: number) => Value | void,
): Value | void {
  let result: LocalVariable | undefined;
  function search(first: number, end: number): void {
    const middle = Math.floor((first + end) / 2);
    if (middle > first)
      return builder.branch(
        builder.apply('lt', index, filled(index.type, middle)),
        builder.nested(() => search(first, middle)),
        builder.nested(() => search(middle, end)),
      );
    const value = emit(first);
    if (value) builder.store((result ??= { space: 'local', name: 'chosen', type: value.type }), value);
  }
  search(0, count);
  return result && builder.load(result);
}

/** Emits an access for each resource that a handle may be. */
export function accessChosen(builder: Builder, handle: Handle, access: (one: Handle) => Value | void): Value | void {
  let count = 0;
  function visit(one: Handle): Value | void {
    const { index, elements } = one;
    if (index) return branchByIndex(builder, index, elements!.length, (position) => visit(elements!.at(position)));
    if (++count > MAX_CHOICES) unsupported(`a computed index into more than ${MAX_CHOICES} textures or samplers`);
    return access(one);
  }
  return visit(handle);
}

/** Compilers differ on how they mark a depth texture, so each read says what it needs. `settleResources` unites them. */
export function sampleOne(
  builder: Builder,
  { texture, sampler, rawSampler }: Handle,
  mode: TextureMode,
  operands: TextureOperands,
  offset?: readonly number[],
): Value {
  const fits = isQuery(mode) || texture!.depth === comparesDepth(mode);
  const own = fits || rawSampler ? texture! : { ...texture!, depth: comparesDepth(mode) };
  const [access, values] = spellRead(
    builder,
    { texture: own, sampler: fits ? sampler : (rawSampler ?? sampler) },
    mode,
    operands,
  );
  if (fits || !rawSampler) return builder.readTexture({ ...access, offset }, values);
  return (
    readDepthAsColor(builder, { ...access, offset }, values) ??
    unsupported('a sample of a depth texture with a bias or gradients')
  );
}

/** The gradients that an implicit sample would find, for one whose neighbours may take another branch. */
export function withGradients(builder: Builder, operands: TextureOperands): TextureOperands {
  const { coordinates, bias } = operands;
  const scale = bias && builder.splat(builder.apply('exp2', bias), componentCount(coordinates!.type));
  const along = (derivative: 'dFdx' | 'dFdy'): Value => {
    const slope = builder.apply(derivative, coordinates!);
    return scale ? builder.apply('mul', slope, scale) : slope;
  };
  return { ...operands, dx: along('dFdx'), dy: along('dFdy') };
}
