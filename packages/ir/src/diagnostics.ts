export interface SourcePosition {
  readonly file: string;
  /** Lines and columns count from 1. */
  readonly line: number;
  readonly column: number;
}

/** A place in the author's code. Working out its position is slow, so that waits until someone asks. */
export interface Site {
  position(): SourcePosition | undefined;
}

export interface Note {
  readonly message: string;
  readonly position?: SourcePosition | undefined;
}

export interface Diagnostic extends Note {
  /** A stable name for the kind of fault, such as `texture-budget`. */
  readonly code: string;
  readonly notes?: readonly Note[];
  /** Particular changes that would help. */
  readonly advice?: readonly string[];
  readonly fix: string;
}

/** A fault in the author's shader. Any other exception from Mordant is a bug in Mordant. */
export class ShaderError extends Error {
  override readonly name = 'ShaderError';
  readonly diagnostics: readonly Diagnostic[];

  constructor(...diagnostics: Diagnostic[]) {
    super(diagnostics.map(({ message, fix }) => `${message} ${fix}`).join('\n'));
    this.diagnostics = diagnostics;
  }
}
