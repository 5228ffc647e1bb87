/**
 * Shows where a shader computes NaN. A desktop GPU gives an ordinary number for much that is undefined, such as a root
 * of a negative number, and `clamp` swallows a real NaN. So this makes each such result a NaN, and carries it to the output.
 */

import {
  filled,
  mapStages,
  rewriteModule,
  scalarOf,
  storedValue,
  vectorType,
  type Builder,
  type BuiltinName,
  type Module,
  type Shader,
  type Value,
} from '@mordant/ir';

type IsUndefined = (builder: Builder, first: Value, second: Value) => Value;

const compared = (builder: Builder, relation: BuiltinName, value: Value, bound = 0): Value =>
  builder.apply(relation, value, filled(value.type, bound));

const isNegative: IsUndefined = (builder, x) => compared(builder, 'lt', x);
const isPastOne: IsUndefined = (builder, x) => compared(builder, 'gt', builder.apply('abs', x), 1);

const UNDEFINED: Partial<Record<BuiltinName, IsUndefined>> = {
  sqrt: isNegative,
  inversesqrt: isNegative,
  log: isNegative,
  log2: isNegative,
  asin: isPastOne,
  acos: isPastOne,
  acosh: (builder, x) => compared(builder, 'lt', x, 1),
  atanh: isPastOne,
  div: (builder, a, b) => builder.apply('and', compared(builder, 'eq', a), compared(builder, 'eq', b)),
  mod: (builder, _, divisor) => compared(builder, 'eq', divisor),
  rem: (builder, _, divisor) => compared(builder, 'eq', divisor),
};

const SWALLOWING: readonly BuiltinName[] = ['min', 'max', 'clamp', 'step', 'smoothstep', 'sign'];

const [NAN_BITS, INFINITY_BITS, ALL_BUT_SIGN] = [0x7fc0_0000, 0x7f80_0000, 0x7fff_ffff];
const MAGENTA = [1, 0, 1, 1];

/** This tests the bits, since a compiler may assume that `isnan` is always false. */
function isNan(builder: Builder, value: Value): Value {
  const bits = builder.apply('floatBitsToUint', value);
  return compared(builder, 'gt', builder.apply('bitAnd', bits, filled(bits.type, ALL_BUT_SIGN)), INFINITY_BITS);
}

function spoilt(builder: Builder, value: Value, where: Value): Value {
  const bits = builder.apply('floatBitsToUint', value);
  const nan = builder.apply('select', where, filled(bits.type, NAN_BITS), filled(bits.type, 0));
  return builder.apply('uintBitsToFloat', builder.apply('bitOr', bits, nan));
}

/** The rest is a dim grey, so that the marks stand out from any material. */
function marked(builder: Builder, color: Value): Value {
  const [scalar, rgb] = [vectorType('f32', 1), builder.swizzle(color, [0, 1, 2])];
  const grey = builder.apply('dot', rgb, filled(rgb.type, 0.2));
  const plain = builder.construct(color.type, [builder.splat(grey, 3), builder.extract(color, 3)]);
  const magenta = builder.compose(color.type, (channel) => filled(scalar, MAGENTA[channel]!));
  return builder.select(builder.apply('any', isNan(builder, color)), magenta, plain);
}

function carryNan(module: Module): Module {
  return rewriteModule(module, (instruction, rewriter) => {
    rewriter.relaxed = false;
    if (instruction.op === 'store' && module.stage === 'fragment') {
      const { variable } = instruction;
      const isColor = variable.space === 'output' && variable.slot === 0 && variable.type === vectorType('f32', 4);
      if (isColor) return rewriter.store(variable, marked(rewriter, storedValue(instruction)));
    }
    const kept = rewriter.keep(instruction);
    if (kept.op !== 'apply' || scalarOf(kept.type) !== 'f32') return kept;
    const isUndefined = UNDEFINED[kept.builtin];
    if (!isUndefined && !SWALLOWING.includes(kept.builtin)) return kept;
    const tests = kept.operands.map((operand) => isNan(rewriter, operand));
    if (isUndefined) tests.push(isUndefined(rewriter, kept.operands[0]!, kept.operands[1]!));
    return spoilt(
      rewriter,
      kept,
      tests.reduce((one, other) => rewriter.apply('or', one, other)),
    );
  });
}

/** The same shader, but magenta where its colour is NaN on some GPU, and grey elsewhere. A post chain stays as it is. */
export const showingNan = (shader: Shader): Shader =>
  shader.kind === 'post' ? shader : { ...shader, record: (request) => mapStages(shader.record(request), carryNan) };
