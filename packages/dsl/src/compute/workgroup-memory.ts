/** What the invocations of a workgroup share, and how they wait for each other. */

import { filled, type WorkgroupMemory } from '@mordant/ir';
import { loop, when } from '../control.js';
import { checkName } from '../declarations.js';
import { fail } from '../errors.js';
import { requireRecorder, type Recorder } from '../recording/recorder.js';
import type { U32 } from '../values/types.js';
import { u32 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import { typeOfSchema, type Schemas, type ShapeIn } from '../values/schema.js';
import { VariableObject, type VariableOf } from '../variable.js';

/** A kernel's `workgroup`: a shared variable for each one that it declares. */
export type WorkgroupVariables<W> = { readonly [Name in keyof W]: VariableOf<ShapeIn<W[Name]>> };

/** Runs `emit` with the author's line as its origin. `subject` names what only a kernel can do. */
export function inKernel<T>(subject: string, emit: (recorder: Recorder) => T): T {
  const recorder = requireRecorder(subject);
  if (recorder.stage !== 'compute')
    fail(
      'wrong-stage',
      `${subject} works only in a kernel, but this is the ${recorder.stage} stage.`,
      'Move it to a `compute` shader.',
    );
  // It has no id, so that a bounds test around it is not reported as a branch of the author's.
  const { owner, site } = recorder.newOrigin();
  return recorder.withOrigin({ owner, site }, () => emit(recorder));
}

/** Waits for the whole workgroup, which then sees what each has written to workgroup memory and to storage buffers. */
export function barrier(): void {
  inKernel('`barrier`', (recorder) => recorder.barrier());
}

export function declareWorkgroupMemory(schemas: Schemas): WorkgroupMemory[] {
  return Object.entries(schemas).map(([name, schema]) => {
    checkName('a workgroup variable', name);
    return { space: 'workgroup', name, type: typeOfSchema(schema, `Workgroup variable \`${name}\``) };
  });
}

interface Clearing {
  readonly localIndex: U32;
  readonly threads: number;
}

/** WGSL starts this memory at zero and the other targets do not, so with `clearing` the kernel does. */
export function openWorkgroupMemory<W>(
  recorder: Recorder,
  memories: readonly WorkgroupMemory[],
  clearing: Clearing | undefined,
): WorkgroupVariables<W> {
  const variables = memories.map((memory) => new VariableObject(memory, recorder.scope));
  if (clearing && memories.length > 0) {
    memories.forEach((memory, index) => clear(memory, variables[index]!, clearing));
    barrier();
  }
  const named = memories.map(({ name }, index) => [name, variables[index]]);
  return Object.freeze(Object.fromEntries(named)) as WorkgroupVariables<W>;
}

/** An array is shared out among the invocations. Writes past its end are dropped. */
function clear({ type }: WorkgroupMemory, variable: VariableObject, { localIndex, threads }: Clearing): void {
  if (type.kind !== 'array') return when(localIndex.eq(0), () => variable.set(wrap(filled(type, 0))));
  const clearAt = (index: U32): void => variable.at(index).set(wrap(filled(type.element, 0)));
  if (type.length <= threads) clearAt(localIndex);
  else loop(u32(Math.ceil(type.length / threads)), (iteration) => clearAt(iteration.mul(threads).add(localIndex)));
}
