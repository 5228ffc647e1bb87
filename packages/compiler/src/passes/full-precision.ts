import {
  bodiesOf,
  contains,
  mapBodies,
  needsDerivatives,
  revise,
  rewrite,
  scalarOf,
  walkModule,
  type Instruction,
  type Module,
  type Signature,
  type Value,
  type Variable,
} from '@mordant/ir';

type Subject = Value | Variable | Signature;

/**
 * Takes half precision away from all that leads to texture coordinates, a position, a depth, an integer or a derivative.
 * A half cannot address the texels of a large texture. A vertex's outputs may become coordinates later.
 */
export function keepCoordinatesFull(module: Module): Module {
  if (!bodiesOf(module).some((body) => contains(body, ({ relaxed }) => relaxed === true))) return module;
  const inputsOf = new Map<Subject, Subject[]>();
  const feed = (subject: Subject, inputs: readonly Subject[]): void => {
    if (!inputsOf.has(subject)) inputsOf.set(subject, []);
    inputsOf.get(subject)!.push(...inputs);
  };
  const full = new Set<Subject>();
  for (const { signature, body } of module.functions) feed(signature, body.at(-1)?.operands ?? []);
  walkModule(module, (instruction) => {
    const { operands } = instruction;
    if (needsFullOperands(instruction, module)) for (const operand of operands) full.add(operand);
    if (instruction.op === 'store') feed(instruction.variable, operands);
    else
      feed(instruction, [
        ...operands,
        ...(instruction.op === 'load' ? [instruction.variable] : instruction.op === 'call' ? [instruction.callee] : []),
      ]);
    if (instruction.op === 'call')
      instruction.callee.parameters.forEach((parameter, index) => feed(parameter, [operands[index]!]));
  });
  for (const subject of full) for (const input of inputsOf.get(subject) ?? []) full.add(input);
  return mapBodies(module, (body) =>
    rewrite(body, (instruction, rewriter, original) =>
      rewriter.keep(
        instruction.relaxed && full.has(original) ? revise<Instruction>(instruction, { relaxed: false }) : instruction,
      ),
    ),
  );
}

function needsFullOperands(instruction: Instruction, { stage }: Module): boolean {
  if (instruction.op === 'store')
    return instruction.variable.space === 'output' && (stage === 'vertex' || instruction.variable.slot === 'fragDepth');
  const givesInteger = instruction.op === 'apply' && ['i32', 'u32'].includes(scalarOf(instruction.type));
  return givesInteger || instruction.op === 'texture' || needsDerivatives(instruction);
}
