import {
  bodiesOf,
  contains,
  needsDerivatives,
  revise,
  rewriteModule,
  scalarOf,
  type Instruction,
  type Module,
} from '@mordant/ir';
import { sourcesOf } from '../analyses/sources.js';

/**
 * Precision promotion: restores full precision to every value that reaches texture coordinates, a position, a depth, an
 * integer or a derivative. A half cannot address a large texture's texels. Vertex outputs may become coordinates.
 */
export function keepCoordinatesFull(module: Module): Module {
  if (!bodiesOf(module).some((body) => contains(body, ({ relaxed }) => relaxed === true))) return module;
  const full = sourcesOf(module, (instruction) => needsFullOperands(instruction, module));
  return restoreFull(module, (instruction) => full.has(instruction));
}

/** A foreign `mediump` only allows half precision, and most desktop GPUs ignore it. A type such as `half` would demand it. */
export const dropMediump = (module: Module): Module => restoreFull(module, () => true);

const restoreFull = (module: Module, isChosen: (original: Instruction) => boolean): Module =>
  rewriteModule(module, (found, rewriter, original) =>
    rewriter.keep(found.relaxed && isChosen(original) ? revise<Instruction>(found, { relaxed: false }) : found),
  );

function needsFullOperands(instruction: Instruction, { stage }: Module): boolean {
  if (instruction.op === 'store')
    return instruction.variable.space === 'output' && (stage === 'vertex' || instruction.variable.slot === 'fragDepth');
  const givesInteger = instruction.op === 'apply' && ['i32', 'u32'].includes(scalarOf(instruction.type));
  return givesInteger || instruction.op === 'texture' || needsDerivatives(instruction);
}
