import { positionOf, type Module, type StageVariable } from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';
import { checkEach } from './findings.js';
import { explain } from './uniform-tests.js';

const isSameInWorkgroup = ({ slot }: StageVariable): boolean => slot === 'workgroupId' || slot === 'workgroupCount';

/** Refuses a barrier that some invocations of a workgroup may skip, since that can hang a GPU. */
export function checkBarriers(module: Module): void {
  if (module.stage !== 'compute') return;
  let uniformity: Uniformity | undefined;
  checkEach(module, (instruction) => {
    if (instruction.op !== 'barrier') return undefined;
    const cause = (uniformity ??= new Uniformity(module.body, isSameInWorkgroup)).divergenceAt(instruction)?.cause;
    if (!cause) return undefined;
    const source = uniformity.sourceOf(cause.operands[0]!);
    const subject = cause.op === 'if' ? 'This test' : "This loop's count";
    return {
      code: 'divergent-barrier',
      message: 'Some invocations may not reach this barrier, and the others would wait for ever.',
      position: positionOf(instruction),
      notes: [
        { message: `${subject} can differ between invocations.`, position: positionOf(cause) },
        ...(source ? [explain(source)] : []),
      ],
      fix: 'Put the test around the work before and after the barrier. Only constants, parameters, read-only buffers, `workgroupId` and `workgroupCount` may decide whether a barrier runs.',
    };
  });
}
