import type { Diagnostic } from '@mordant/ir';
import { painterFor } from '../output/text.js';
import { EXIT } from '../usage-error.js';

/** Prints a shader's faults, if it has any, and gives the exit status. */
export async function conclude(diagnostics: readonly Diagnostic[]): Promise<number> {
  if (diagnostics.length === 0) return EXIT.success;
  const { renderDiagnostic } = await import('../output/diagnostics.js');
  for (const diagnostic of diagnostics)
    process.stderr.write(`\n${renderDiagnostic(diagnostic, painterFor(process.stderr))}\n`);
  return EXIT.faultyShader;
}
