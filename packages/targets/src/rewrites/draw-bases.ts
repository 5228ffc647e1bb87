/** Stands in for a draw's base vertex and base instance, where the API gives a shader neither. */

import { filled, interfaceOf, rewriteModule, U32, type LooseUniform, type Module, type Variable } from '@mordant/ir';

const DRAW_BASES = ['baseVertex', 'baseInstance'] as const;

export type DrawBase = (typeof DRAW_BASES)[number];

export const drawBaseOf = (variable: Variable): DrawBase | undefined =>
  DRAW_BASES.find((base) => variable.space === 'input' && variable.slot === base);

/** Each of `setByHost` becomes a value outside any block, such as `mordant_baseVertex`. Any other becomes 0. */
export function replaceDrawBases(module: Module, setByHost: readonly DrawBase[] = []): Module {
  if (!interfaceOf(module).inputs.some(drawBaseOf)) return module;
  const uniforms = new Map(
    setByHost.map((base): [DrawBase, LooseUniform] => [base, { space: 'loose', name: `mordant_${base}`, type: U32 }]),
  );
  return rewriteModule(module, (load, rewriter) => {
    const base = load.op === 'load' && drawBaseOf(load.variable);
    if (!base) return rewriter.keep(load);
    return uniforms.has(base) ? rewriter.load(uniforms.get(base)!) : filled(load.type, 0);
  });
}
