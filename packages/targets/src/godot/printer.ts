/** Godot's shading language. It has no blocks and no stage variables, so its caller says what each variable is called. */

import { floatToBits } from '@mordant/format';
import {
  partCount,
  type Module,
  type StructType,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Variable,
} from '@mordant/ir';
import { declareHighPrecision } from '../glsl-es/high-precision.js';
import { spellRead } from '../glsl-es/textures.js';
import { wrapNestedArrays } from '../rewrites/nested-arrays.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { printFunction, printStatements } from '../text/body-printer.js';
import { aggregatesOf, indent, MemberNames, type Dialect } from '../text/dialect.js';
import { call, postfix, primary, type Expression } from '../text/expression.js';
import { Names } from '../text/names.js';
import { polyfillIn } from '../text/spelling.js';
import { isReservedInGodot } from './reserved.js';
import { GODOT_SPELLINGS } from './spellings.js';

const SCALAR_NAMES = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };
const VECTOR_NAMES = { f32: 'vec', i32: 'ivec', u32: 'uvec', bool: 'bvec' };

/** Godot writes each literal out again with 14 decimal places, which hold all the digits of a float from here up. */
const LEAST_EXACT_LITERAL = 1e-5;

/** Godot lets no name shadow another, so everything outside a function's body takes its name from one scope. */
export const godotNames = (): Names => new Names(isReservedInGodot);

/** Makes a module printable. */
export function rewriteForGodot(module: Module): Module {
  const spelt = applyPolyfills(wrapNestedArrays(module), polyfillIn(GODOT_SPELLINGS));
  return spellOutPrecision(declareHighPrecision(spelt), 'declarations');
}

export interface GodotIdentifiers {
  variable(variable: Variable): string;
  texture(read: TextureRead): string;
}

function unreachable(): never {
  throw new Error('A material has no storage.');
}

export class GodotPrinter implements Dialect {
  readonly spellings = GODOT_SPELLINGS;
  readonly suffixes = { float: '', half: '' };
  readonly castsPrecision = false;
  readonly loopPrefix = [];
  readonly discard = ['discard;'];
  readonly memory = unreachable;
  readonly readTexel = unreachable;
  readonly writeTexel = unreachable;
  readonly atomic = unreachable;
  readonly extent = unreachable;
  readonly barrier = unreachable;
  private readonly members: MemberNames;

  constructor(
    readonly names: Names,
    private readonly identifiers: GodotIdentifiers,
  ) {
    this.members = new MemberNames(names.inner());
  }

  /** The structs and functions of all the modules of one file, as paragraphs. Call it before `statements`. */
  definitions(modules: readonly Module[]): string[][] {
    const structs = [...new Set(modules.flatMap(aggregatesOf))].filter((type) => type.kind === 'struct');
    const functions = new Map(modules.flatMap((module) => module.functions).map((one) => [one.signature, one]));
    for (const type of structs) this.typeName(type);
    for (const signature of functions.keys()) this.names.of(signature, signature.name);
    return [
      ...structs.map((type) => [`struct ${this.typeName(type)} {`, ...indent(this.memberLines(type)), '};']),
      ...Array.from(functions.values(), (one) => printFunction(this, one)),
    ];
  }

  statements(module: Module): string[] {
    return printStatements(this, module.body);
  }

  exactFloat(number: number): Expression | undefined {
    const isLost = number !== 0 && Math.abs(number) < LEAST_EXACT_LITERAL;
    return isLost && Math.fround(Number(number.toFixed(14))) !== number
      ? primary(`uintBitsToFloat(${floatToBits(number)}u)`)
      : undefined;
  }

  typeName(type: Type): string {
    if (type.kind === 'vector')
      return type.size === 1 ? SCALAR_NAMES[type.scalar] : VECTOR_NAMES[type.scalar] + type.size;
    if (type.kind === 'matrix') return `mat${partCount(type)}`;
    if (type.kind === 'array') return `${this.typeName(type.element)}[${type.length}]`;
    return type.kind === 'void' ? 'void' : this.names.of(type, type.name);
  }

  declare(type: Type, name: string, isHalf = false): string {
    const [element, size] = type.kind === 'array' ? [type.element, `[${type.length}]`] : [type, ''];
    return `${isHalf ? 'mediump ' : ''}${this.typeName(element)} ${name}${size}`;
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    return call(this.typeName(type), ...parts);
  }

  global(variable: Variable): Expression {
    return primary(this.identifiers.variable(variable));
  }

  member(whole: Expression, type: StructType, index: number): Expression {
    return postfix(whole, `.${this.members.of(type, index)}`);
  }

  element(whole: Expression, index: Expression): Expression {
    return postfix(whole, `[${index.text}]`);
  }

  texture(read: TextureRead, operands: TextureOperands<Expression>): Expression {
    return spellRead(read, primary(this.identifiers.texture(read)), operands, undefined);
  }

  private memberLines(type: StructType): string[] {
    return type.members.map((member, index) => `${this.declare(member.type, this.members.of(type, index))};`);
  }
}
