import { revise, rewriteModule, scalarOf, type Instruction, type Module, type Variable } from '@mordant/ir';

/** The temporaries of HLSLcc, SPIRV-Cross, naga, ANGLE and shader assembly. */
const MACHINE_NAME =
  /^(?:_*u_xlat\w*|_+e?\d+|_?[rR]\d+|(?:hlslcc|phi)_\w+|te?mp(?:var)?_?\d+|param(?:_\d+)?|local|merged|carried|indexable)$/;

export const isMachineName = (name: string): boolean => MACHINE_NAME.test(name);

const ROLES = { bool: 'flag', i32: 'counter', u32: 'counter', f32: 'state' };

/** A value without a name is written where it is used, or named for what it is. */
export function forgetMachineNames(module: Module): Module {
  const renamed = new Map<Variable, Variable>();
  return rewriteModule(module, (instruction, rewriter) => {
    const name = MACHINE_NAME.test(instruction.name ?? '') ? undefined : instruction.name;
    if (
      (instruction.op !== 'load' && instruction.op !== 'store') ||
      instruction.variable.space !== 'local' ||
      !MACHINE_NAME.test(instruction.variable.name)
    )
      return rewriter.keep(revise<Instruction>(instruction, { name }));
    const { variable } = instruction;
    if (!renamed.has(variable))
      renamed.set(variable, {
        ...variable,
        name: variable.type.kind === 'array' ? 'table' : ROLES[scalarOf(variable.type)],
      });
    return rewriter.emit(revise(instruction, { name, variable: renamed.get(variable)! }));
  });
}
