import { ShaderError, type Diagnostic, type DiagnosticCode } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { MAX_FAULTS, MAX_STEPS, MAX_TOTAL_DEPTH } from './limits.js';

export const unsupported = (subject: string, { position }: Token, fix: string): Diagnostic => ({
  code: 'unsupported',
  message: `Mordant does not import ${subject}.`,
  position,
  fix,
});

export function refuse(subject: string, token: Token, fix: string): never {
  throw new ShaderError(unsupported(subject, token, fix));
}

export function fail(code: DiagnosticCode, message: string, { position }: Token, fix: string): never {
  throw new ShaderError({ code, message, position, fix });
}

/** The diagnostics of an error after which checking can go on. The error for an exceeded limit is thrown again. */
export function recoverable(error: unknown): readonly Diagnostic[] {
  if (!(error instanceof ShaderError) || error.diagnostics.some(({ code }) => /^too-(?:deep|large)$/.test(code)))
    throw error;
  return error.diagnostics;
}

/** Keeps the first few errors, each once: unrolling visits code again, and a misspelt name is one error. */
export class Faults {
  private readonly found = new Map<string, Diagnostic>();

  /** The errors in source order within each file. */
  get all(): Diagnostic[] {
    const found = [...this.found.values()];
    const files = found.map(({ position }) => position?.file);
    return found.toSorted(({ position: a }, { position: b }) =>
      a && b ? files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column : 0,
    );
  }

  get isFull(): boolean {
    return this.found.size >= MAX_FAULTS;
  }

  add(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) {
      const { code, message, position } = diagnostic;
      const key = JSON.stringify(code === 'unknown-name' ? message : [code, position]);
      if (!this.isFull && !this.found.has(key)) this.found.set(key, diagnostic);
    }
  }

  throwAny(): void {
    if (this.found.size > 0) throw new ShaderError(...this.all);
  }
}

/** Bounds the time and the stack that one request may take. */
export class Work {
  private depth = 0;
  private steps = 0;

  restart(): void {
    this.steps = 0;
  }

  spend(steps: number, token: Token): void {
    if ((this.steps += steps) <= MAX_STEPS) return;
    const message = `With its loops unrolled and its functions inlined, this code has more than ${MAX_STEPS} parts.`;
    fail('too-large', message, token, 'Use rolled loops for repeated work.');
  }

  descend<T>(token: Token, visit: () => T): T {
    this.spend(1, token);
    if (this.depth >= MAX_TOTAL_DEPTH) {
      const message = `With all that it uses, this code nests more than ${MAX_TOTAL_DEPTH} deep here.`;
      fail('too-deep', message, token, 'Put parts of it in variables, or shorten the chain of definitions.');
    }
    this.depth++;
    try {
      return visit();
    } finally {
      this.depth--;
    }
  }
}
