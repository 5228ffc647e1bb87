/**
 * HLSL has no constructor for an array or a struct, only the list in braces that initialises a declaration. So each one
 * that is constructed, or is a constant, gets a local of its own, unless it is the first value of a local already.
 */

import {
  contains,
  mapBodies,
  rewrite,
  storedValue,
  withOperands,
  type Block,
  type Builder,
  type LocalVariable,
  type Module,
  type Value,
} from '@mordant/ir';
import { planBody } from '../text/plan.js';
import { nameFor } from '../text/value-names.js';

const isAggregate = ({ type }: Value): boolean => type.kind === 'array' || type.kind === 'struct';

const needsBraces = (value: Value): boolean =>
  (value.op === 'construct' || value.op === 'constant') && isAggregate(value);

export const declareAggregates = (module: Module): Module =>
  mapBodies(module, (body) => (contains(body, ({ operands }) => operands.some(needsBraces)) ? declareIn(body) : body));

function declareIn(body: Block): Block {
  const { locals, named } = planBody(body);
  return rewrite(body, (instruction, rewriter, original) => {
    // Lists nest, and a value with a name has a declaration already.
    const takesList = (operand: Value): boolean =>
      needsBraces(original) || (original.op === 'store' && locals.has(original) && operand === storedValue(original));
    const operands = instruction.operands.map((operand, position) => {
      const given = original.operands[position]!;
      return needsBraces(given) && !named.has(given) && !takesList(given) ? throughLocal(rewriter, operand) : operand;
    });
    const isSame = operands.every((operand, position) => operand === instruction.operands[position]);
    return rewriter.keep(isSame ? instruction : withOperands(instruction, operands));
  });
}

function throughLocal(builder: Builder, value: Value): Value {
  const local: LocalVariable = { space: 'local', name: nameFor(value), type: value.type };
  builder.store(local, value);
  return builder.load(local);
}
