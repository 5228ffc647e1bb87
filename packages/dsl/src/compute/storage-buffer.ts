import {
  arrayType,
  filled,
  packedLayout,
  readWords,
  roundUp,
  U32,
  writeWords,
  type StorageBuffer as Buffer,
  type Type,
  type Value,
} from '@mordant/ir';
import { checkChoice, checkInteger, checkKeys, checkName } from '../declarations.js';
import { fail } from '../errors.js';
import { toIndex, toType } from '../recording/operands.js';
import type { Recorder } from '../recording/recorder.js';
import { captureSite } from '../site.js';
import { hasBool } from '../values/aggregates.js';
import { wrap } from '../values/objects.js';
import { typeOfSchema, type Schema } from '../values/schema.js';
import type { Index, Input, ValueOf } from '../values/types.js';
import { inKernel } from './workgroup-memory.js';

/** What `storageBuffer` takes. */
export interface StorageBufferOptions<D, Access> {
  readonly element: Schema<D>;
  /** The number of elements. The host binds at least this many. */
  readonly length: number;
  /** Default: `read`. */
  readonly access?: Access;
}

/** A storage buffer that a kernel reads. */
export interface ReadonlyStorageBuffer<D> {
  readonly name: string;
  readonly length: number;
  /** The bytes from one element to the next, as std430 lays them out. */
  readonly stride: number;
  /** An index out of range is clamped. */
  get(index: Index): ValueOf<D>;
}

/** A storage buffer that a kernel reads and writes. */
export interface StorageBuffer<D> extends ReadonlyStorageBuffer<D> {
  /** A write out of range is dropped. */
  set(index: Index, value: Input<D>): void;
}

/** The most that GL ES 3.1, Vulkan and WebGPU all promise to bind. */
const MAX_BYTES = 2 ** 27;

/** An array that the host binds and a kernel reads, or with `access: 'read-write'` also writes. */
export function storageBuffer<D, const Access extends 'read' | 'read-write' = 'read'>(
  name: string,
  options: StorageBufferOptions<D, Access>,
): Access extends 'read-write' ? StorageBuffer<D> : ReadonlyStorageBuffer<D>;
export function storageBuffer(name: string, options: StorageBufferOptions<unknown, string>): StorageBuffer<unknown> {
  checkName('a storage buffer', name);
  checkKeys('A storage buffer', options, ['element', 'length', 'access'], ['element', 'length']);
  const element = typeOfSchema(options.element, '`element`');
  if (hasBool(element))
    fail('type-mismatch', 'A storage buffer cannot hold a bool, which has no layout.', 'Use `u32`.');
  const { size, alignment } = packedLayout(element);
  const stride = roundUp(size, alignment);
  const length = checkInteger('`length`', options.length, 1, Math.floor(MAX_BYTES / stride));
  const isWritable = checkChoice('`access`', options.access ?? 'read', ['read', 'read-write']) === 'read-write';
  const elements = arrayType(element, length);
  const isPlain = element.kind === 'vector' && element.size !== 3;
  const type = isPlain ? elements : arrayType(U32, (length * stride) / 4);
  const memory: Buffer = { space: 'buffer', name, type, element, isWritable, site: captureSite() };
  const access = isPlain ? byElement(memory) : byWord(memory, element, length, stride / 4);
  return {
    name,
    length,
    stride,
    get(index) {
      const position = toIndex(index, elements);
      return wrap(inKernel('A storage buffer', (recorder) => access.get(recorder, position)));
    },
    set(index, value) {
      if (!isWritable)
        fail(
          'read-only',
          `The storage buffer \`${name}\` cannot be written.`,
          "Declare it with `access: 'read-write'`.",
        );
      const [position, stored] = [toIndex(index, elements), toType(value, element, `An element of \`${name}\``)];
      inKernel('A storage buffer', (recorder) => access.set(recorder, position, stored));
    },
  };
}

interface Access {
  get(recorder: Recorder, index: Value): Value;
  set(recorder: Recorder, index: Value, value: Value): void;
}

const byElement = (memory: Buffer): Access => ({
  get: (recorder, index) => recorder.read(memory, [index]),
  set: (recorder, index, value) => recorder.write(memory, value, [index]),
});

/** The index is checked before it is multiplied, so that no element is torn and none is reached by wrapping round. */
function byWord(memory: Buffer, element: Type, length: number, words: number): Access {
  const firstWord = (recorder: Recorder, index: Value): Value => {
    const clamped = recorder.apply('clamp', index, filled(index.type, 0), filled(index.type, length - 1));
    return recorder.apply('mul', recorder.convert(clamped, 'u32'), filled(U32, words));
  };
  return {
    get: (recorder, index) => readWords(recorder, memory, element, firstWord(recorder, index)),
    set(recorder, index, value) {
      const isInside = recorder.apply('lt', recorder.convert(index, 'u32'), filled(U32, length));
      const write = (): void => writeWords(recorder, memory, value, firstWord(recorder, index));
      recorder.branch(isInside, recorder.record('set', undefined, write));
    },
  };
}
