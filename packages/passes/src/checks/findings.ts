import { bodiesOf, instructionsOf, ShaderError, type Diagnostic, type Instruction, type Module } from '@mordant/ir';

/** An unrolled JavaScript loop repeats one error many times, and finding each position is slow. */
const MAX_REPORTED = 20;

export function refuseEach<T>(items: readonly T[], inspect: (item: T) => Diagnostic | undefined): void {
  const diagnostics: Diagnostic[] = [];
  for (const item of items) {
    const found = inspect(item);
    if (found && diagnostics.push(found) === MAX_REPORTED) break;
  }
  if (diagnostics.length > 0) throw new ShaderError(...diagnostics);
}

/** Throws a `ShaderError` with what `inspect` finds wrong in the module's instructions. */
export function checkEach(module: Module, inspect: (instruction: Instruction) => Diagnostic | undefined): void {
  refuseEach(instructionsOf(...bodiesOf(module)), inspect);
}
