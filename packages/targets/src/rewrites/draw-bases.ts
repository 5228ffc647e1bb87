/** Stands in for a draw's base vertex and base instance, where the API gives a shader neither. */

import {
  filled,
  indexConstant,
  interfaceOf,
  rewriteModule,
  structType,
  U32,
  type Builder,
  type LooseUniform,
  type Module,
  type UniformBlock,
  type Value,
  type Variable,
} from '@mordant/ir';

const DRAW_BASES = ['baseVertex', 'baseInstance'] as const;

export type DrawBase = (typeof DRAW_BASES)[number];

const drawBaseOf = (variable: Variable): DrawBase | undefined =>
  DRAW_BASES.find((base) => variable.space === 'input' && variable.slot === base);

function replaceWith(module: Module, read: (base: DrawBase, builder: Builder) => Value): Module {
  if (!interfaceOf(module).inputs.some(drawBaseOf)) return module;
  return rewriteModule(module, (load, rewriter) => {
    const base = load.op === 'load' && drawBaseOf(load.variable);
    return base ? read(base, rewriter) : rewriter.keep(load);
  });
}

/** Each of `setByHost` becomes a value outside any block, such as `mordant_baseVertex`. Any other becomes 0. */
export function replaceDrawBases(module: Module, setByHost: readonly DrawBase[] = []): Module {
  const uniforms = new Map(
    setByHost.map((base): [DrawBase, LooseUniform] => [base, { space: 'loose', name: `mordant_${base}`, type: U32 }]),
  );
  return replaceWith(module, (base, builder) =>
    uniforms.has(base) ? builder.load(uniforms.get(base)!) : filled(U32, 0),
  );
}

/** Just under push constants, and far from the bindings that the other stage, which we do not see, is likely to have. */
const BLOCK_BINDING = 126;

/** For a target that has no uniforms outside blocks. It runs before binding, so the block gets a slot and is counted. */
export function readDrawBasesFromBlock(module: Module): Module {
  const { blocks, textures, samplers, storageBuffers } = interfaceOf(module);
  const taken = [...blocks, ...textures, ...samplers, ...storageBuffers].map(({ placement }) => placement);
  let binding = BLOCK_BINDING;
  while (taken.some((placement) => placement?.group === 0 && placement.binding === binding)) binding--;
  const type = structType(
    'MordantDrawBases',
    DRAW_BASES.map((name) => ({ name, type: U32 })),
  );
  const block: UniformBlock = { space: 'uniform', name: 'mordantDrawBases', type, placement: { group: 0, binding } };
  return replaceWith(module, (base, builder) => builder.load(block, [indexConstant(DRAW_BASES.indexOf(base))]));
}
