import {
  contains,
  isSample,
  isStructured,
  needsDerivatives,
  positionOf,
  variablesStoredIn,
  walk,
  type Block,
  type Diagnostic,
  type Instruction,
  type Sample,
  type Structured,
  type Value,
  type Variable,
} from '@mordant/ir';
import { Uniformity, type Divergence } from '../analyses/uniformity.js';
import { Findings } from '../checks/findings.js';
import { Motion } from './motion.js';

export interface MovedSample {
  readonly sample: Sample;
  readonly outOf: Structured;
}

/**
 * Moves whatever needs derivatives out of per-pixel control flow, to just before it. This is the one pass that makes
 * a sample run more often than it was written, so it lists what it moved. What cannot move is an error.
 */
export function hoistDerivatives(body: Block): { body: Block; moved: MovedSample[] } {
  const moved: MovedSample[] = [];
  if (!body.some((instruction) => isStructured(instruction) && contains([instruction], needsDerivatives)))
    return { body, moved };

  const uniformity = new Uniformity(body);
  const motion = new Motion();
  const anchorsByRegion = new Map<Structured, Map<Value, Instruction>>();
  const findings = new Findings();
  walk(body, (instruction) => {
    const divergence = needsDerivatives(instruction) ? uniformity.divergenceAt(instruction) : undefined;
    if (!divergence || findings.isFull) return;
    const { region, cause } = divergence;
    if (!anchorsByRegion.has(region)) anchorsByRegion.set(region, findAnchors(region));
    const anchor = anchorsByRegion.get(region)!.get(instruction);
    if (anchor) return findings.add(cannotMove(instruction, divergence, anchor));
    const values = motion.move(instruction, region, (operand) => uniformity.divergenceAt(operand)?.region === region);
    for (const sample of values.filter(isSample)) moved.push({ sample, outOf: cause });
  });
  findings.throwIfAny();
  return { body: motion.apply(body), moved };
}

/** For each value that cannot be computed before the region, what holds it there: a loop, or a load of a changed local. */
function findAnchors(region: Structured): Map<Value, Instruction> {
  const anchors = new Map<Value, Instruction>();
  const changed = new Set<Variable>();
  walk([region], (instruction) => {
    if (instruction.op === 'store') changed.add(instruction.variable);
    if (instruction.op === 'loop') {
      anchors.set(instruction.index, instruction);
      for (const variable of variablesStoredIn(instruction)) changed.add(variable);
    }
    const isChanged = instruction.op === 'load' && changed.has(instruction.variable);
    const anchor = isChanged ? instruction : instruction.operands.map((operand) => anchors.get(operand)).find(Boolean);
    if (anchor) anchors.set(instruction, anchor);
  });
  return anchors;
}

function cannotMove(instruction: Instruction, { region, cause }: Divergence, anchor: Instruction): Diagnostic {
  const subject = instruction.op === 'texture' ? `This sample of \`${instruction.texture.name}\`` : 'This derivative';
  const dependence =
    anchor.op === 'load' ? `\`${anchor.variable.name}\`, which changes there` : 'the index of a loop there';
  const parting =
    cause.op === 'loop'
      ? 'Pixels run this loop different numbers of times.'
      : region === cause
        ? 'Pixels take this branch differently.'
        : 'Pixels leave the loop at different turns through this branch.';
  return {
    code: 'divergent-derivative',
    message: `${subject} needs its neighbouring pixels, but not all of them reach it, and it cannot move earlier because it depends on ${dependence}.`,
    position: positionOf(instruction),
    notes: [{ message: parting, position: positionOf(cause) }],
    fix: 'Use `sampleLevel`, or `sampleGrad` with derivatives taken beforehand; or do this before the per-pixel test.',
  };
}
