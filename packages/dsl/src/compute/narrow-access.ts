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

/** The first instruction of each kind, by the memory's name, since hosts bind by name. */
interface Uses {
  readonly reads: Map<string, Instruction>;
  readonly changes: Map<string, Instruction>;
}

/**
 * Binds storage for no more than a stage does with it. One declaration then serves the kernel that writes a buffer and
 * the draw that reads it, and WebGPU lets a kernel read the buffer that holds its own indirect arguments.
 */
export function narrowAccess(module: Module): Module {
  const { storageBuffers, storageTextures } = interfaceOf(module);
  if (storageBuffers.length + storageTextures.length === 0) return module;
  const uses: Uses = { reads: new Map(), changes: new Map() };
  walkModule(module, (access) => {
    if (isMemoryAccess(access) && access.memory.space !== 'workgroup')
      getOrInsert(changesMemory(access) ? uses.changes : uses.reads, access.memory.name, () => access);
  });
  const narrowed = new Map<Memory, Memory>();
  return rewriteModule(module, (access, rewriter) => {
    if (!isKernelInstruction(access) || access.op === 'barrier') return rewriter.keep(access);
    const memory = getOrInsert(narrowed, access.memory, () => narrow(access.memory, uses));
    if (memory === access.memory) return rewriter.emit(access);
    if (access.op === 'atomic') return rewriter.read(memory, access.operands);
    return rewriter.emit(revise(access as Read, { memory }));
  });
}

function narrow(memory: Memory, { reads, changes }: Uses): Memory {
  const [read, change] = [reads.get(memory.name), changes.get(memory.name)];
  if (memory.space === 'buffer') return memory.isWritable && !change ? { ...memory, isWritable: false } : memory;
  if (memory.space === 'workgroup' || memory.access !== 'read-write') return memory;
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
