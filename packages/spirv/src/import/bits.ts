/** Bit fields and packing, which GLSL ES 3.00 lacks, in terms of shifts and masks. */

import {
  arithmeticOf,
  componentCount,
  scalarOf,
  vectorType,
  type Arithmetic,
  type Builder,
  type Value,
} from '@mordant/ir';
import { withSign } from '../read/images.js';

/** These operations take unsigned operands, and return unsigned results unless they say otherwise. */
export class Bits {
  readonly apply: Arithmetic;

  constructor(private readonly builder: Builder) {
    this.apply = arithmeticOf(builder);
  }

  extract(word: Value, offset: Value, count: Value): Value {
    return this.apply('bitAnd', this.apply('shiftRight', word, this.like(word, offset)), this.mask(word, count));
  }

  extractSigned(word: Value, offset: Value, count: Value): Value {
    const mask = this.mask(word, count);
    const sign = this.apply('bitXor', mask, this.apply('shiftRight', mask, 1));
    return this.apply('sub', this.apply('bitXor', this.extract(word, offset, count), sign), sign);
  }

  insert(word: Value, field: Value, offset: Value, count: Value): Value {
    const shift = this.like(word, offset);
    const mask = this.apply('shiftLeft', this.mask(word, count), shift);
    const kept = this.apply('bitAnd', word, this.apply('bitNot', mask));
    return this.apply('bitOr', kept, this.apply('bitAnd', this.apply('shiftLeft', field, shift), mask));
  }

  /** From a `vec4` of floats. */
  packBytes(vector: Value, isSigned: boolean): Value {
    const { apply, builder } = this;
    const steps = apply('roundEven', apply('mul', apply('clamp', vector, isSigned ? -1 : 0, 1), isSigned ? 127 : 255));
    const bytes = builder.parts(apply('bitAnd', apply('toU32', apply('toI32', steps)), 0xff));
    return bytes.map((byte, index) => apply('shiftLeft', byte, 8 * index)).reduce((a, b) => apply('bitOr', a, b));
  }

  /** To a `vec4` of floats. */
  unpackBytes(word: Value, isSigned: boolean): Value {
    const { apply, builder } = this;
    const raised = builder.construct(
      vectorType('u32', 4),
      [24, 16, 8, 0].map((shift) => apply('shiftLeft', word, shift)),
    );
    const bytes = apply('toF32', apply('shiftRight', withSign(builder, raised, isSigned ? 'i32' : 'u32'), 24));
    return isSigned ? apply('max', apply('div', bytes, 127), -1) : apply('div', bytes, 255);
  }

  /** A normal float as a fraction from a half to one, and a signed power of two. */
  splitExponent(float: Value): [fraction: Value, exponent: Value] {
    const { apply } = this;
    const [bits, isZero] = [apply('floatBitsToUint', float), apply('eq', float, 0)];
    const fraction = apply('uintBitsToFloat', apply('bitOr', apply('bitAnd', bits, 0x807fffff), 0x3f000000));
    const exponent = apply('sub', apply('toI32', apply('bitAnd', apply('shiftRight', bits, 23), 0xff)), 126);
    return [apply('select', isZero, float, fraction), apply('select', isZero, 0, exponent)];
  }

  /** In two steps, since the exponent may be beyond that of any one float. */
  scaleByExponent(float: Value, exponent: Value): Value {
    const { apply } = this;
    const whole = apply('clamp', withSign(this.builder, exponent, 'i32'), -252, 254);
    const half = apply('shiftRight', whole, 1);
    const power = (steps: Value): Value => apply('intBitsToFloat', apply('shiftLeft', apply('add', steps, 127), 23));
    return apply('mul', apply('mul', float, power(half)), power(apply('sub', whole, half)));
  }

  /** A shift by 32 does nothing, so a full mask is a special case. */
  private mask(word: Value, count: Value): Value {
    const width = this.like(word, count);
    return this.apply(
      'select',
      this.apply('ge', width, 32),
      0xffffffff,
      this.apply('sub', this.apply('shiftLeft', 1, width), 1),
    );
  }

  private like(word: Value, scalar: Value): Value {
    return this.builder.splat(withSign(this.builder, scalar, scalarOf(word.type)), componentCount(word.type));
  }
}
