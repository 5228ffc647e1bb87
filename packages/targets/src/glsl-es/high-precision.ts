import {
  contains,
  isHalf,
  mapBodies,
  revise,
  rewrite,
  scalarOf,
  type Instruction,
  type Module,
  type Value,
} from '@mordant/ir';
import { nameFor } from '../text/value-names.js';

/** GLSL ES 3.00 declares these two `mediump`, in sections 7.2 and 8.4. Every other built-in that we print is `highp` or follows its operands. */
const isAlwaysMedium = (value: Instruction): boolean =>
  value.op === 'load'
    ? value.variable.space === 'input' && value.variable.slot === 'pointCoord'
    : value.op === 'apply' && value.builtin === 'unpackHalf2x16';

const hasNoPrecision = (value: Value): boolean => value.op === 'constant' || scalarOf(value.type) === 'bool';

/** Literals and bools have no precision, so a number made from nothing else takes that of whatever uses it (4.5.2). */
function takesPrecisionFromUser(value: Instruction): boolean {
  const sources = value.op === 'pick' ? value.operands.slice(0, 1) : value.op === 'apply' ? value.operands : undefined;
  return sources !== undefined && !isHalf(value) && !hasNoPrecision(value) && sources.every(hasNoPrecision);
}

/**
 * Names each value that GLSL would not take as `highp` where it is used, so that it is declared. After that, every
 * number that is neither a constant nor a half is `highp`, which `spellOutPrecision` counts on.
 */
export function declareHighPrecision(module: Module): Module {
  return mapBodies(module, (body) => {
    const hasHalves = contains(body, ({ relaxed }) => relaxed === true);
    const needsName = (value: Instruction): boolean =>
      isAlwaysMedium(value) || (hasHalves && takesPrecisionFromUser(value));
    if (!contains(body, needsName)) return body;
    return rewrite(body, (instruction, rewriter) =>
      rewriter.keep(
        needsName(instruction) ? revise<Instruction>(instruction, { name: nameFor(instruction) }) : instruction,
      ),
    );
  });
}
