import {
  arrayType,
  filled,
  U32,
  UNSIZED,
  wordStrideOf,
  type Builder,
  type StorageBuffer as Buffer,
  type Value,
} from '@mordant/ir';
import { checkChoice, checkInteger, checkKeys, checkName } from '../declarations.js';
import { fail } from '../errors.js';
import { requireRecorder } from '../recording/recorder.js';
import { captureSite } from '../site.js';
import { hasBool } from '../values/aggregates.js';
import { wrap } from '../values/objects.js';
import { typeOfSchema, type Schema } from '../values/schema.js';
import type { Index, Input, U32 as U32Value, ValueOf } from '../values/types.js';
import { wordFor } from './atomic.js';
import { declaredStorage } from './declared-storage.js';
import { byPath, ByWord } from './layouts.js';
import { PlaceObject, type Place, type ReadonlyPlace } from './place.js';

/** What `storageBuffer` takes. */
export interface StorageBufferOptions<D, Access> {
  readonly element: Schema<D>;
  /** The number of elements. The host binds at least this many. Default: as many as the host binds. */
  readonly length?: number;
  /** Default: `read`. */
  readonly access?: Access;
}

/** A storage buffer that any stage reads. */
export interface ReadonlyStorageBuffer<D> {
  readonly name: string;
  /** As it was declared. Where the host chooses, reading this is an error: use `count`. */
  readonly length: number;
  /** The bytes from one element to the next, as std430 lays them out. */
  readonly stride: number;
  /** The number of elements, as a shader value. */
  count(): U32Value<'uniform'>;
  /** An index out of range is clamped. */
  get(index: Index): ValueOf<D>;
  /** One element, to reach a part of it alone. */
  at(index: Index): ReadonlyPlace<D>;
}

/** A storage buffer that any stage reads, and that a kernel writes. */
export interface StorageBuffer<D> extends Omit<ReadonlyStorageBuffer<D>, 'at'> {
  /** A write out of range is dropped. */
  set(index: Index, value: Input<D>): void;
  /** One element, to reach a part of it alone or to update an atomic. */
  at(index: Index): Place<D>;
}

/** The most that GL ES 3.1, Vulkan and WebGPU all promise to bind. */
const MAX_BYTES = 2 ** 27;

/** An array that the host binds and any stage reads. With `access: 'read-write'` a kernel may also write it. */
export function storageBuffer<D, const Access extends 'read' | 'read-write' = 'read'>(
  name: string,
  options: StorageBufferOptions<D, Access>,
): Access extends 'read-write' ? StorageBuffer<D> : ReadonlyStorageBuffer<D>;
export function storageBuffer(name: string, options: StorageBufferOptions<unknown, string>): object {
  checkName('a storage buffer', name);
  checkKeys('A storage buffer', options, ['element', 'length', 'access'], ['element']);
  const element = typeOfSchema(options.element, '`element`');
  if (hasBool(element))
    fail('type-mismatch', 'A storage buffer cannot hold a bool, which has no layout.', 'Use `u32`.');
  const words = wordStrideOf(arrayType(element, UNSIZED));
  const most = Math.floor(MAX_BYTES / (4 * words));
  const length = options.length === undefined ? UNSIZED : checkInteger('`length`', options.length, 1, most);
  const isWritable = checkChoice('`access`', options.access ?? 'read', ['read', 'read-write']) === 'read-write';

  const elements = arrayType(element, length);
  const isPlain = element.kind === 'vector' && element.size !== 3;
  const memory: Buffer = {
    space: 'buffer',
    name,
    type: isPlain ? elements : arrayType(wordFor(options.element), length * words),
    element,
    isWritable,
    checksOwnIndices: !isPlain,
    site: captureSite(),
  };
  const root = { name, isWritable, layout: isPlain ? byPath(memory) : new ByWord(memory, elements) };
  const whole = new PlaceObject(root, elements, { isAtomic: false, parts: [options.element] });
  const count = (builder: Builder): Value =>
    length === UNSIZED
      ? builder.apply('div', builder.extent(memory), filled(U32, isPlain ? 1 : words))
      : filled(U32, length);
  const buffer = {
    name,
    stride: 4 * words,
    count: () => (length === UNSIZED ? measure(count) : wrap(filled(U32, length))),
    get: (index: unknown) => whole.at(index).get(),
    set: (index: unknown, value: unknown) => whole.at(index).set(value),
    at: (index: unknown) => whole.at(index),
  };
  declaredStorage.set(buffer, { memory, layout: root.layout, count });
  if (length !== UNSIZED) return Object.assign(buffer, { length });
  const refuse = (): never =>
    fail('bad-option', `The host chooses the length of \`${name}\`.`, 'Use `count()`, or declare a `length`.');
  return Object.defineProperty(buffer, 'length', { get: refuse });
}

function measure(count: (builder: Builder) => Value): unknown {
  const recorder = requireRecorder('`count`');
  return wrap(recorder.withOrigin(recorder.newOrigin(), () => count(recorder)));
}
