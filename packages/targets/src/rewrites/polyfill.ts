/** Replaces the built-ins that a target lacks with ones that it has. */

import {
  Builder,
  componentCount,
  filled,
  rewrite,
  rewriteModule,
  times,
  writeOut,
  type Apply,
  type BuiltinName,
  type Module,
  type Parameter,
  type Rule,
  type ShaderFunction,
  type Value,
} from '@mordant/ir';

export interface Polyfill {
  emit(builder: Builder, operands: readonly Value[], instruction: Apply): Value;
  /** Emits the polyfill as a function, because it is too long to repeat in each expression. */
  readonly asFunction?: boolean;
}

export function applyPolyfills(module: Module, polyfillOf: (instruction: Apply) => Polyfill | undefined): Module {
  const helpers = new Map<string, ShaderFunction>();

  function helperFor(instruction: Apply, polyfill: Polyfill): ShaderFunction {
    const key = [instruction.builtin, ...instruction.operands.map((operand) => operand.type.name)].join();
    if (!helpers.has(key)) {
      const parameters = instruction.operands.map(({ type }, index): Parameter => ({
        op: 'parameter',
        type,
        name: 'abc'[index]!,
      }));
      const builder = new Builder();
      builder.jump('return', polyfill.emit(builder, parameters, instruction));
      const signature = { name: `${instruction.builtin}Of`, parameters, result: instruction.type };
      helpers.set(key, { signature, body: rewrite(builder.instructions, rule) });
    }
    return helpers.get(key)!;
  }

  const rule: Rule = (instruction, rewriter) => {
    const polyfill = instruction.op === 'apply' ? polyfillOf(instruction) : undefined;
    if (instruction.op !== 'apply' || !polyfill) return rewriter.keep(instruction);
    const { operands } = instruction;
    return polyfill.asFunction
      ? rewriter.call(helperFor(instruction, polyfill).signature, operands)
      : polyfill.emit(rewriter, operands, instruction);
  };

  const rewritten = rewriteModule(module, rule);
  return helpers.size === 0 ? rewritten : { ...rewritten, functions: [...helpers.values(), ...rewritten.functions] };
}

/** The built-in's own definition, in scalar arithmetic. */
export const writtenOut: Polyfill = {
  asFunction: true,
  emit: (builder, operands, { builtin, type }) => writeOut(builder, builtin, operands, type),
};

export const scaledBy = (factor: number): Polyfill => ({
  emit: (builder, [x]) => builder.apply('mul', x!, filled(x!.type, Math.fround(factor))),
});

/** `a - b * round(a / b)`, with `floor` or `trunc` as the rounding. */
export const remainderBy = (rounding: BuiltinName): Polyfill => ({
  emit: (builder, [a, b]) =>
    builder.apply('sub', a!, builder.apply('mul', b!, builder.apply(rounding, builder.apply('div', a!, b!)))),
});

const INFINITY_BITS = 0x7f800000;

/** Tests the bits, because a compiler that assumes finite maths folds `isnan` and `isinf` to false. */
export const comparedWithInfinity = (comparison: 'eq' | 'gt'): Polyfill => ({
  emit(builder, [x]) {
    const bits = builder.apply('floatBitsToUint', x!);
    return builder.apply(
      comparison,
      builder.apply('bitAnd', bits, filled(bits.type, 0x7fffffff)),
      filled(bits.type, INFINITY_BITS),
    );
  },
});

export const byComponents: Polyfill = {
  emit(builder, operands, { builtin, type }) {
    const components = times(componentCount(type), (index) =>
      builder.apply(builtin, ...operands.map((operand) => builder.extract(operand, index))),
    );
    return builder.construct(type, components);
  },
};
