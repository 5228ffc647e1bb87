import {
  canReadAndWrite,
  changesMemory,
  getOrInsert,
  interfaceOf,
  isKernelInstruction,
  isMemoryAccess,
  positionOf,
  revise,
  rewriteModule,
  ShaderError,
  walkModule,
  type Instruction,
  type Memory,
  type Module,
  type Read,
} from '@mordant/ir';

/** The first instruction of each kind, by the texture's name, since hosts bind by name. */
interface Uses {
  readonly reads: Map<string, Instruction>;
  readonly changes: Map<string, Instruction>;
}

/**
 * Lets one declaration serve the kernel that writes and the shaders that read. A draw binds every buffer as read-only, and
 * a kernel binds a storage texture for no more than it does with it. A kernel's buffers stay as they are declared, so
 * that an edit to its code cannot move them to other registers.
 */
export function narrowAccess(module: Module): Module {
  const { storageBuffers, storageTextures } = interfaceOf(module);
  if (storageBuffers.length + storageTextures.length === 0) return module;
  const uses: Uses = { reads: new Map(), changes: new Map() };
  walkModule(module, (access) => {
    if (isMemoryAccess(access) && access.memory.space === 'image')
      getOrInsert(changesMemory(access) ? uses.changes : uses.reads, access.memory.name, () => access);
  });
  const narrowed = new Map<Memory, Memory>();
  return rewriteModule(module, (access, rewriter) => {
    if (!isKernelInstruction(access) || access.op === 'barrier') return rewriter.keep(access);
    const memory = getOrInsert(narrowed, access.memory, () => narrow(access.memory, uses, module));
    if (memory === access.memory) return rewriter.emit(access);
    return rewriter.emit(revise(access as Read, { memory }));
  });
}

function narrow(memory: Memory, { reads, changes }: Uses, { stage }: Module): Memory {
  if (memory.space === 'buffer')
    return memory.isWritable && stage !== 'compute' ? { ...memory, isWritable: false } : memory;
  if (memory.space === 'workgroup' || memory.access !== 'read-write') return memory;
  const [read, change] = [reads.get(memory.name), changes.get(memory.name)];
  if (!read || !change) return { ...memory, access: read ? 'read' : 'write' };
  if (canReadAndWrite(memory.format)) return memory;
  throw new ShaderError({
    code: 'unsupported',
    message: `One kernel cannot both read and write \`${memory.name}\`, since its format is ${memory.format}.`,
    position: positionOf(read),
    notes: [{ message: 'It is written here.', position: positionOf(change) }],
    fix: 'Use `r32float`, `r32uint` or `r32sint`, or read one texture and write another.',
  });
}
