import { ShaderError, type Diagnostic } from '@mordant/ir';
import { EXIT } from '@mordant/project/usage-error';
import { painterFor } from '@mordant/report/text';

/** Prints a shader's warnings and errors, if it has any, and returns the exit status. */
export async function printDiagnostics(
  faults: readonly Diagnostic[],
  warnings: readonly Diagnostic[] = [],
): Promise<number> {
  if (faults.length + warnings.length === 0) return EXIT.success;
  const { renderDiagnostic } = await import('@mordant/report/diagnostics');
  const paint = painterFor(process.stderr);
  for (const warning of warnings) process.stderr.write(`\n${renderDiagnostic('warning', warning, paint)}\n`);
  for (const fault of faults) process.stderr.write(`\n${renderDiagnostic('error', fault, paint)}\n`);
  return faults.length === 0 ? EXIT.success : EXIT.faultyShader;
}

/** Runs work that returns or throws its errors and may add warnings to a list, and then prints them all. */
export async function runAndPrintDiagnostics(
  work: (warnings: Diagnostic[]) => Promise<readonly Diagnostic[]>,
): Promise<number> {
  const warnings: Diagnostic[] = [];
  try {
    return await printDiagnostics(await work(warnings), warnings);
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return printDiagnostics(error.diagnostics, warnings);
  }
}
