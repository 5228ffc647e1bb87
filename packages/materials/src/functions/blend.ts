/** The separable blend modes of the W3C's Compositing and Blending, and the two sums that paint programs add. */

import { abs, checkValue, max, min, select, sqrt, vec3, type Formula, type Vec3 } from '@mordant/dsl/public';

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

const ofColors =
  (mode: Blend) =>
  (below: Formula<Vec3>, above: Formula<Vec3>): Vec3 =>
    mode(checkValue('`below`', below, vec3), checkValue('`above`', above, vec3));

/** Blend modes, at full opacity. Apart from `normal`, `multiply` and `add`, they expect values from 0 to 1. */
export const blend = {
  normal: ofColors((_, above) => above),
  multiply: ofColors((below, above) => below.mul(above)),
  screen: ofColors(screen),
  overlay: ofColors((below, above) => hardLight(above, below)),
  hardLight: ofColors(hardLight),
  softLight: ofColors(softLight),
  darken: ofColors((below, above) => min(below, above)),
  lighten: ofColors((below, above) => max(below, above)),
  colorDodge: ofColors((below, above) => min(below.div(max(above.oneMinus(), POLE)), 1)),
  colorBurn: ofColors((below, above) => min(below.oneMinus().div(max(above, POLE)), 1).oneMinus()),
  difference: ofColors((below, above) => abs(below.sub(above))),
  exclusion: ofColors((below, above) => below.add(above).sub(below.mul(above).mul(2))),
  add: ofColors((below, above) => below.add(above)),
  subtract: ofColors((below, above) => max(below.sub(above), 0)),
};

/** The name of a function in `blend`. */
export type BlendMode = keyof typeof blend;
