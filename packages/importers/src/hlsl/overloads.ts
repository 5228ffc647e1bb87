/** Function signatures, and overload resolution. */

import { MAX_PARAMETERS, ShaderError } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import type { Term } from './context.js';
import { baseType } from './declarations.js';
import type { FunctionDefinition } from './definitions.js';
import { requireData, withSizes } from './expressions.js';
import { fail } from './faults.js';
import type { Frame } from './frame.js';
import { declaredTwice } from './scope.js';
import type { Initialiser, ParameterSyntax } from './syntax.js';
import { isData, isReal, isShort, type Element, type HlslType } from './types.js';
import { reshapingOf, type Reshaping } from './values/conversions.js';

export interface FormalParameter {
  readonly name: Token;
  readonly type: HlslType;
  readonly direction: 'in' | 'out' | 'inout';
  readonly isConst: boolean;
  readonly isPrecise: boolean;
  readonly fallback: Initialiser | undefined;
}

export interface Overload {
  readonly name: Token;
  readonly parameters: readonly FormalParameter[];
  readonly result: HlslType;
  readonly definition: FunctionDefinition;
  /** The place in the file of its first declaration, which may be a prototype. */
  readonly knownFrom: number;
}

export function overloadOf(frame: Frame, definition: FunctionDefinition): Overload {
  const { head, order } = definition;
  const { token: name } = head;
  if (head.parameters.length > MAX_PARAMETERS)
    fail('too-large', `\`${name.text}\` has more than ${MAX_PARAMETERS} parameters.`, name, 'Pass a struct.');
  const { unit } = frame;
  const result = unit.attempt(() => {
    const type = baseType(frame, head);
    return type.kind === 'void' ? type : requireData(type, name, 'results');
  });
  const parameters = head.parameters.map((syntax) => unit.attempt(() => parameterOf(frame, syntax))!);
  unit.facts.faults.throwAny();
  return { name, parameters, result: result!, definition, knownFrom: order };
}

function parameterOf(frame: Frame, syntax: ParameterSyntax): FormalParameter {
  const { name, sizes, modifiers, initialiser: fallback } = syntax;
  const type = withSizes(frame, baseType(frame, syntax), sizes, name);
  const isOut = modifiers.includes('out');
  const direction = modifiers.includes('inout') || (isOut && modifiers.includes('in')) ? 'inout' : isOut ? 'out' : 'in';
  if (direction !== 'in' || type.kind === 'void') requireData(type, name, 'outputs');
  if (fallback && (direction !== 'in' || !isData(type)))
    fail('type-mismatch', `\`${name.text}\` cannot have a default.`, fallback.token, 'Remove it.');
  return {
    name,
    type,
    direction,
    isConst: modifiers.includes('const'),
    isPrecise: modifiers.includes('precise'),
    fallback,
  };
}

export const spellOverload = ({ name, parameters }: Overload): string =>
  `${name.text}(${parameters.map(({ type, direction }) => (direction === 'in' ? '' : `${direction} `) + type.name).join(', ')})`;

const typesAsWritten = ({ definition }: Overload): string =>
  definition.head.parameters.map(({ type }) => type.token.text).join();

/** Joins each prototype with its definition. Of two that differ only in `half` against `fixed`, the first is used. */
export function mergeDeclarations(declarations: readonly Overload[]): Overload[] {
  const merged = new Map<string, Overload>();
  for (const next of declarations) {
    const key = next.parameters.map(({ type }) => type.name).join();
    const earlier = merged.get(key);
    if (earlier?.definition.body && next.definition.body && typesAsWritten(earlier) === typesAsWritten(next))
      throw declaredTwice(next.name, earlier.name);
    if (earlier?.definition.body) continue;
    const parameters = next.parameters.map((parameter, index) => ({
      ...parameter,
      fallback: parameter.fallback ?? earlier?.parameters[index]!.fallback,
    }));
    merged.set(key, { ...next, parameters, knownFrom: (earlier ?? next).knownFrom });
  }
  return [...merged.values()];
}

/** Each kind of conversion outweighs any likely number of those before it. */
const RESHAPING_COSTS: Record<Reshaping, number> = { none: 0, splat: 2 ** 16, rearrange: 2 ** 20, truncate: 2 ** 24 };

function elementCost(from: Element, to: Element): number {
  if (from === to || (from === 'real literal' && to === 'float') || (from === 'whole literal' && to === 'int'))
    return 0;
  if (from === 'real literal' && to === 'half') return 1;
  if (isShort(to)) return from === 'whole literal' ? 4 : isReal(from) ? 1026 : 512;
  if (from === 'whole literal' && to !== 'bool') return to === 'uint' ? 1 : to === 'float' ? 2 : 3;
  if (isReal(from)) return to === 'float' ? 4 : to === 'half' ? 256 : to === 'int' ? 1024 : 1025;
  return to === 'bool' ? 1024 : to === 'half' ? 65 : to === 'float' ? 64 : to === 'int' ? 16 : 17;
}

function conversionCost(from: HlslType, to: HlslType): number {
  const reshaping = reshapingOf(from, to);
  if (!reshaping) return Infinity;
  if (from.kind !== 'numeric' || to.kind !== 'numeric') return from.name === to.name ? 0 : 1;
  const dropped = reshaping === 'truncate' ? from.rows * from.columns - to.rows * to.columns : 1;
  return RESHAPING_COSTS[reshaping] * dropped + elementCost(from.element, to.element);
}

/** The cost is infinite where the arguments do not match the overload. */
function costOf({ parameters }: Overload, args: readonly Term[]): number {
  if (args.length > parameters.length) return Infinity;
  return parameters.reduce((sum, { type, direction, fallback }, index) => {
    const given = args[index]?.type;
    if (!given) return fallback ? sum : Infinity;
    const inward = direction === 'out' ? 0 : conversionCost(given, type);
    return sum + inward + (direction === 'in' ? 0 : conversionCost(type, given));
  }, 0);
}

/** Where an intrinsic has the same name, an overload is chosen only for arguments of its own shapes and kinds. */
export function chooseOverload(
  name: Token,
  overloads: readonly Overload[],
  args: readonly Term[],
  hasIntrinsic: boolean,
): Overload | undefined {
  const costs = overloads.map((overload) => costOf(overload, args));
  const least = costs.reduce((a, b) => Math.min(a, b), Infinity);
  if (hasIntrinsic && least >= elementCost('float', 'half')) return undefined;
  const best = overloads.filter((_, index) => costs[index] === least);
  if (least < Infinity && best.length === 1) return best[0];
  const given = args.map(({ type }) => type.name).join(', ');
  throw new ShaderError({
    code: 'type-mismatch',
    message: `${least < Infinity ? 'More than one' : 'No'} \`${name.text}\` takes (${given}).`,
    position: name.position,
    notes: best.map((overload) => ({
      message: `There is \`${spellOverload(overload)}\`.`,
      position: overload.name.position,
    })),
    fix:
      least < Infinity ? 'Cast the arguments to the types of one.' : 'Check the number and the types of the arguments.',
  });
}
