/** Checks the rules listed in `instructions.ts`. Front ends and passes must keep them, so a failure is our bug. */

import { typeAtPath } from './builder.js';
import { findOverload } from './builtins/table.js';
import { InstructionMap } from './instruction-map.js';
import {
  ATOMIC_VALUES,
  atomicValues,
  endsInJump,
  isKernelInstruction,
  isMemoryAccess,
  pathOf,
  storedValue,
  type Atomic,
  type Block,
  type Instruction,
  type Load,
  type Module,
  type Read,
  type Signature,
  type Store,
  type TextureRead,
  type Value,
  type Write,
} from './instructions.js';
import { canChange, texelAddress, texelType } from './memory.js';
import { isReadOnly, type Variable } from './resources.js';
import { sameItems } from './rewrite.js';
import { atomicMemoryOf } from './shared-storage.js';
import { canReadAndWrite } from './texture-formats.js';
import { allowsMode, textureOperands, textureSignature } from './textures.js';
import {
  BOOL,
  componentCount,
  I32,
  isScalar,
  partCount,
  partType,
  partTypes,
  scalarOf,
  U32,
  vectorType,
  VOID,
  type Type,
} from './types.js';
import { walkModule } from './walk.js';

export class InvalidModuleError extends Error {
  override readonly name = 'InvalidModuleError';
}

export function validate(module: Module): void {
  const callable = new Set<Signature>();
  for (const { signature, body } of module.functions) {
    new BodyValidator(callable, signature).validate(body);
    callable.add(signature);
  }
  new BodyValidator(callable, undefined).validate(module.body);
  walkModule(module, (instruction) => checkMemory(module, instruction));
}

function checkMemory(module: Module, access: Instruction): void {
  if (!isKernelInstruction(access)) return;
  const readsBuffer = access.op !== 'barrier' && access.memory.space === 'buffer' && !canChange(access.memory);
  check(readsBuffer || module.stage === 'compute', access, 'is outside a kernel');
  if (!isMemoryAccess(access) || access.memory.space === 'image' || !atomicMemoryOf(module).has(access.memory)) return;
  const { type } = access.memory;
  const isFlat = type.kind === 'array' ? isIndex(type.element) && pathOf(access).length === 1 : isIndex(type);
  check(isFlat, access, `is not to one integer of ${access.memory.name}, which is atomic`);
}

/** A target's rewrites make these, so that its printer need not work out where a half meets a float. */
const convertsPrecision = ({ type, operands: [only, other], relaxed = false }: Instruction): boolean =>
  !other && only?.type === type && relaxed !== ('relaxed' in only && only.relaxed === true);

function fail(instruction: Instruction, problem: string): never {
  throw new InvalidModuleError(`Invalid IR: ${instruction.op} ${problem}.`);
}

function check(holds: boolean, instruction: Instruction, problem: string): void {
  if (!holds) fail(instruction, problem);
}

class BodyValidator {
  /** False once its block has ended. */
  private readonly visible = new InstructionMap<boolean>();
  private readonly parameters = new Set<Value>();
  private readonly written = new Set<Variable>();
  private loopDepth = 0;
  private lastOfBody: Instruction | undefined;

  constructor(
    private readonly callable: ReadonlySet<Signature>,
    private readonly signature: Signature | undefined,
  ) {
    for (const parameter of signature?.parameters ?? []) this.parameters.add(parameter);
  }

  validate(body: Block): void {
    this.lastOfBody = body.at(-1);
    if (this.signature && this.signature.result !== VOID && !endsInJump(body)) {
      throw new InvalidModuleError(`Invalid IR: ${this.signature.name} does not return a value.`);
    }
    this.block(body);
  }

  /** Returns the locals that are newly written on every path through the block, or undefined if no path gets through. */
  private block(block: Block): Variable[] | undefined {
    const written: Variable[] = [];
    let getsThrough = true;
    for (const instruction of block) {
      for (const operand of instruction.operands) {
        check(this.isVisible(operand), instruction, 'uses a value that is not visible');
      }
      check(!this.isVisible(instruction), instruction, 'stands in two places');
      check(hasRightTypes(instruction), instruction, 'has the wrong types');
      check(getsThrough, instruction, 'follows a jump');
      const writes = this.instruction(instruction);
      getsThrough = writes !== undefined;
      for (const variable of writes ?? []) {
        this.written.add(variable);
        written.push(variable);
      }
      this.visible.set(instruction, true);
    }
    for (const instruction of block) this.visible.set(instruction, false);
    for (const variable of written) this.written.delete(variable);
    return getsThrough ? written : undefined;
  }

  private isVisible(value: Value): boolean {
    if (value.op === 'parameter') return this.parameters.has(value);
    return value.op === 'constant' || this.visible.get(value) === true;
  }

  private instruction(instruction: Instruction): readonly Variable[] | undefined {
    switch (instruction.op) {
      case 'load':
      case 'store':
        return this.access(instruction);
      case 'call':
        check(this.callable.has(instruction.callee), instruction, 'refers to a function that is not listed before it');
        return NOTHING;
      case 'if': {
        const [first, second] = instruction.blocks.map((arm) => this.block(arm));
        if (!first || !second) return first ?? second;
        const inSecond = new Set(second);
        return first.filter((variable) => inSecond.has(variable));
      }
      case 'loop':
        this.loopDepth++;
        this.parameters.add(instruction.index);
        this.block(instruction.blocks[0]!);
        this.parameters.delete(instruction.index);
        this.loopDepth--;
        return NOTHING;
      case 'break':
      case 'continue':
        check(this.loopDepth > 0, instruction, 'is outside a loop');
        return undefined;
      case 'return':
        check(instruction === this.lastOfBody, instruction, 'does not end a function');
        check(instruction.operands[0]?.type === this.signature?.result, instruction, 'has the wrong types');
        return undefined;
      default:
        return instruction.op === 'discard' ? undefined : NOTHING;
    }
  }

  private access(access: Load | Store): readonly Variable[] {
    const { variable } = access;
    if (access.op === 'store' && isReadOnly(variable)) fail(access, `writes to read-only ${variable.name}`);
    if (variable.space !== 'local' || this.written.has(variable)) return NOTHING;
    check(access.op === 'store' && access.operands.length === 1, access, `uses ${variable.name} before it is written`);
    return [variable];
  }
}

const NOTHING: readonly Variable[] = [];

const isIndex = (type: Type | undefined): boolean => type === I32 || type === U32;
const typesOf = (values: readonly Value[]): Type[] => values.map((value) => value.type);

function hasRightTypes(instruction: Instruction): boolean {
  const { type, operands } = instruction;
  const first = operands[0]?.type ?? VOID;
  switch (instruction.op) {
    case 'apply':
      return findOverload(instruction.builtin, operands)?.result === type;
    case 'construct':
      if (convertsPrecision(instruction)) return true;
      return type.kind === 'vector' ? fillsVector(type, operands) : sameItems(typesOf(operands), partTypes(type));
    case 'extract':
      return instruction.index < partCount(first) && type === partType(first, instruction.index);
    case 'swizzle':
      return (
        first.kind === 'vector' &&
        instruction.components.every((index) => index < partCount(first)) &&
        type === vectorType(first.scalar, instruction.components.length)
      );
    case 'pick':
      return first.kind === 'vector' && first.size > 1 && isIndex(operands[1]?.type) && type === partType(first, 0);
    case 'load':
      return followsPath(instruction, type);
    case 'store':
      return followsPath(instruction, storedValue(instruction).type);
    case 'read':
      return accessesRightly(instruction, type);
    case 'write':
      return canChange(instruction.memory) && accessesRightly(instruction, storedValue(instruction).type);
    case 'atomic':
      return isRightAtomic(instruction);
    case 'texture':
      return readsTextureRightly(instruction);
    case 'call':
      return type === instruction.callee.result && sameItems(typesOf(operands), typesOf(instruction.callee.parameters));
    case 'if':
      return first === BOOL && instruction.blocks.length === 2;
    case 'loop':
      return isIndex(first) && instruction.index.type === first && instruction.blocks.length === 1;
    default:
      return true;
  }
}

function fillsVector(type: Type, parts: readonly Value[]): boolean {
  let count = 0;
  for (const part of parts) {
    if (part.type.kind !== 'vector' || part.type.scalar !== scalarOf(type)) return false;
    count += part.type.size;
  }
  return parts.length > 1 && count === componentCount(type);
}

function readsTextureRightly(read: TextureRead): boolean {
  const { texture, mode } = read;
  const { operands, result } = textureSignature(texture, mode);
  const wanted = operands.map(([, type]) => type);
  if (!allowsMode(texture, mode) || read.type !== result || !sameItems(typesOf(read.operands), wanted)) return false;
  const { component } = textureOperands(read);
  const channels = texture.depth ? [0] : [0, 1, 2, 3];
  return !component || (component.op === 'constant' && channels.includes(component.components[0]!));
}

function accessesRightly(access: Read | Write, type: Type): boolean {
  const { memory } = access;
  if (memory.space !== 'image') return followsPath(access, type);
  const isAllowed = memory.access === 'read-write' ? canReadAndWrite(memory.format) : memory.access === access.op;
  return isAllowed && type === texelType(memory) && sameItems(typesOf(pathOf(access)), texelAddress(memory) as Type[]);
}

function isRightAtomic(atomic: Atomic): boolean {
  const { operation, memory } = atomic;
  const values = atomicValues(atomic);
  const integer = values[0]?.type ?? atomic.type;
  return (
    canChange(memory) &&
    values.length === ATOMIC_VALUES[operation] &&
    values.every(({ type }) => type === integer) &&
    atomic.type === (operation === 'store' ? VOID : integer) &&
    followsPath(atomic, integer)
  );
}

function followsPath(access: Load | Store | Read | Write | Atomic, expected: Type): boolean {
  const root = access.op === 'load' || access.op === 'store' ? access.variable : (access.memory as Atomic['memory']);
  const inBlock = root.space === 'uniform';
  if (root.space === 'buffer' && pathOf(access).length === 0) return false;
  let { type } = root;
  for (const index of pathOf(access)) {
    if (!isIndex(index.type) || isScalar(type) || (inBlock && type.kind === 'vector')) return false;
    if (type.kind === 'struct' && !(index.op === 'constant' && index.components[0]! < partCount(type))) return false;
    type = typeAtPath(type, [index]);
  }
  return type === expected && !(inBlock && (type.kind === 'struct' || type.kind === 'array'));
}
