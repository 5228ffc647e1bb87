/** How far a table's samples are from its function. */

import type { Bindings } from '@mordant/evaluator';
import { encodeTexels, halfBitsToFloat } from '@mordant/format';
import type { TableError } from '@mordant/ir';
import { fract } from '../builtins.js';
import { tabulate, type Table } from '../tabulate.js';
import type { Vec3, Vec4 } from '../values/types.js';
import { vec3 } from '../values/constructors.js';

const PROBES = 2048;

/** The steps of Roberts's R3 sequence, whose points fall evenly in a cube and never in step with the texels. */
const STEPS = [0.8191725, 0.6710436, 0.5497005] as const;

/** As the GPU holds it. */
export const roundedToHalves = (table: Table): Table => ({
  ...table,
  data: Float32Array.from(encodeTexels(table.data, 'rgba16float'), halfBitsToFloat),
});

/** `differenceAt` takes a point of the unit cube. Only the first `channels` of its result count. */
export function measureError(differenceAt: (point: Vec3) => Vec4, channels: number, bindings: Bindings): TableError {
  const { data } = tabulate(
    { width: PROBES / 2, height: 2 },
    ({ uv }) => differenceAt(fract(vec3(...STEPS).mul(uv.x.mul(PROBES).add(uv.y.mul(2))))),
    bindings,
  );
  const errors = data.filter((_, index) => index % 4 < channels).map(Math.abs);
  return {
    largest: errors.reduce((most, error) => Math.max(most, error), 0),
    mean: errors.reduce((sum, error) => sum + error, 0) / errors.length,
  };
}
