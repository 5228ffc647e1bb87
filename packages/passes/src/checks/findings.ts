import { ShaderError, walkModule, type Diagnostic, type Instruction, type Module } from '@mordant/ir';

/** An unrolled JavaScript loop repeats one error many times, and finding each position is slow. */
const MAX_REPORTED = 20;

export class Findings {
  private readonly diagnostics: Diagnostic[] = [];

  get isFull(): boolean {
    return this.diagnostics.length >= MAX_REPORTED;
  }

  add(diagnostic: Diagnostic | undefined): void {
    if (diagnostic) this.diagnostics.push(diagnostic);
  }

  throwIfAny(): void {
    if (this.diagnostics.length > 0) throw new ShaderError(...this.diagnostics);
  }
}

/** Throws a `ShaderError` with what `inspect` finds wrong in the module's instructions. */
export function checkEach(module: Module, inspect: (instruction: Instruction) => Diagnostic | undefined): void {
  const findings = new Findings();
  walkModule(module, (instruction) => {
    if (!findings.isFull) findings.add(inspect(instruction));
  });
  findings.throwIfAny();
}
