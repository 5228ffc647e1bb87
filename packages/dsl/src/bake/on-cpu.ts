import { createImage, type Bindings } from '@mordant/evaluator';
import { computedLevelsOf, runPackingProgram, toCells, type BakeManifest, type GroupParameter } from '@mordant/format';
import { packingProgramOf } from '@mordant/ir';
import { floor, saturate } from '../builtins.js';
import { layOutParameters } from '../shaders/parameter-block.js';
import { tabulate, type Table } from '../tabulate.js';
import type { Vec4 } from '../values/types.js';
import { i32, vec2 } from '../values/constructors.js';
import type { Whereabouts } from './texel.js';

/** The parameters and resources of a bake that runs on the CPU. */
export interface BakeInputs extends Bindings {
  /** Parameter values, as `pack` takes them. */
  readonly params?: object | undefined;
}

/** Plain values for parameters, as the bindings and the `params` of code that `tabulate` runs. */
export function bindParameters<Values>(
  parameters: GroupParameter,
  { params, ...bindings }: BakeInputs,
): { bindings: Bindings; readParams(this: void): Values } {
  const block = layOutParameters(parameters);
  const bytes = runPackingProgram(packingProgramOf(block), toCells(parameters, params));
  const uniforms = { ...bindings.uniforms, [block.variable.type.name]: bytes };
  return { bindings: { ...bindings, uniforms }, readParams: () => block.read<Values>() };
}

export function bakeOnCpu(layout: BakeManifest, colorAt: (texel: Whereabouts) => Vec4, bindings: Bindings): Table {
  // Eight bits clamp before anything filters or averages the texels.
  const stored = (color: Vec4): Vec4 => (layout.format === 'rgba16float' ? color : saturate(color));
  const [first, ...smaller] = computedLevelsOf(layout).map(({ level, width, height }) =>
    tabulate(
      { width, height, layers: layout.layers },
      ({ uv, layer }) => stored(colorAt({ position: floor(uv.mul(vec2(width, height))), layer, level: i32(level) })),
      bindings,
    ),
  );
  if (layout.mipmaps !== 'averaged') return { ...first!, mipmaps: smaller.map(({ data }) => data) };
  const [, ...averaged] = createImage(first!, layout.dimension, 'linear').levels;
  return { ...first!, mipmaps: averaged.map(({ texels }) => texels) };
}
