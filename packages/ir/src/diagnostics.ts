import { closest, distance } from 'fastest-levenshtein';
import type { DiagnosticCode } from './diagnostic-codes.js';

/** A place in a source file. */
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

/** A message about a place in the source. */
export interface Note {
  readonly message: string;
  readonly position?: SourcePosition | undefined;
}

/** An error or a warning, with its place and its fix. */
export interface Diagnostic extends Note {
  /** A stable name for the kind of fault, such as `texture-budget`. */
  readonly code: DiagnosticCode;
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

/** The choice of which `given` is probably a misspelling, if there is one. */
export function nearestOf(given: string, choices: readonly string[]): string | undefined {
  if (choices.length === 0) return undefined;
  const [word, folded] = [given.toLowerCase(), choices.map((choice) => choice.toLowerCase())];
  const nearest = closest(word, folded);
  const isNear = distance(word, nearest) <= Math.max(2, given.length / 3) || nearest.startsWith(word);
  return isNear ? choices[folded.indexOf(nearest)] : undefined;
}

/** A fix that names the likeliest of the choices if one is near, and otherwise all of them. */
export function suggest(given: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'Remove it.';
  const nearest = nearestOf(given, choices);
  return nearest === undefined ? `Use one of: ${choices.join(', ')}.` : `Did you mean \`${nearest}\`?`;
}
