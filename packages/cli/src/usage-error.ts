/** The command was called wrongly, as opposed to being given a faulty shader. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

export const EXIT = { success: 0, faultyShader: 1, wrongCall: 2 } as const;
