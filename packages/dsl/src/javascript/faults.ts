import { ShaderError, type Note, type DiagnosticCode } from '@mordant/ir';
import { authorPosition, callIntoPackage, captureStack } from '../site.js';

let raised: ShaderError | undefined;

/** As `fail`, for JavaScript that may stand in an installed package, where the author's call into it helps as well. */
export function failInJavaScript(
  code: DiagnosticCode,
  message: string,
  fix: string,
  details: { stack?: Error; notes?: Note[] } = {},
): never {
  const { stack = captureStack('fault'), notes: given = [] } = details;
  const caller = callIntoPackage(stack);
  const notes = caller ? [{ message: 'Your code calls it here.', position: caller }, ...given] : given;
  throw (raised = new ShaderError({ code, message, fix, notes, position: authorPosition(stack) }));
}

/** Such a fault stands even if a `catch` in the callback takes it, since the code would go on without what was refused. */
export function withoutCatching<T>(callback: () => T): T {
  const before = raised;
  const result = callback();
  if (raised !== before) throw raised;
  return result;
}
