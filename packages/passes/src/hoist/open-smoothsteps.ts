import {
  arithmeticOf,
  contains,
  rewrite,
  type Block,
  type Instruction,
  type ParameterBlock,
  type Value,
} from '@mordant/ir';
import { ParameterRates } from '../analyses/parameter-rates.js';
import { hermite } from '../legalise/definitions.js';

const isCandidate = (instruction: Instruction): boolean =>
  instruction.op === 'apply' && instruction.builtin === 'smoothstep' && !instruction.relaxed;

/** Expands a `smoothstep` whose edges are parameters, so that the host can compute its width. The result is exact. */
export function openSmoothsteps(body: Block, block: ParameterBlock): Block {
  if (!contains(body, isCandidate)) return body;
  const rates = new ParameterRates(block, body);
  return rewrite(body, (instruction, rewriter, original) => {
    const edges = isCandidate(original) && !rates.of(original) ? original.operands.slice(0, 2) : [];
    if (!edges.every((edge) => rates.of(edge)) || !edges.some((edge) => rates.isHoistable(edge)))
      return rewriter.keep(instruction);
    const [low, high, x] = instruction.operands as readonly [Value, Value, Value];
    const apply = arithmeticOf(rewriter);
    const result = hermite(apply, apply('sub', x, low), apply('sub', high, low));
    rewriter.name(result, instruction.name);
    return result;
  });
}
