/** Lowers one expression straight into the DSL's recording. */

import { importHooks } from '@mordant/dsl';
import { ShaderError, type LocalVariable, type Scalar, type Type, type Value } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { Context, termOf, type Operand, type Term, type TextureTerm } from './context.js';
import { lowerOperand } from './expressions.js';
import { recoverable, Work } from './faults.js';
import { CONSTANTS } from './prelude.js';
import type { Expression } from './syntax.js';
import { isReal, isScalarType, numeric, type DataType, type Element } from './types.js';
import { convert, reshapingOf } from './values/conversions.js';
import { literalOf, realLiteral, scalarConstant } from './values/literals.js';

/** The name that stands for an interpolated value. The comment keeps what follows apart, and a space would join it. */
export const placeholderFor = (index: number): string => `__value${index}__/**/`;

const PLACEHOLDER = /__value(\d+)__/;

export const hidePlaceholders = (message: string): string => message.replace(PLACEHOLDER, '${…}');

export function lowerFormula(expression: Expression, values: readonly unknown[], declared: Type): Value {
  const context = new FormulaContext(expression.token, values);
  const result = lowerOperand(context, expression);
  const type = typeFor(declared);
  if (fits(result, type)) return convert(context, result, type);
  const message = `This formula gives ${result.type.name}, but is declared as ${type.name}.`;
  return context.fail(
    'type-mismatch',
    message,
    'Declare the type that it gives, or convert it with a cast or a swizzle.',
  );
}

/** A scalar widens, an integer becomes a float, and a literal any type that holds it. Nothing else converts. */
function fits({ type, value }: Operand, declared: DataType): boolean {
  if (type.kind !== 'numeric' || declared.kind !== 'numeric') return type.ir === declared.ir;
  const hasShape = reshapingOf(type, declared) === 'none' || (isScalarType(type) && declared.rows === 1);
  if (!hasShape || type.element === declared.element) return hasShape;
  if (isReal(declared.element)) return type.element !== 'bool';
  const isNegative = value.op === 'constant' && value.components.some((number) => number < 0);
  return (
    type.element === 'whole literal' && (declared.element === 'int' || (declared.element === 'uint' && !isNegative))
  );
}

const ELEMENT_OF: Record<Scalar, Element> = { bool: 'bool', i32: 'int', u32: 'uint', f32: 'float' };

function typeFor(ir: Type): DataType {
  if (ir.kind === 'vector') return numeric(ELEMENT_OF[ir.scalar], ir.size);
  if (ir.kind === 'matrix') return numeric('float', ir.columns, ir.rows);
  if (ir.kind === 'array') {
    const item = typeFor(ir.element);
    return { kind: 'array', name: `${item.name}[${ir.length}]`, item, length: ir.length, ir };
  }
  const fields = ir.kind === 'struct' ? ir.members.map(({ name, type }) => ({ name, type: typeFor(type) })) : [];
  return { kind: 'struct', name: ir.name, fields, ir };
}

class FormulaContext extends Context {
  readonly isFormula = true;
  readonly isUnrolling = false;
  readonly isSizingUp = false;

  constructor(
    token: Token,
    private readonly values: readonly unknown[],
  ) {
    super(importHooks.builder(), new Work(), token);
  }

  findValue(name: Token): Term | undefined {
    const match = PLACEHOLDER.exec(name.text);
    if (match?.[0] === name.text) return this.termFor(this.values[Number(match[1])]);
    if (match) this.fail('syntax', 'A value cannot be part of a name.', 'Put an operator before it.');
    const number = CONSTANTS.get(name.text);
    return number === undefined ? undefined : termOf(realLiteral(this, number));
  }

  private termFor(given: unknown): Term {
    if (typeof given === 'number') return termOf(literalOf(this, given));
    if (typeof given === 'boolean') return termOf(scalarConstant('bool', Number(given)));
    const bound = importHooks.textureOf(given);
    if (bound) {
      const { name, dimension, scalar } = bound.texture;
      const texel = numeric(ELEMENT_OF[scalar ?? 'f32'], 4);
      const type = { kind: 'texture', name: `the texture \`${name}\``, dimension, texel } as const;
      return { kind: 'texture', type, declared: this.token, bound };
    }
    const value =
      this.here(() => importHooks.valueOf(given)) ??
      this.fail(
        'not-a-value',
        `A formula cannot hold ${importHooks.describe(given)}.`,
        'Interpolate a shader value, a texture, a number or a boolean.',
      );
    return termOf({ type: typeFor(value.type), value });
  }

  /** The DSL's own errors know only the line on which the template starts. */
  private here<T>(run: () => T): T {
    try {
      return run();
    } catch (error) {
      throw new ShaderError(...recoverable(error).map((fault) => ({ ...fault, position: this.token.position })));
    }
  }

  findType(): undefined {
    return undefined;
  }

  knowsFunction(): boolean {
    return false;
  }

  callFunction({ text }: Token): undefined {
    if (!PLACEHOLDER.test(text)) return undefined;
    return this.fail(
      'type-mismatch',
      'An interpolated value cannot be called.',
      'Call it inside `${…}`, or add a `*`.',
    );
  }

  knownNames(): string[] {
    return [];
  }

  explainMissing(): void {}

  spill(array: Value): LocalVariable {
    const variable: LocalVariable = { space: 'local', name: 'table', type: array.type };
    this.builder.store(variable, array);
    return variable;
  }

  noteComparison({ type, bound }: TextureTerm): void {
    if (bound!.texture.depth) return;
    const message = `\`${this.token.text}\` cannot read ${type.name}.`;
    this.fail('type-mismatch', message, 'Only a depth texture can be compared against.');
  }

  discardIf(): void {
    this.fail('read-only', 'A formula cannot discard.', 'Use `when` and `discard` of the DSL.');
  }

  counted(emit: () => Value): Value {
    const { builder, token } = this;
    return this.here(() =>
      importHooks.withSite(`\`${token.text}\``, () => {
        builder.origins = builder.origins.map((origin) => ({ ...origin, site: { position: () => token.position } }));
        return emit();
      }),
    );
  }
}
