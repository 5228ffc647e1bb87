import { positionOf, type Instruction, type Module, type Note } from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';
import { checkEach } from './findings.js';

const INVOCATIONS = { vertex: 'vertex', fragment: 'pixel', compute: 'invocation' };

/** Refuses a `uniformIf` whose test can differ within a draw. The types say so too, but not of a formula. */
export function checkUniformTests(module: Module): void {
  let uniformity: Uniformity | undefined;
  checkEach(module, (instruction) => {
    if (instruction.op !== 'if' || !instruction.uniform) return undefined;
    const test = instruction.operands[0]!;
    const source = (uniformity ??= new Uniformity(module.body)).sourceOf(test);
    if (!source) return undefined;
    // Where an operator made the test, `tsc` has not seen its rate, and the fault lies at that operator.
    const [branch, operator] = [positionOf(instruction), test.op === 'apply' ? positionOf(test) : undefined];
    const isApart = operator && (operator.line !== branch?.line || operator.file !== branch.file);
    return {
      code: 'varying-uniform-if',
      message: `The test of this \`uniformIf\` can differ from one ${INVOCATIONS[module.stage]} to the next.`,
      position: operator ?? branch,
      notes: [explain(source), ...(isApart ? [{ message: 'The `uniformIf` is here.', position: branch }] : [])],
      fix: 'Use `select` to choose a value, or `when` for a branch that may diverge.',
    };
  });
}

export function explain(source: Instruction): Note {
  if (source.op === 'load') return { message: `It depends on the input \`${source.variable.name}\`.` };
  const position = positionOf(source);
  if (source.op === 'texture') return { message: `It depends on this sample of \`${source.texture.name}\`.`, position };
  if (source.op === 'read' || source.op === 'atomic')
    return { message: `It depends on this read of \`${source.memory.name}\`.`, position };
  if (source.op === 'apply') return { message: 'It depends on this derivative.', position };
  return { message: 'It depends on a variable that is set under this per-pixel control flow.', position };
}
