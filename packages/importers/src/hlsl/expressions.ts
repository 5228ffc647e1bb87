/** Operands are evaluated from left to right, but an assignment's value comes before its target. */

import { isConstant, ShaderError, type Value } from '@mordant/ir';
import { MAX_CHOICES } from '@mordant/spirv';
import type { Token } from '../text/tokens.js';
import { termOf, type Context, type Operand, type Term } from './context.js';
import { fail, Faults, recoverable, refuse } from './faults.js';
import { callStorageMethod, elementAt, storedTexelAt } from './intrinsics/storage.js';
import { INTRINSICS, refuseIntrinsic } from './intrinsics/table.js';
import { callMethod, handleAt, loadSubpass, texelAt, textureMember } from './intrinsics/textures.js';
import type { Binary, Call, Expression, Sizes, Unary } from './syntax.js';
import { arrayOf, isData, isReal, isScalarType, numeric, type DataType, type HlslType } from './types.js';
import { assemble, cast, convert, numericOf, operandOf } from './values/conversions.js';
import { parseNumber, scalarConstant } from './values/literals.js';
import { binary, choose, unary } from './values/operators.js';
import { assign, itemOf, memberOf } from './values/references.js';

export function lowerExpression(context: Context, node: Expression): Term {
  return context.work.descend(node.token, () => lowerNode(context, node));
}

/** Reads an lvalue now, since what is evaluated next may change it. It can still be written to. */
function settle(term: Term): Term {
  if (term.kind !== 'data') return term;
  const value = term.read();
  return { kind: 'data', type: term.type, read: () => value, write: term.write, atomic: term.atomic };
}

/** The context is left at `parent`. */
function lowerInOrder(context: Context, nodes: readonly Expression[], parent: Token): Term[] {
  const terms: Term[] = [];
  try {
    for (const node of nodes) terms.push(settle(lowerExpression(context, node)));
  } catch (error) {
    throw withFaultsOf(context, nodes.slice(terms.length + 1), error);
  }
  context.locate(parent);
  return terms;
}

/** One operand has failed, so the others are lowered only to find their own errors. */
function withFaultsOf(context: Context, others: readonly Expression[], error: unknown): ShaderError {
  const faults = new Faults();
  faults.add(recoverable(error));
  for (const node of others) {
    if (faults.isFull) break;
    try {
      lowerExpression(context, node);
    } catch (another) {
      faults.add(recoverable(another));
    }
  }
  return new ShaderError(...faults.all);
}

export const lowerOperand = (context: Context, node: Expression): Operand =>
  operandOf(context, lowerExpression(context, node));

export function lowerTest(context: Context, node: Expression): Value {
  const test = lowerOperand(context, node);
  if (isScalarType(test.type)) return convert(context, test, numeric('bool'));
  const message = `A condition must be a scalar, but is ${test.type.name}.`;
  return context.fail('type-mismatch', message, 'Use `any` or `all`.');
}

export function lowerInteger(context: Context, node: Expression, subject: string): number {
  const { type, value } = lowerOperand(context, node);
  if (type.kind === 'numeric' && isScalarType(type) && !isReal(type.element) && isConstant(value))
    return value.components[0]!;
  const fix = 'Use a literal, a macro or a `static const int`.';
  return context.fail('not-constant', `${subject} must be a constant integer.`, fix);
}

export function requireData(type: HlslType, token: Token, subject: string): DataType {
  if (isData(type)) return type;
  if (type.kind !== 'void')
    refuse(
      `${type.kind === 'handles' ? type.item.kind : type.kind === 'image' ? 'texture' : type.kind}s as ${subject}`,
      token,
      'Pass each as a parameter of its own.',
    );
  return fail('type-mismatch', '`void` holds no value.', token, 'Use another type.');
}

export function withSizes(context: Context, base: HlslType, sizes: Sizes, token: Token): HlslType {
  return sizes.reduceRight<HlslType>((item, size) => {
    if (!size) fail('type-mismatch', 'This array needs a size.', token, 'State it, or give a list in braces.');
    const length = lowerInteger(context, size, "An array's size");
    if (length < 1) context.fail('type-mismatch', `An array cannot have ${length} items.`, 'Give it at least one.');
    if (item.kind === 'texture' || item.kind === 'sampler') {
      if (length > MAX_CHOICES) refuse(`arrays of more than ${MAX_CHOICES} ${item.kind}s`, token, 'Use a 2D array.');
      return { kind: 'handles', name: `${item.name}[${length}]`, item, length };
    }
    return arrayOf(requireData(item, token, 'items of arrays'), length, token);
  }, base);
}

function lowerNode(context: Context, node: Expression): Term {
  const { token } = node;
  context.locate(token);
  switch (node.kind) {
    case 'number':
      return lowerNumber(context, token, 1);
    case 'string':
      return refuse('strings', token, 'Remove it.');
    case 'name':
      if (/^(?:true|false)$/.test(token.text)) return termOf(scalarConstant('bool', Number(token.text === 'true')));
      return context.findValue(token) ?? context.failUnknown('variable', token);
    case 'prefix':
    case 'postfix':
      return lowerUnary(context, node);
    case 'binary':
      return lowerChain(context, node);
    case 'assignment':
      return lowerAssignment(context, node);
    case 'call':
      return lowerCall(context, node);
    case 'choice': {
      const [test, ...arms] = lowerInOrder(context, node.operands, token);
      const [ifTrue, ifFalse] = arms.map((arm) => operandOf(context, arm));
      return termOf(choose(context, numericOf(context, test!), ifTrue!, ifFalse!));
    }
    case 'cast': {
      const type = withSizes(context, context.resolve(node.type), node.sizes, token);
      const [term] = lowerInOrder(context, [node.operand], token);
      const to = requireData(type, token, 'results of casts');
      return termOf({ type: to, value: cast(context, operandOf(context, term!), to) });
    }
    case 'member': {
      const whole = lowerExpression(context, node.whole);
      context.locate(token);
      if (whole.kind === 'texture') return textureMember(context, whole);
      return memberOf(context, whole.kind === 'data' ? whole : termOf(operandOf(context, whole)), token.text);
    }
    case 'index': {
      const whole = lowerExpression(context, node.whole);
      const [index] = lowerInOrder(context, [node.index], token);
      if (whole.kind === 'texture') return texelAt(context, whole, index!);
      if (whole.kind === 'handles') return handleAt(context, whole, index!);
      if (whole.kind === 'buffer') return elementAt(context, whole, index!);
      if (whole.kind === 'image') return storedTexelAt(context, whole, index!);
      return itemOf(
        context,
        whole.kind === 'data' ? whole : termOf(operandOf(context, whole)),
        numericOf(context, index!),
      );
    }
    case 'method': {
      const [whole, ...args] = lowerInOrder(context, [node.whole, ...node.args], token);
      if (whole!.kind === 'texture') return callMethod(context, whole!, args);
      if (whole!.kind === 'buffer' || whole!.kind === 'image') return callStorageMethod(context, whole!, args);
      if ('isSubpassInput' in whole!.type && token.text === 'SubpassLoad') return loadSubpass(context, whole!, args);
      return context.fail(
        'type-mismatch',
        `${whole!.type.name} has no method \`${token.text}\`.`,
        'Only textures and buffers have methods.',
      );
    }
  }
}

/** The preprocessor takes `1.0.xxx` for one token. */
function lowerNumber(context: Context, { text }: Token, sign: 1 | -1): Term {
  const [, digits = text, swizzle] = /^(.+)\.([xr]+)$/.exec(text) ?? [];
  const term = termOf(parseNumber(context, digits, sign));
  return swizzle ? memberOf(context, term, swizzle) : term;
}

function checkAssignable(context: Context, token: Token): void {
  if (context.isFormula)
    fail('read-only', `A formula cannot use \`${token.text}\`.`, token, 'Use a `variable` of the DSL.');
}

function lowerUnary(context: Context, { kind, token, operand }: Unary): Term {
  if (token.text === '-' && operand.kind === 'number') return lowerNumber(context, operand.token, -1);
  const [term] = lowerInOrder(context, [operand], token);
  const before = numericOf(context, term!);
  if (token.text.length === 1) return termOf(unary(context, token.text, before));
  checkAssignable(context, token);
  const after = assign(context, term!, binary(context, token.text[0]!, before, scalarConstant('whole literal', 1)));
  return termOf(kind === 'prefix' ? after : before);
}

/** `a + b + c + …` is a left-deep tree, and is walked without recursion. */
function lowerChain(context: Context, last: Binary): Term {
  const links: Binary[] = [];
  let first: Expression = last;
  for (; first.kind === 'binary'; first = first.left) links.push(first);
  try {
    let result = settle(lowerExpression(context, first));
    for (let link = links.pop(); link; link = links.pop()) result = lowerLink(context, result, link);
    return result;
  } catch (error) {
    throw withFaultsOf(context, links.map(({ right }) => right).toReversed(), error);
  }
}

function lowerLink(context: Context, left: Term, { token, right }: Binary): Term {
  const [next] = lowerInOrder(context, [right], token);
  if (token.text !== ',')
    return termOf(binary(context, token.text, numericOf(context, left), numericOf(context, next!)));
  checkAssignable(context, token);
  return next!;
}

function lowerAssignment(context: Context, { token, left, right }: Binary): Term {
  checkAssignable(context, token);
  const source = settle(lowerExpression(context, right));
  const target = lowerExpression(context, left);
  context.locate(token);
  const operator = token.text.slice(0, -1);
  const value = operator
    ? binary(context, operator, numericOf(context, target), numericOf(context, source))
    : operandOf(context, source);
  return termOf(assign(context, target, value));
}

function lowerCall(context: Context, { token, callee, args }: Call): Term {
  const isDefined = context.knowsFunction(token.text);
  const [type, intrinsic] = [isDefined ? undefined : context.typeNamed(callee), INTRINSICS.get(token.text)];
  if (!isDefined) refuseIntrinsic(token);
  const terms = lowerInOrder(context, args, token);
  if (type) return termOf(construct(context, requireData(type, token, 'results of constructors'), terms));
  return (
    context.callFunction(token, terms, intrinsic !== undefined) ??
    intrinsic?.(context, terms) ??
    context.failUnknown('function', token, [...INTRINSICS.keys()])
  );
}

function construct(context: Context, type: DataType, terms: readonly Term[]): Operand {
  const operands = terms.map((term) => operandOf(context, term));
  const [only] = operands;
  const repeats = operands.length === 1 && isScalarType(only!.type) && type.kind === 'numeric' && type.rows === 1;
  return { type, value: repeats ? convert(context, only!, type) : assemble(context, operands, type) };
}
