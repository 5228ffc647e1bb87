/**
 * The source map of a compiler has no entry for an operator. So where TypeScript is compiled before it is instrumented, as
 * in vitest, each `a * b` first becomes `a * PIN(b)`, whose name maps to the operator. Instrumenting takes it out again.
 */

import type { Node } from 'oxc-parser';
import { mayBeShaderOperation, operatorOf } from './formulas.js';
import { isPin, PIN } from './syntax.js';
import type { Weave } from './weave.js';

export function weavePins(weave: Weave, node: Node): void {
  if (!mayBeShaderOperation(node) || !('right' in node)) return;
  weave.replace(operatorOf(weave.source, node), `${node.operator} ${PIN}(`);
  weave.surround(node, '', ')');
}

export function removePins(weave: Weave, node: Node): void {
  if (isPin(node)) weave.replace(node.callee, ' ');
}
