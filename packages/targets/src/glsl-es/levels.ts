/** GLSL ES cannot ask how many mip levels a texture has, so its host says. */

import {
  arithmeticOf,
  filled,
  getOrInsert,
  I32,
  rewriteModule,
  type Builder,
  type LooseUniform,
  type Module,
  type Texture,
  type Value,
} from '@mordant/ir';

export const levelsUniformName = ({ name }: Texture): string => `mordant_levels_${name}`;

/** A uniform that the host leaves at 0, or sets too high, stands for the full chain of levels. */
export function askHostForLevels(module: Module): Module {
  const uniforms = new Map<Texture, LooseUniform>();
  return rewriteModule(module, (query, rewriter) => {
    if (query.op !== 'texture' || query.mode !== 'levels') return rewriter.keep(query);
    const { texture } = query;
    const declare = (): LooseUniform => ({ space: 'loose', name: levelsUniformName(texture), type: I32 });
    const stated = rewriter.load(getOrInsert(uniforms, texture, declare));
    const [apply, full] = [arithmeticOf(rewriter), fullChainOf(rewriter, texture)];
    const levels = rewriter.select(apply('gt', stated, 0), apply('min', stated, full), full);
    rewriter.name(levels, query.name ?? `${texture.name}Levels`);
    return levels;
  });
}

const [MANTISSA_BITS, EXPONENT_BIAS] = [23, 127];

/** The exponent of the longest side, plus one. `log2` may fall just short at a power of two. */
function fullChainOf(builder: Builder, texture: Texture): Value {
  const apply = arithmeticOf(builder);
  const size = builder.readTexture({ mode: 'size', texture, sampler: undefined, offset: undefined }, [filled(I32, 0)]);
  const sides = builder.parts(size).slice(0, texture.dimension === '3d' ? 3 : 2);
  const longest = sides.reduce((a, b) => apply('max', a, b));
  const exponent = apply('shiftRight', apply('floatBitsToUint', apply('toF32', longest)), MANTISSA_BITS);
  return apply('sub', apply('toI32', exponent), EXPONENT_BIAS - 1);
}
