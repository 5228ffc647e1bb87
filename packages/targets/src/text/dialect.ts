import {
  bodiesOf,
  interfaceOf,
  partTypes,
  walk,
  type Atomic,
  type Branch,
  type Measure,
  type Memory,
  type Module,
  type StorageTexture,
  type StructType,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Variable,
} from '@mordant/ir';
import type { Expression } from './expression.js';
import type { Names } from './names.js';
import type { Spellings } from './spelling.js';
import type { Syntax } from './syntax.js';

/** For what a language has no expression for: the lines that leave its value in the variable `result`. */
export type Assignment = (result: string, names: Names) => readonly string[];

/** What one C-like language spells in its own way. `BodyPrinter` does the rest. */
export interface Dialect {
  readonly names: Names;
  readonly spellings: Spellings;
  /** Default: C's. */
  readonly syntax?: Syntax;
  readonly suffixes: { readonly float: string; readonly half: string };
  /** Whether a change of precision is spelt as a constructor. Otherwise a declaration does it. */
  readonly castsPrecision: boolean;
  /** Lines that go before a loop. */
  readonly loopPrefix: readonly string[];
  readonly discard: readonly string[];
  /** Text that goes before `if`, on its line. */
  branchPrefix?(branch: Branch): string;
  /** Another spelling for a float whose digits the language would lose. */
  exactFloat?(number: number): Expression | undefined;
  typeName(type: Type): string;
  /** A variable or parameter with its type. */
  declare(type: Type, name: string, isHalf?: boolean): string;
  construct(type: Type, parts: readonly Expression[], isHalf?: boolean): Expression;
  global(variable: Variable): Expression;
  /** `inBlock` says that `whole` lies in a uniform block, or is a buffer. */
  member(whole: Expression, type: StructType, index: number, inBlock: boolean): Expression;
  element(whole: Expression, index: Expression, inBlock: boolean): Expression;
  /** The expression for a whole memory object: for a buffer, its array. */
  memory(memory: Memory): Expression;
  /** `address` is as `texelAddress` gives it. */
  readTexel(texture: StorageTexture, address: readonly Expression[]): Expression;
  /** Gives statements, without their semicolons. */
  writeTexel(texture: StorageTexture, address: readonly Expression[], value: Expression): readonly Expression[];
  atomic(atomic: Atomic, place: Expression, values: readonly Expression[]): Expression | Assignment;
  extent(memory: Measure['memory']): Expression;
  barrier(): readonly string[];
  texture(read: TextureRead, operands: TextureOperands<Expression>, offset: Expression | undefined): Expression;
}

/** Every array and struct that a module needs, apart from the blocks themselves, each after those that it is made of. */
export function aggregatesOf(module: Module): Type[] {
  const found = new Set<Type>();
  const add = (type: Type): void => {
    if ((type.kind !== 'array' && type.kind !== 'struct') || found.has(type)) return;
    for (const part of type.kind === 'array' ? [type.element] : partTypes(type)) add(part);
    found.add(type);
  };
  for (const block of interfaceOf(module).blocks) partTypes(block.type).forEach(add);
  for (const { type } of interfaceOf(module).workgroupMemory) add(type);
  for (const { signature } of module.functions) for (const parameter of signature.parameters) add(parameter.type);
  for (const body of bodiesOf(module)) {
    walk(body, (instruction) => {
      add(
        instruction.op === 'load' && instruction.variable.space === 'local'
          ? instruction.variable.type
          : instruction.type,
      );
      for (const operand of instruction.operands) add(operand.type);
    });
  }
  return [...found];
}

/** Gives each struct's members their identifiers. */
export class MemberNames {
  private readonly byType = new Map<StructType, string[]>();

  /** `typesIn` is for a language in which a member hides a type of its name from the members after it. */
  constructor(
    private readonly names: Names,
    private readonly typesIn: (type: StructType) => readonly string[] = () => [],
  ) {}

  of(type: StructType, index: number): string {
    if (!this.byType.has(type)) {
      const own = this.names.separate(this.typesIn(type));
      this.byType.set(
        type,
        type.members.map((member) => own.claim(member.name)),
      );
    }
    return this.byType.get(type)![index]!;
  }
}

export const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** Joins groups of lines with a blank line between them, leaving out the empty ones. */
export const paragraphs = (groups: readonly (readonly string[])[]): string =>
  `${groups
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
