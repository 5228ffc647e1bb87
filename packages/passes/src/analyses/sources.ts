import {
  bodiesOf,
  contains,
  getOrInsert,
  walkModule,
  type Instruction,
  type Module,
  type Signature,
  type Value,
  type Variable,
} from '@mordant/ir';

type Subject = Value | Variable | Signature;

/** A backward slice: all that the operands of some instructions depend on, through variables and calls too. */
export function sourcesOf(module: Module, isSink: (instruction: Instruction) => boolean): ReadonlySet<Subject> {
  const sources = new Set<Subject>();
  if (!bodiesOf(module).some((body) => contains(body, isSink))) return sources;
  // Dependencies that are not operands.
  const inputsOf = new Map<Subject, Subject[]>();
  const feed = (subject: Subject, inputs: readonly Subject[]): void => {
    getOrInsert(inputsOf, subject, () => []).push(...inputs);
  };
  for (const { signature, body } of module.functions) feed(signature, body.at(-1)?.operands ?? []);
  walkModule(module, (instruction) => {
    const { operands } = instruction;
    if (isSink(instruction)) for (const operand of operands) sources.add(operand);
    if (instruction.op === 'store') feed(instruction.variable, operands);
    if (instruction.op === 'load') feed(instruction, [instruction.variable]);
    if (instruction.op !== 'call') return;
    feed(instruction, [instruction.callee]);
    instruction.callee.parameters.forEach((parameter, index) => feed(parameter, [operands[index]!]));
  });
  for (const subject of sources) {
    if ('operands' in subject) for (const operand of subject.operands) sources.add(operand);
    for (const input of inputsOf.get(subject) ?? []) sources.add(input);
  }
  return sources;
}
