/** Runs the lints on the live code of one variant. */

import {
  bodiesOf,
  eachStage,
  instructionsOf,
  mapStages,
  walk,
  type Block,
  type Instruction,
  type Module,
  type ParameterBlock,
  type Program,
  type RecordableShader,
  type SourcePosition,
} from '@mordant/ir';
import { cellsBehind, readsBlock, slotsReadBy, Uniformity } from '@mordant/passes';
import { Operations } from '../costs/operations.js';
import { located } from '../located.js';
import { findHalfCoordinates, findSeams } from './coordinates.js';
import { Facts, known } from './facts.js';
import { Guards } from './guards.js';
import { between } from './intervals.js';
import { openCalls } from './open-calls.js';
import { RULES, type Complaint, type LintName, type Stage } from './rules.js';

export interface Finding extends Complaint {
  readonly code: LintName;
  readonly position: SourcePosition | undefined;
}

export interface Linted {
  readonly findings: readonly Finding[];
  /** The parameters that are read, as paths such as `dye.regions[].color`. */
  readonly parametersRead: readonly string[];
}

/** An unrolled JavaScript loop repeats one fault many times, and finding each position is slow. */
const MAX_FINDINGS = 1000;

/** These lints are about constructs that other languages lack. */
const OF_THE_DSL: readonly LintName[] = ['half-coordinates', 'small-when'];

export function lintVariant(
  shader: RecordableShader,
  programs: readonly Program[],
  lints: readonly LintName[],
): Linted {
  const applicable = shader.kind === 'foreign' ? lints.filter((name) => !OF_THE_DSL.includes(name)) : lints;
  return {
    findings: programs.flatMap((program) => lintProgram(program, shader, applicable)).slice(0, MAX_FINDINGS),
    parametersRead: parametersReadBy(programs, shader.parameterBlock),
  };
}

/** The triangle of a `fullscreen` reaches past the target, but no pixel does. */
const SCREEN_VARYINGS = new Map([[0, known([between(0, 1), between(0, 1)])]]);

function lintProgram(
  program: Program,
  { kind, parameterBlock }: RecordableShader,
  lints: readonly LintName[],
): Finding[] {
  const { vertex, fragment, compute } = mapStages(program, openCalls);
  if (compute) return lintStage(compute, new Facts(compute, parameterBlock), lints);
  const vertexFacts = new Facts(vertex, parameterBlock);
  const fragmentFacts = new Facts(
    fragment,
    parameterBlock,
    kind === 'fullscreen' || kind === 'bake' || kind === 'post-steps' ? SCREEN_VARYINGS : vertexFacts.outputs(),
  );
  return [...lintStage(vertex, vertexFacts, lints), ...lintStage(fragment, fragmentFacts, lints)];
}

function lintStage(module: Module, facts: Facts, lints: readonly LintName[]): Finding[] {
  const guards = new Guards(bodiesOf(module), facts);
  const names = lints.filter((name) => name !== 'unread-parameter');
  const findings: Finding[] = [];
  const lintBody = (body: Block): void => {
    const uniformity = new Uniformity(body);
    const stage: Stage = {
      facts,
      guards,
      operations: new Operations(body),
      // What a function is given may differ from pixel to pixel.
      varies: (value) => body !== module.body || uniformity.sourceOf(value) !== undefined,
      halfCoordinates: findHalfCoordinates(body),
      seams: findSeams(body, uniformity),
    };
    walk(body, (instruction: Instruction) => {
      for (const code of names) {
        const complaint = RULES[code](instruction, stage);
        if (complaint) findings.push(located({ code, ...complaint }, instruction.origins));
      }
    });
  };
  bodiesOf(module).forEach(lintBody);
  return findings;
}

function parametersReadBy(programs: readonly Program[], block: ParameterBlock): string[] {
  const instructions = instructionsOf(...programs.flatMap(eachStage).flatMap(bodiesOf));
  const loads = instructions.filter((instruction) => readsBlock(instruction, block));
  return [...new Set(loads.flatMap((load) => cellsBehind(slotsReadBy(load, block, () => [0]))))];
}
