/** The separable blend modes of the W3C's Compositing and Blending, and the two sums that paint programs add. */

import { abs, max, min, select, sqrt, type Vec3 } from '@mordant/dsl/public';

type Blend = (below: Vec3, above: Vec3) => Vec3;

/** Keeps dodge and burn finite at their poles, and is a normal number in half precision too. */
const POLE = 1e-4;

const screen: Blend = (below, above) => below.add(above).sub(below.mul(above));

const hardLight: Blend = (below, above) =>
  select(above.le(0.5), below.mul(above.mul(2)), screen(below, above.mul(2).sub(1)));

function softLight(below: Vec3, above: Vec3): Vec3 {
  const nearBlack = below.mul(16).sub(12).mul(below).add(4).mul(below);
  const lightest = select(below.le(0.25), nearBlack, sqrt(max(below, 0)));
  const room = select(above.le(0.5), below.mul(below.oneMinus()), lightest.sub(below));
  return below.add(above.mul(2).sub(1).mul(room));
}

/** Blend modes, at full opacity. Apart from `normal`, `multiply` and `add`, they expect values from 0 to 1. */
export const blend = {
  normal: (_, above) => above,
  multiply: (below, above) => below.mul(above),
  screen,
  overlay: (below, above) => hardLight(above, below),
  hardLight,
  softLight,
  darken: (below, above) => min(below, above),
  lighten: (below, above) => max(below, above),
  colorDodge: (below, above) => min(below.div(max(above.oneMinus(), POLE)), 1),
  colorBurn: (below, above) => min(below.oneMinus().div(max(above, POLE)), 1).oneMinus(),
  difference: (below, above) => abs(below.sub(above)),
  exclusion: (below, above) => below.add(above).sub(below.mul(above).mul(2)),
  add: (below, above) => below.add(above),
  subtract: (below, above) => max(below.sub(above), 0),
} satisfies Record<string, Blend>;

/** The name of a function in `blend`. */
export type BlendMode = keyof typeof blend;
