/** What the invocations of a workgroup share, and how they wait for each other. */

import { filled, isScalar, wordsOf, type WorkgroupMemory } from '@mordant/ir';
import { loop } from '../control.js';
import { checkName } from '../declarations.js';
import { toValue } from '../recording/operands.js';
import type { Recorder, Scope } from '../recording/recorder.js';
import type { ArrayShape, StructShape, U32 } from '../values/types.js';
import { u32 } from '../values/constructors.js';
import { typeOfSchema, type Schemas, type ShapeIn } from '../values/schema.js';
import { VariableObject, type VariableOf } from '../variable.js';
import { atomicsIn, wordFor, type AtomicShape } from './atomic.js';
import { inKernel } from './in-kernel.js';
import { byInteger, ByWord } from './layouts.js';
import { PlaceObject, type Place } from './place.js';

type HasAtomic<D> = D extends AtomicShape
  ? true
  : D extends ArrayShape<infer Element>
    ? HasAtomic<Element>
    : D extends StructShape<infer Fields>
      ? { [Name in keyof Fields]: HasAtomic<Fields[Name]> }[keyof Fields]
      : false;

/** A kernel's `workgroup`: a shared variable for each one that it declares, or a place where that holds atomics. */
export type WorkgroupVariables<W> = {
  readonly [Name in keyof W]: true extends HasAtomic<ShapeIn<W[Name]>>
    ? Place<ShapeIn<W[Name]>>
    : VariableOf<ShapeIn<W[Name]>>;
};

/** Waits for the whole workgroup, which then sees what each has written to workgroup memory and to storage. */
export function barrier(): void {
  inKernel('`barrier`', (recorder) => recorder.barrier());
}

interface Declared {
  readonly memory: WorkgroupMemory;
  open(scope: Scope): VariableObject | PlaceObject;
}

export function declareWorkgroupMemory(schemas: Schemas): Declared[] {
  return Object.entries(schemas).map(([name, schema]) => {
    checkName('a workgroup variable', name);
    const type = typeOfSchema(schema, `Workgroup variable \`${name}\``);
    const isAtomic = atomicsIn(schema).length > 0;
    const isWords = isAtomic && !isScalar(type.kind === 'array' ? type.element : type);
    const memory: WorkgroupMemory = { space: 'workgroup', name, type: isWords ? wordsOf(type, wordFor(schema)) : type };
    if (!isAtomic) return { memory, open: (scope) => new VariableObject(memory, scope) };
    const layout = isWords ? new ByWord(memory, type) : byInteger(memory);
    return { memory, open: (scope) => PlaceObject.of({ name, layout, isWritable: true, scope }, type, schema) };
  });
}

interface Clearing {
  readonly localIndex: U32;
  readonly threads: number;
}

/** WGSL starts this memory at zero and the other targets do not, so with `clearing` the kernel does. */
export function openWorkgroupMemory<W>(
  recorder: Recorder,
  declared: readonly Declared[],
  clearing: Clearing | undefined,
): WorkgroupVariables<W> {
  if (clearing && declared.length > 0) {
    for (const { memory } of declared) clear(recorder, memory, clearing);
    barrier();
  }
  const named = declared.map(({ memory, open }) => [memory.name, open(recorder.scope)]);
  return Object.freeze(Object.fromEntries(named)) as WorkgroupVariables<W>;
}

/** An array is shared out among the invocations. Writes past its end are dropped. */
function clear(recorder: Recorder, memory: WorkgroupMemory, { localIndex, threads }: Clearing): void {
  const { type } = memory;
  if (type.kind !== 'array')
    return recorder.when(toValue(localIndex.eq(0)), () => recorder.write(memory, filled(type, 0), []));
  const clearAt = (index: U32): void => recorder.write(memory, filled(type.element, 0), [toValue(index)]);
  if (type.length <= threads) clearAt(localIndex);
  else loop(u32(Math.ceil(type.length / threads)), (iteration) => clearAt(iteration.mul(threads).add(localIndex)));
}
