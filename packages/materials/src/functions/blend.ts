/** The separable blend modes of the W3C's Compositing and Blending, and the two sums that paint programs add. */

import { abs, checkValue, max, min, select, sqrt, vec3, type Formula, type Vec3 } from '@mordant/dsl/public';

type Blend = (below: Vec3, above: Vec3) => Vec3;

/** Keeps dodge and burn finite at their poles, and is a normal number in half precision too. */
const POLE = 1e-4;

const screen: Blend = (below, above) => vec3(below + above - below * above);

const hardLight: Blend = (below, above) =>
  select(above.le(0.5), below * (above * 2), screen(below, vec3(above * 2 - 1)));

function softLight(below: Vec3, above: Vec3): Vec3 {
  const nearBlack = ((below * 16 - 12) * below + 4) * below;
  const lightest = select(below.le(0.25), nearBlack, sqrt(max(below, 0)));
  const room = select(above.le(0.5), below * (1 - below), lightest - below);
  return vec3(below + (above * 2 - 1) * room);
}

const ofColors =
  (mode: Blend) =>
  (below: Formula<Vec3>, above: Formula<Vec3>): Vec3 =>
    mode(checkValue('`below`', below, vec3), checkValue('`above`', above, vec3));

/** Blend modes, at full opacity. Apart from `normal`, `multiply` and `add`, they expect values from 0 to 1. */
export const blend = {
  normal: ofColors((_, above) => above),
  multiply: ofColors((below, above) => vec3(below * above)),
  screen: ofColors(screen),
  overlay: ofColors((below, above) => hardLight(above, below)),
  hardLight: ofColors(hardLight),
  softLight: ofColors(softLight),
  darken: ofColors((below, above) => min(below, above)),
  lighten: ofColors((below, above) => max(below, above)),
  colorDodge: ofColors((below, above) => min(below / max(1 - above, POLE), 1)),
  colorBurn: ofColors((below, above) => vec3(1 - min((1 - below) / max(above, POLE), 1))),
  difference: ofColors((below, above) => abs(below - above)),
  exclusion: ofColors((below, above) => vec3(below + above - below * above * 2)),
  add: ofColors((below, above) => vec3(below + above)),
  subtract: ofColors((below, above) => max(below - above, 0)),
};

/** The name of a function in `blend`. */
export type BlendMode = keyof typeof blend;
