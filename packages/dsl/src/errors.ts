import { ShaderError, type Diagnostic, type Note, type Site, type DiagnosticCode } from '@mordant/ir';
import { authorPosition, callOfHelper, captureSite, captureStack } from './site.js';

/** Stops with an error at the author's current line, or at `site` where the fault lies in a declaration. */
export function fail(
  code: DiagnosticCode,
  message: string,
  fix: string,
  details: { site?: Site | undefined; notes?: Note[] } = {},
): never {
  const { site = captureSite(), notes = [] } = details;
  throw new ShaderError({ code, message, fix, notes, position: site.position() });
}

const CALL_NOTE = 'This call led there.';

/** For a value of the wrong type. It may have come in as an argument, so a note shows the call of the function at fault. */
export function failType(code: DiagnosticCode, message: string, fix: string): never {
  const position = callOfHelper(captureStack('fault'));
  return fail(code, message, fix, { notes: position ? [{ message: CALL_NOTE, position }] : [] });
}

/** For checks on what a callback returned. The author's frame is gone by then, so errors point at the declaration. */
export function blaming<T>(site: Site | undefined, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    throw new ShaderError(
      ...error.diagnostics.map((diagnostic) => ({
        ...diagnostic,
        position: site?.position(),
        notes: diagnostic.notes?.filter(({ message }) => message !== CALL_NOTE) ?? [],
      })),
    );
  }
}

/** The global through which instrumented code reaches the loader's hooks. */
export const HOOKS_GLOBAL = '__mordantHooks';

/** The key, in `Symbol.for`, of the method through which rewritten code applies an operator to a shader value. */
export const OPERATOR_KEY = 'mordant.op';

/** The engine's messages quote the instrumented code. */
const HOOK_CALL = new RegExp(`${HOOKS_GLOBAL}[\\w.]+\\(\\.\\.\\.\\)`, 'g');

/** Turns whatever the author's code threw into diagnostics. */
export function diagnose(thrown: unknown): readonly Diagnostic[] {
  if (thrown instanceof ShaderError) return thrown.diagnostics;
  const position = thrown instanceof Error ? authorPosition(thrown) : undefined;
  return [
    {
      code: 'exception',
      message: `This code threw ${String(thrown).replace(HOOK_CALL, '(…)')}`,
      position,
      fix: 'Correct the JavaScript here; it runs at build time.',
    },
  ];
}

/** Says what a JavaScript value is, for a message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value)}`;
  if (typeof value === 'function') return 'a JavaScript function';
  if (Array.isArray(value)) return 'a JavaScript array';
  if (typeof value !== 'object' || value === null) return String(value);
  return Symbol.for(OPERATOR_KEY) in value ? 'a shader value' : 'a JavaScript object';
}
