import {
  interfaceOf,
  isLocation,
  revise,
  rewriteModule,
  type Module,
  type Drawn,
  type StageVariable,
  type Variable,
} from '@mordant/ir';

/** Dead varying elimination: drops those that the fragment stage does not read, and numbers the rest from 0. */
export function linkVaryings({ vertex, fragment }: Drawn<Module>): Drawn<Module> {
  const read = interfaceOf(fragment).inputs.flatMap(({ slot }) => (isLocation(slot) ? [slot] : []));
  return { vertex: renumber(vertex, 'output', read), fragment: renumber(fragment, 'input', read) };
}

function renumber(module: Module, space: StageVariable['space'], kept: readonly number[]): Module {
  const { inputs, outputs } = interfaceOf(module);
  const isInPlace = ({ slot }: StageVariable): boolean => !isLocation(slot) || kept.indexOf(slot) === slot;
  if ((space === 'input' ? inputs : outputs).every(isInPlace)) return module;
  const moved = new Map<Variable, Variable>();
  return rewriteModule(module, (instruction, rewriter) => {
    if (instruction.op !== 'load' && instruction.op !== 'store') return rewriter.keep(instruction);
    const { variable } = instruction;
    if (variable.space !== space || !isLocation(variable.slot)) return rewriter.emit(instruction);
    const slot = kept.indexOf(variable.slot);
    if (slot === -1) return undefined;
    if (slot === variable.slot) return rewriter.emit(instruction);
    if (!moved.has(variable)) moved.set(variable, { ...variable, slot });
    return rewriter.emit(revise(instruction, { variable: moved.get(variable)! }));
  });
}
