/** Makes each read of a colour or a texture give in Godot what it gives on our own targets. */

import type { Wrap } from '@mordant/format';
import {
  arithmeticOf,
  filled,
  F32,
  HOST_TEXTURES,
  isSample,
  matrixType,
  pathOf,
  rewriteModule,
  VEC4,
  withOperands,
  type Builder,
  type Load,
  type LooseUniform,
  type Module,
  type TextureRead,
  type Value,
} from '@mordant/ir';
import { decoded, HELPERS } from './helpers.js';
import { isNormalMap, type Uniforms } from './uniforms.js';

export const INVERSE_PROJECTION: LooseUniform = {
  space: 'loose',
  name: 'INV_PROJECTION_MATRIX',
  type: matrixType(4, 4),
};

export const adaptReads = (module: Module, uniforms: Uniforms): Module =>
  rewriteModule(module, (instruction, rewriter) => {
    if (instruction.op === 'load' && uniforms.isEncoded(instruction.variable)) return loadColor(rewriter, instruction);
    return isSample(instruction) ? sample(rewriter, instruction, uniforms) : rewriter.keep(instruction);
  });

/** The load may be of one channel, or of an element of a list. */
function loadColor(builder: Builder, load: Load): Value {
  const path = pathOf(load);
  const depth = load.variable.type.kind === 'array' ? 1 : 0;
  const color = decoded(builder, builder.load(load.variable, path.slice(0, depth)));
  const channel = path[depth];
  if (!channel) return color;
  return channel.op === 'constant' ? builder.extract(color, channel.components[0]!) : builder.pick(color, channel);
}

function sample(builder: Builder, read: TextureRead, uniforms: Uniforms): Value {
  if (read.texture.name === HOST_TEXTURES.sceneColor) return decoded(builder, builder.emit(read));
  if (read.texture.name === HOST_TEXTURES.sceneDepth) {
    const depth = builder.extract(builder.emit(read), 0);
    const distance = builder.call(HELPERS.distance, [depth, builder.load(INVERSE_PROJECTION)]);
    return builder.construct(VEC4, [distance, filled(F32, 0), filled(F32, 0), filled(F32, 1)]);
  }
  const { texture, sampler } = uniforms.textureOf(read);
  const wraps: readonly Wrap[] =
    read.mode === 'fetch' || texture.dimension === 'cube' ? [] : (sampler?.state?.wrap ?? []);
  const [coordinates, ...rest] = read.operands;
  const placed = wraps.includes('mirror-repeat')
    ? builder.compose(coordinates!.type, (axis) => {
        const along = builder.extract(coordinates!, axis);
        return wraps[axis] === 'mirror-repeat' ? mirrored(builder, along) : along;
      })
    : coordinates!;
  const texel = builder.emit(withOperands(read, [placed, ...rest]));
  if (texture.colorSpace === 'srgb') return decoded(builder, texel);
  return isNormalMap(texture) ? builder.call(HELPERS.normalTexel, [texel]) : texel;
}

/** Godot has no sampler that mirrors. One that clamps reads the same texels from a folded coordinate. */
function mirrored(builder: Builder, coordinate: Value): Value {
  const apply = arithmeticOf(builder);
  return apply('sub', 1, apply('abs', apply('sub', apply('mod', coordinate, 2), 1)));
}
