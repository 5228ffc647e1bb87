import type { Instruction, Module } from './instructions.js';
import { contains, walk } from './walk.js';

/** Whether a kernel's barriers must order each kind of storage, as they always do workgroup memory. */
export interface SharedStorage {
  readonly buffers: boolean;
  readonly textures: boolean;
}

export const isBarrier = ({ op }: Instruction): boolean => op === 'barrier';

const touchesWritableBuffer = (access: Instruction): boolean =>
  (access.op === 'read' || access.op === 'write') && access.memory.space === 'buffer' && access.memory.isWritable;

const writesTexel = (access: Instruction): boolean => access.op === 'write' && access.memory.space === 'image';

/** Even two writes need ordering, or the earlier one may land last. */
export function sharedStorageOf({ stage, body }: Module): SharedStorage {
  function spansBarrier(touches: (instruction: Instruction) => boolean): boolean {
    let [isTouched, isPastBarrier, spans] = [false, false, false];
    walk(body, (instruction) => {
      // The end of a loop comes before the start of its next iteration.
      if (instruction.op === 'loop') spans ||= contains([instruction], isBarrier) && contains([instruction], touches);
      isTouched ||= touches(instruction);
      isPastBarrier ||= isTouched && isBarrier(instruction);
      spans ||= isPastBarrier && touches(instruction);
    });
    return spans;
  }
  const isKernel = stage === 'compute';
  return { buffers: isKernel && spansBarrier(touchesWritableBuffer), textures: isKernel && spansBarrier(writesTexel) };
}
