import type { Diagnostic } from '@mordant/ir';

/** The command was called wrongly, as opposed to being given a faulty shader. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** A usage error that has a position in a file, such as the config. */
export class FaultyInput extends UsageError {
  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(({ message }) => message).join('\n'));
  }
}

export const EXIT = { success: 0, faultyShader: 1, wrongCall: 2 } as const;
