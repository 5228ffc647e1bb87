/** What a resource is to every target depends on how the whole shader uses it, which is known only once that is read. */

import {
  atomicMemoryOf,
  atomicOnWord,
  atomicValues,
  bodiesOf,
  canReadAndWrite,
  changesMemory,
  contains,
  filled,
  getOrInsert,
  instructionsOf,
  isKernelInstruction,
  isMemoryAccess,
  isSample,
  isScalar,
  partCount,
  partOffsets,
  partType,
  pathOf,
  readWords,
  revise,
  rewriteModule,
  storedValue,
  U32,
  wordsOf,
  writeWords,
  type Atomic,
  type Block,
  type Builder,
  type Instruction,
  type Memory,
  type Module,
  type Read,
  type Texture,
  type TextureRead,
  type Type,
  type Value,
  type WorkgroupMemory,
  type Write,
} from '@mordant/ir';
import { Decoration, Op } from '../grammar.js';
import { unsupported, type RawInstruction } from '../read/stream.js';
import { readDepthAsColor } from './depths.js';

type Access = Read | Write | Atomic;

export const settleResources = (module: Module): Module => flattenAtomicMemory(settleAccess(settleDepth(module)));

/**
 * Coherent storage, a fence and an atomic flag let one workgroup publish results to another. Metal and WGSL have no such
 * fence. Without all three, a memory barrier does no more than the IR's barriers do.
 */
export function checkOrdering(body: Block, fence: RawInstruction | undefined, head: readonly RawInstruction[]): void {
  const isCoherent = ({ opcode, operands }: RawInstruction): boolean =>
    (opcode === Op.Decorate && operands[1] === Decoration.Coherent) ||
    (opcode === Op.MemberDecorate && operands[2] === Decoration.Coherent);
  const hasFlag = contains(body, (atomic) => atomic.op === 'atomic' && atomic.memory.space === 'buffer');
  if (fence && hasFlag && head.some(isCoherent))
    unsupported('a memory barrier that, with atomics, orders coherent storage between workgroups', fence);
}

/** A depth texture is one that is compared against. Each read has its own copy so far, of the same name. */
function settleDepth(module: Module): Module {
  const settled = new Map<string, Texture>();
  const reads = instructionsOf(...bodiesOf(module)).filter((read) => read.op === 'texture');
  const rank = (read: TextureRead): number => (isSample(read) ? 1 + Number(read.texture.depth) : 0);
  for (const { texture } of reads.toSorted((a, b) => rank(a) - rank(b))) settled.set(texture.name, texture);
  return rewriteModule(module, (read, rewriter) => {
    if (read.op !== 'texture') return rewriter.keep(read);
    const texture = settled.get(read.texture.name)!;
    const becomesDepth = isSample(read) && texture.depth && !read.texture.depth;
    if (!becomesDepth) return rewriter.emit(revise(read, { texture }));
    return (
      readDepthAsColor(rewriter, { ...read, texture }, read.operands) ??
      unsupported(`both comparisons with \`${texture.name}\` and samples of it with a bias or gradients`, read)
    );
  });
}

/** Few sources say that they only read or only write their storage, and a draw or a format often allows no more. */
function settleAccess(module: Module): Module {
  const accesses = instructionsOf(...bodiesOf(module)).filter(isMemoryAccess);
  const settled = new Map<Memory, Memory>();
  function settle(memory: Memory): Memory {
    const own = accesses.filter((access) => access.memory === memory);
    const [read, write] = [own.find((access) => !changesMemory(access)), own.find(changesMemory)];
    if (memory.space === 'image') {
      if (read && write && !canReadAndWrite(memory.format))
        unsupported(`both reads and writes of \`${memory.name}\`, a storage image in ${memory.format}`, read);
      return { ...memory, access: read ? (write ? 'read-write' : 'read') : 'write' };
    }
    if (memory.space === 'workgroup' || module.stage === 'compute') return memory;
    return write
      ? unsupported('a write to a storage buffer outside a kernel', write)
      : { ...memory, isWritable: false };
  }
  return rewriteModule(module, (access, rewriter) => {
    if (!isKernelInstruction(access) || access.op === 'barrier') return rewriter.keep(access);
    const memory = getOrInsert(settled, access.memory, () => settle(access.memory));
    // In a draw, only an atomic load is left, and nothing can change what it reads.
    if (access.op === 'atomic' && module.stage !== 'compute') return rewriter.read(memory, pathOf(access));
    return rewriter.emit(revise<Instruction>(access, { memory } as Partial<Write>));
  });
}

/** Workgroup memory that an atomic operation touches becomes an array of words, unless it is one integer. */
function flattenAtomicMemory(module: Module): Module {
  const flattened = new Map<Memory, WorkgroupMemory>();
  for (const memory of atomicMemoryOf(module)) {
    if (memory.space !== 'workgroup' || isScalar(memory.type)) continue;
    const { type } = memory;
    flattened.set(
      memory,
      type.kind === 'array' && isScalar(type.element) ? memory : { ...memory, type: wordsOf(type) },
    );
  }
  if (flattened.size === 0) return module;
  return rewriteModule(module, (access, rewriter) => {
    const words = isMemoryAccess(access) && flattened.get(access.memory);
    if (!words || (words === access.memory && pathOf(access).length > 0)) return rewriter.keep(access);
    return accessWords(rewriter, access, words);
  });
}

function accessWords(builder: Builder, access: Access, words: WorkgroupMemory): Value | void {
  const first = addressOf(builder, (access.memory as WorkgroupMemory).type, pathOf(access));
  if (access.op === 'read') return readWords(builder, words, access.type, first);
  if (access.op === 'write') return writeWords(builder, words, storedValue(access), first);
  const values = atomicValues(access);
  return atomicOnWord(builder, access.operation, words, first, (values[0] ?? access).type, values);
}

function addressOf(builder: Builder, type: Type, [index, ...path]: readonly Value[]): Value {
  if (!index) return filled(U32, 0);
  const position = index.op === 'constant' ? index.components[0]! : 0;
  const offsets = partOffsets(type);
  const within = builder.apply('clamp', index, filled(index.type, 0), filled(index.type, partCount(type) - 1));
  const start =
    index.op === 'constant'
      ? filled(U32, offsets[position]!)
      : builder.apply('mul', builder.convert(within, 'u32'), filled(U32, offsets[1] ?? 0));
  return builder.apply('add', start, addressOf(builder, partType(type, position), path));
}
