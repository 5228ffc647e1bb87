import { isMemoryAccess, type Instruction, type Module } from './instructions.js';
import { canChange, type Memory } from './memory.js';
import { contains, walk, walkModule } from './walk.js';

/** Whether a kernel's barriers must order each kind of storage, as they always do workgroup memory. */
export interface SharedStorage {
  readonly buffers: boolean;
  readonly textures: boolean;
}

export const isBarrier = ({ op }: Instruction): boolean => op === 'barrier';

/** Even two writes need ordering, or the earlier one may land last. */
export function sharedStorageOf({ stage, body }: Module): SharedStorage {
  function spansBarrier(space: Memory['space']): boolean {
    const touches = (access: Instruction): boolean =>
      isMemoryAccess(access) && access.memory.space === space && canChange(access.memory);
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
  return { buffers: isKernel && spansBarrier('buffer'), textures: isKernel && spansBarrier('image') };
}

const atomicMemories = new WeakMap<Module, ReadonlySet<Memory>>();

/** The memory that some atomic touches. WGSL and MSL must declare it atomic. */
export function atomicMemoryOf(module: Module): ReadonlySet<Memory> {
  const known = atomicMemories.get(module);
  if (known) return known;
  const memories = new Set<Memory>();
  walkModule(module, (instruction) => instruction.op === 'atomic' && memories.add(instruction.memory));
  atomicMemories.set(module, memories);
  return memories;
}
