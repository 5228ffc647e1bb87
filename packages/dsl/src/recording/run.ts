/** Records a callback as a fragment stage with one output, and runs it on the CPU evaluator. */

import { fromComponents, Quad, Resources, toComponents, type Bindings } from '@mordant/evaluator';
import { componentCount, constant, interfaceOf, type Owner, type Type, type Value } from '@mordant/ir';
import { wrap } from '../values/objects.js';
import { recordOnce } from './module.js';

const OWNER: Owner = { kind: 'shader', name: 'evaluate' };

export function compileQuad(record: () => Value, bindings: Bindings): Quad {
  const module = recordOnce('fragment', OWNER, { allSites: false, instrumented: false }, (recorder) => {
    const value = recorder.runAs(OWNER, record);
    recorder.store({ space: 'output', name: 'result', type: value.type, slot: 0 }, value);
  });
  return new Quad(module, new Resources(bindings, interfaceOf(module)));
}

/** The result as plain values, or undefined if it discards. */
export function runOnce(record: () => Value, bindings: Bindings): unknown {
  const quad = compileQuad(record, bindings);
  quad.run();
  const [output] = quad.outputs;
  if (!output || quad.discarded) return undefined;
  const { type } = output.variable;
  return fromComponents(type, [...quad.registers.subarray(output.register, output.register + componentCount(type))]);
}

/** A plain value as a shader value. `path` names it in an error. */
export const given = <T>(type: Type, value: unknown, path: string): T =>
  wrap(constant(type, toComponents(type, value, path)));
