/** Infix formulas, in the expression grammar of HLSL. */

import {
  importHooks,
  type AnyTexture,
  type Rate,
  type RateOf,
  type Schema,
  type Typed,
  type ValueOf,
} from '@mordant/dsl';
import { ShaderError } from '@mordant/ir';
import { hidePlaceholders, lowerFormula, placeholderFor } from './hlsl/formula.js';
import { parse } from './hlsl/grammar/parse.js';
import type { Expression } from './hlsl/syntax.js';
import { isBuiltinType } from './hlsl/type-names.js';
import { callerPosition, partsOfTemplate } from './library/language.js';
import { templateSource } from './text/template.js';
import { tokenize } from './text/tokens.js';

/** What may be interpolated into a formula. */
export type Interpolated = Typed | AnyTexture | number | boolean;

type JoinedRate<Value> = Value extends AnyTexture ? Rate : RateOf<Value>;

/**
 * The tag that `math` returns. The result has the rate of the interpolated values, and is varying if one is a texture.
 */
export type Formula<D> = <Values extends readonly Interpolated[]>(
  text: TemplateStringsArray,
  ...values: Values
) => ValueOf<D, JoinedRate<Values[number]>>;

/** JavaScript makes one object for each template in the source, however often it runs. */
const parsed = new WeakMap<TemplateStringsArray, Expression>();

/** A tag for formulas of the given type: ``math(vec3)`pow(${color}, 2.2) * ${gain} + 1` ``. */
export function math<D>(result: Schema<D>): Formula<D> {
  if (Array.isArray(result))
    importHooks.fail('not-a-type', '`math` needs the type of its result first.', 'Write math(vec3)`…`, or the like.');
  const type = importHooks.typeOfSchema(result, "A formula's result");
  return (text, ...values) => {
    const parts = partsOfTemplate(text, 'Write math(type)`…`.');
    if (!parsed.has(text)) parsed.set(text, parseFormula(parts));
    return importHooks.wrap(lowerFormula(parsed.get(text)!, values, type));
  };
}

function parseFormula(parts: readonly string[]): Expression {
  const fillers = parts.slice(1).map((_, index) => placeholderFor(index));
  const tokens = tokenize(templateSource(parts, fillers, callerPosition())).flat();
  if (tokens.length === 0) importHooks.fail('syntax', 'This formula is empty.', 'Write an expression in it.');
  const { tree, faults } = parse('expression', tokens, isBuiltinType);
  if (tree) return tree;
  throw new ShaderError(...faults.map((fault) => ({ ...fault, message: hidePlaceholders(fault.message) })));
}
