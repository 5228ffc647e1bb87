/** Follows texture coordinates back to the operations that spoil them. */

import {
  append,
  instructionsOf,
  needsDerivatives,
  scalarOf,
  storedValue,
  type Apply,
  type Block,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';
import type { Uniformity } from '@mordant/passes';
import { isFract } from './facts.js';

/** Visits what the values are computed from, through variables, for as long as `goesOn` says so. */
function traceBack(body: Block, starts: readonly Value[], goesOn: (instruction: Instruction) => boolean): void {
  const stored = new Map<Variable, Value[]>();
  for (const store of starts.length > 0 ? instructionsOf(body) : [])
    if (store.op === 'store') append(stored, store.variable, storedValue(store));
  const reached = new Set(starts);
  for (const value of reached) {
    if (value.op === 'constant' || value.op === 'parameter' || value.op === 'texture' || !goesOn(value)) continue;
    for (const input of value.op === 'load' ? (stored.get(value.variable) ?? []) : value.operands) reached.add(input);
    if (value.op === 'load') stored.delete(value.variable);
  }
}

/** The last half-precision operations on the way to a sample or a position. Another part's colour is not reported. */
export function findHalfCoordinates(body: Block): Set<Value> {
  const sinks = instructionsOf(body).filter((instruction) => {
    const isPosition =
      instruction.op === 'store' &&
      instruction.variable.space === 'output' &&
      ['position', 'fragDepth'].includes(String(instruction.variable.slot));
    return isPosition || instruction.op === 'texture';
  });
  const ownerOf = ({ origins }: Instruction): string | undefined => origins[0]?.owner.name;
  const found = new Set<Value>();
  for (const owner of new Set(sinks.map(ownerOf))) {
    const own = sinks.filter((sink) => ownerOf(sink) === owner);
    const isAnyones = own.some(({ op }) => op === 'store');
    traceBack(
      body,
      own.flatMap(({ op, operands }) => (op === 'texture' ? operands.slice(0, 1) : operands)),
      (instruction) => {
        const isRelaxed =
          instruction.op === 'apply' && instruction.relaxed === true && scalarOf(instruction.type) === 'f32';
        if (isRelaxed && (isAnyones || ownerOf(instruction) === owner)) found.add(instruction);
        return !isRelaxed;
      },
    );
  }
  return found;
}

/** Each `fract` or `mod` of a per-pixel value whose jump reaches a sample that chooses its own mip level. */
export function findSeams(body: Block, uniformity: Uniformity): Set<Value> {
  const coordinates = instructionsOf(body).flatMap((instruction) => {
    if (instruction.op !== 'texture' || instruction.sampler?.state?.mipmap === 'none') return [];
    if (instruction.mode === 'gradient') return instruction.operands.slice(-2).flatMap(derivedFrom);
    return instruction.mode === 'implicit' || instruction.mode === 'bias' ? [instruction.operands[0]!] : [];
  });
  const varies = (value: Value): boolean => uniformity.sourceOf(value) !== undefined;
  const found = new Set<Value>();
  traceBack(body, coordinates, (instruction) => {
    if (instruction.op !== 'apply') return instruction.op !== 'call';
    const wraps = ['fract', 'mod', 'rem'].includes(instruction.builtin) || isFract(instruction);
    if (wraps && varies(instruction)) found.add(instruction);
    return !wraps && keepsJump(instruction, varies);
  });
  return found;
}

const derivedFrom = (gradient: Value): readonly Value[] =>
  gradient.op === 'apply' && needsDerivatives(gradient) ? gradient.operands : [];

/** Other operations can close a jump again, as the weights of a noise and the `abs` of a triangle wave do. */
function keepsJump({ builtin, operands }: Apply, varies: (value: Value) => boolean): boolean {
  if (builtin === 'select') return !varies(operands[0]!);
  if (builtin === 'mix' && !varies(operands[2]!)) return true;
  const isStraight = ['mul', 'div', 'matrixMultiply', 'mix', 'clamp', 'min', 'max'].includes(builtin);
  return ['add', 'sub', 'neg'].includes(builtin) || (isStraight && operands.filter(varies).length <= 1);
}
