import {
  F32,
  filled,
  I32,
  interfaceOf,
  isCube,
  rewriteModule,
  type Builder,
  type Module,
  type Texture,
  type Value,
} from '@mordant/ir';

/**
 * Apple's GPUs misread a cube's explicit gradients unless they are projected first, and the other GPUs of Macs misread
 * them if they are. So the shader computes the mip level, which means the same on all. The price is anisotropy.
 */
export function chooseCubeLevels(module: Module): Module {
  if (!interfaceOf(module).textures.some(({ dimension }) => isCube(dimension))) return module;
  return rewriteModule(module, (read, rewriter) => {
    if (read.op !== 'texture' || read.mode !== 'gradient' || !isCube(read.texture.dimension))
      return rewriter.keep(read);
    const [where, gradients] = [read.operands.slice(0, -2), read.operands.slice(-2)];
    const level = levelOf(rewriter, read.texture, where[0]!, gradients);
    const sample = rewriter.readTexture({ ...read, mode: 'level' }, [...where, level]);
    rewriter.name(sample, read.name);
    return sample;
  });
}

/** As in the Vulkan specification, under "Cube Map Derivative Transformation" and "Scale Factor Operation". */
function levelOf(builder: Builder, texture: Texture, direction: Value, gradients: readonly Value[]): Value {
  const majorOf = alongMajorAxis(builder, direction);
  const major = majorOf(direction);
  const size = builder.readTexture({ mode: 'size', texture, sampler: undefined, offset: undefined }, [filled(I32, 0)]);
  const halfSide = builder.apply('mul', builder.apply('toF32', builder.extract(size, 0)), filled(F32, 0.5));
  const texelsPerUnit = builder.splat(builder.apply('div', halfSide, major), 3);
  const squares = gradients.map((gradient) => {
    // The part of a gradient that is parallel to the direction does not move to another texel.
    const outwards = builder.apply('mul', direction, builder.splat(builder.apply('div', majorOf(gradient), major), 3));
    const texels = builder.apply('mul', builder.apply('sub', gradient, outwards), texelsPerUnit);
    return builder.apply('dot', texels, texels);
  });
  // Less than a texel is level 0 too, and fast maths leaves the logarithm of zero undefined.
  const longest = builder.apply('max', builder.apply('max', ...squares), filled(F32, 1));
  return builder.apply('mul', builder.apply('log2', longest), filled(F32, 0.5));
}

/** Gives a function that takes a vector's component on the axis along which `direction` is longest. */
function alongMajorAxis(builder: Builder, direction: Value): (vector: Value) => Value {
  const [x, y, z] = builder.parts(builder.apply('abs', direction)) as [Value, Value, Value];
  const [isZ, isY] = [builder.apply('ge', z, builder.apply('max', x, y)), builder.apply('ge', y, x)];
  return (vector) => {
    const [alongX, alongY, alongZ] = builder.parts(vector) as [Value, Value, Value];
    return builder.apply('select', isZ, alongZ, builder.apply('select', isY, alongY, alongX));
  };
}
