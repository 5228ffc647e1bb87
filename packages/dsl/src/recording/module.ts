import type { Stage } from '@mordant/format';
import {
  BOOL,
  positionOf,
  printModule,
  walk,
  walkModule,
  type Instruction,
  type Module,
  type Owner,
  type Value,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { recordPurely } from '../javascript/state.js';
import { Recorder, recordWith } from './recorder.js';

/** Records a stage of a shader. `callback` may run more than once, to check that the author's code is pure. */
export const recordModule = (...args: Parameters<typeof recordOnce>): Module =>
  recordPurely(() => recordOnce(...args), printModule);

export function recordOnce(
  stage: Stage,
  owner: Owner,
  request: Recorder['request'],
  callback: (recorder: Recorder) => void,
): Module {
  const recorder = new Recorder(stage, owner, request);
  recordWith(recorder, () => callback(recorder));
  const module = { stage, functions: [...recorder.functions.values()], body: recorder.instructions };
  const functions = module.functions.filter((recorded) => !recorder.imported.has(recorded));
  if (!request.instrumented) refuseUnusedConditions({ ...module, functions }, recorder.unreachable);
  return module;
}

/**
 * A shader value is an object, so a JavaScript `if` finds it true and nothing can intercept that. The trace that it
 * leaves is a condition which no instruction uses.
 */
function refuseUnusedConditions(module: Module, unreachable: readonly Instruction[]): void {
  const unused = new Set<Value>();
  const markUses = ({ operands }: Instruction): void => operands.forEach((operand) => unused.delete(operand));
  walkModule(module, (instruction) => {
    if (unused.size > 0) markUses(instruction);
    // Spreading a struct reads all its fields, so only a computed condition counts.
    if (instruction.type === BOOL && (instruction.op === 'apply' || instruction.op === 'call')) unused.add(instruction);
  });
  walk(unreachable, markUses);
  for (const condition of unused) {
    fail(
      'javascript-test',
      'Nothing in the shader uses this condition, so it was probably tested by JavaScript, where it is always true.',
      'Use `when`, `uniformIf` or `select` in place of `if` and `?:`, and `and(a, b)` and `or(a, b)` in place of `&&` and `||`. If nothing tests it, remove it.',
      { site: { position: () => positionOf(condition as Instruction) } },
    );
  }
}
