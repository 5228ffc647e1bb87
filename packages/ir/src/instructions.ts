/**
 * The IR: structured control flow over values that are assigned once. `validate` checks each rule.
 *
 * 1. An instruction is its own result. It is computed where it stands, each time control reaches it.
 * 2. A result is visible to later instructions of its block and of the blocks inside those. A function's parameters
 *    are visible in its body, a loop's index in the loop, and constants everywhere.
 * 3. So a value leaves a branch or loop only through a local variable. A local belongs to one body, and is written
 *    whole before it is read on every path.
 * 4. Nothing converts or widens by itself: operands have exactly the types that the instruction names.
 * 5. A jump ends its block, and so does a branch whose arms both end that way. `break` and `continue` refer to the
 *    innermost loop. `return` ends a function's body and stands nowhere else.
 * 6. Inputs and uniforms are never written. A load from a uniform block yields one whole vector or matrix, or a
 *    matrix's column, so that laid-out aggregates are never values.
 * 7. A function calls only those listed before it, so nothing recurses.
 * 8. Reads, writes and atomics of memory that can change, and barriers, keep their order and their number. Only a read
 *    or an atomic load that nothing uses may go.
 * 9. Outside a kernel, the only memory is read-only buffers.
 * 10. Memory that an atomic touches is one integer or a flat array of them, and every access to it is to one integer. So
 *    a target that needs atomic types can declare all of it atomic.
 */

import type { Stage } from '@mordant/format';
import type { BuiltinName } from './builtins/table.js';
import type { Site, SourcePosition } from './diagnostics.js';
import { canChange, type Memory, type StorageBuffer, type StorageTexture, type WorkgroupMemory } from './memory.js';
import type { Sampler, Texture, Variable } from './resources.js';
import { scalarOf, VOID, type Type } from './types.js';

/** The part of a shader whose code was running. A function's instructions pass to its caller when it is inlined. */
export interface Owner {
  readonly kind: 'effect' | 'base' | 'engine' | 'atlas' | 'shader' | 'function' | 'foreign';
  readonly name: string;
  /** Where it is declared. */
  readonly site?: Site;
}

/** Who wrote an instruction, and where. Two instructions that merge unite their origins. */
export interface Origin {
  readonly owner: Owner;
  readonly site?: Site;
  /** Names a texture read, call or loop, the same in every recording that has it. */
  readonly id?: string;
  /** The name of the effect whose callback led here, even through one of the engine's hooks. */
  readonly effect?: string;
  /** On a `select`: the compiler made it, in place of a `when` that depends only on parameters. */
  readonly standsForBranch?: boolean;
}

export interface Constant {
  readonly op: 'constant';
  readonly type: Type;
  /** Every scalar, flattened. A bool is 0 or 1. */
  readonly components: readonly number[];
}

/** A function's parameter or a loop's index. */
export interface Parameter {
  readonly op: 'parameter';
  readonly type: Type;
  readonly name: string;
}

interface Common {
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly origins: readonly Origin[];
  /** The author's name for the result. It changes nothing but how the output reads. */
  readonly name?: string | undefined;
  /** The author allows half precision here. `isHalf` says whether the instruction can use it. */
  readonly relaxed?: boolean | undefined;
}

export interface Apply extends Common {
  readonly op: 'apply';
  readonly builtin: BuiltinName;
  /** Imported code requires it exactly as written: no pass may reorder, simplify, fuse or hoist it. */
  readonly precise?: boolean | undefined;
}

/**
 * A vector from scalars and shorter vectors, or a matrix, array or struct from its parts. After a target's rewrites,
 * one whose only operand has its own type converts between the two precisions.
 */
export interface Construct extends Common {
  readonly op: 'construct';
}

export interface Extract extends Common {
  readonly op: 'extract';
  readonly index: number;
}

/** Two to four components of a vector. */
export interface Swizzle extends Common {
  readonly op: 'swizzle';
  readonly components: readonly number[];
}

/** One component of a vector, by a computed index. Arrays and matrices are indexed that way through a variable. */
export interface PickComponent extends Common {
  readonly op: 'pick';
}

/** The operands are a path of indices into the variable; a struct's are constants. */
export interface Load extends Common {
  readonly op: 'load';
  readonly variable: Variable;
}

/** The operands are a path, as for a load, and then the value. */
export interface Store extends Common {
  readonly op: 'store';
  readonly variable: Variable;
}

export type TextureQuery = 'size' | 'levels';
export type TextureMode =
  'implicit' | 'bias' | 'level' | 'gradient' | 'compare' | 'gather' | 'gatherCompare' | 'fetch' | TextureQuery;

/** `textureSignature` gives the operands of each mode. A comparison or a gather reads level 0. */
export interface TextureRead extends Common {
  readonly op: 'texture';
  readonly mode: TextureMode;
  readonly texture: Texture;
  readonly sampler: Sampler | undefined;
  /** In texels. */
  readonly offset: readonly number[] | undefined;
}

/** The operands are a path of indices, as for a load, or those of `texelAddress`. */
export interface Read extends Common {
  readonly op: 'read';
  readonly memory: Memory;
}

/** The operands are a path, or those of `texelAddress`, and then the value. */
export interface Write extends Common {
  readonly op: 'write';
  readonly memory: Memory;
}

/** How many values each atomic operation takes. Those of `compareExchange` are the one expected and its replacement. */
// prettier-ignore
export const ATOMIC_VALUES = {
  load: 0, store: 1, add: 1, sub: 1, min: 1, max: 1, and: 1, or: 1, xor: 1, exchange: 1, compareExchange: 2,
} as const;

export type AtomicOperation = keyof typeof ATOMIC_VALUES;

/**
 * The operands are a path and then the values. All but `store` give what the integer held before. It orders no other
 * access, and `compareExchange` fails only if it finds another value than the one expected.
 */
export interface Atomic extends Common {
  readonly op: 'atomic';
  readonly operation: AtomicOperation;
  readonly memory: WorkgroupMemory | StorageBuffer;
}

/** The size of a storage texture, or the length of a buffer. */
export interface Measure extends Common {
  readonly op: 'extent';
  readonly memory: StorageBuffer | StorageTexture;
}

/** Waits for the whole workgroup, which then sees what each has written to workgroup memory and to buffers. */
export interface Barrier extends Common {
  readonly op: 'barrier';
}

export type KernelInstruction = Read | Write | Atomic | Measure | Barrier;

export interface Call extends Common {
  readonly op: 'call';
  readonly callee: Signature;
}

/** The operand is the test, and the blocks are the arms for true and for false. */
export interface Branch extends Common {
  readonly op: 'if';
  /** The author's claim that the test is the same for a whole draw. */
  readonly uniform: boolean;
  readonly blocks: readonly Block[];
}

/** Runs its one block with `index` at 0, 1, … while that is below the operand, which is read once. */
export interface Loop extends Common {
  readonly op: 'loop';
  readonly index: Parameter;
  readonly blocks: readonly Block[];
}

export interface Jump extends Common {
  readonly op: 'break' | 'continue' | 'discard' | 'return';
}

export type Structured = Branch | Loop;
export type Instruction =
  | Apply
  | Construct
  | Extract
  | Swizzle
  | PickComponent
  | Load
  | Store
  | TextureRead
  | Call
  | Structured
  | Jump
  | KernelInstruction;
export type Value = Constant | Parameter | Instruction;
export type Block = readonly Instruction[];

/** What a call refers to. It stays the same object while passes replace the body. */
export interface Signature {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly result: Type;
}

export interface ShaderFunction {
  readonly signature: Signature;
  readonly body: Block;
}

/** One stage. Its resources are those that its instructions mention, so an unused binding cannot linger. */
export interface Module {
  readonly stage: Stage;
  /** A kernel's workgroup size, in X, Y and Z. */
  readonly workgroupSize?: readonly number[] | undefined;
  /** The depth and stencil tests, and their writes, come before this fragment stage. */
  readonly earlyFragmentTests?: boolean | undefined;
  readonly functions: readonly ShaderFunction[];
  readonly body: Block;
}

export const isStructured = (value: Value): value is Structured => value.op === 'if' || value.op === 'loop';

/** The built-ins that add or multiply, which a compiler could reorder or fuse. */
// prettier-ignore
const ARITHMETIC = new Set<BuiltinName>([
  'add', 'sub', 'mul', 'div', 'mod', 'rem', 'mix', 'smoothstep', 'dot', 'length', 'distance', 'normalize', 'cross',
  'reflect', 'refract', 'matrixMultiply', 'outerProduct', 'determinant', 'inverse',
]);

export const canBePrecise = ({ builtin, type }: Apply): boolean => ARITHMETIC.has(builtin) && scalarOf(type) === 'f32';

export const isPrecise = (value: Value): boolean => value.op === 'apply' && value.precise === true;

export function isKernelInstruction(value: Value): value is KernelInstruction {
  const { op } = value;
  return op === 'read' || op === 'write' || op === 'atomic' || op === 'extent' || op === 'barrier';
}

export const isInstruction = (value: Value): value is Instruction =>
  value.op !== 'constant' && value.op !== 'parameter';

export function isJump(value: Value | undefined): value is Jump {
  if (!value) return false;
  const { op } = value;
  return op === 'break' || op === 'continue' || op === 'discard' || op === 'return';
}

/** Whether no path runs off the end of the block. */
export function endsInJump(block: Block): boolean {
  if (block.length === 0) return false;
  const last = block[block.length - 1]!;
  return last.op === 'if' ? endsInJump(last.blocks[0]!) && endsInJump(last.blocks[1]!) : isJump(last);
}

/** A read of texels, which is what budgets and proofs count. */
export type Sample = TextureRead & { readonly mode: Exclude<TextureMode, TextureQuery> };

export const isQuery = (mode: TextureMode): mode is TextureQuery => mode === 'size' || mode === 'levels';

export const isSample = (value: Value): value is Sample => value.op === 'texture' && !isQuery(value.mode);

export function pathOf(access: Load | Store | Read | Write | Atomic): readonly Value[] {
  const { operands } = access;
  if (access.op === 'load' || access.op === 'read') return operands;
  return operands.slice(0, operands.length - (access.op === 'atomic' ? ATOMIC_VALUES[access.operation] : 1));
}

export const atomicValues = (atomic: Atomic): readonly Value[] => atomic.operands.slice(pathOf(atomic).length);

export const isMemoryAccess = (value: Value): value is Read | Write | Atomic =>
  value.op === 'read' || value.op === 'write' || value.op === 'atomic';

export const isBufferRead = (value: Value): value is Read & { readonly memory: StorageBuffer } =>
  value.op === 'read' && value.memory.space === 'buffer';

export const changesMemory = (value: Value): boolean =>
  value.op === 'write' || (value.op === 'atomic' && value.operation !== 'load');

/** Whether it is there for what it does, whether or not it also gives a value. */
export const isStatement = (instruction: Instruction): boolean =>
  instruction.type === VOID || changesMemory(instruction);

/** Whether it may give another result each time, though its operands are the same. */
export const readsChangingMemory = (value: Value): boolean =>
  value.op === 'atomic' || (value.op === 'read' && canChange(value.memory));

/** For an instruction with a path of indices: the type that is indexed, and the indices. */
export function indexedBy(access: Instruction): { type: Type; path: readonly Value[] } | undefined {
  if (access.op === 'load' || access.op === 'store') return { type: access.variable.type, path: pathOf(access) };
  if (!isMemoryAccess(access) || access.memory.space === 'image') return undefined;
  return { type: access.memory.type, path: pathOf(access) };
}

export const storedValue = (store: Store | Write): Value => store.operands[store.operands.length - 1]!;

export const siteOf = ({ origins }: Pick<Instruction, 'origins'>): Site | undefined =>
  origins.find((origin) => origin.site)?.site;

export const positionOf = (instruction: Pick<Instruction, 'origins'>): SourcePosition | undefined =>
  siteOf(instruction)?.position();
