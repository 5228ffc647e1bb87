/** The last steps, in the order of three.js: tone mapping, the output's colour space, and only then fog. */

import {
  dot,
  exp,
  f32,
  log2,
  mat3,
  max,
  mix,
  pow,
  saturate,
  select,
  smoothstep,
  uniformIf,
  variable,
  vec3,
  vec4,
  type Vec3,
} from '@mordant/dsl';
import { toneMap } from '@mordant/materials';
import { FOG_KINDS, TONE_CURVES, type ToneCurve } from '../contract.js';
import { view } from './blocks.js';

type Row = readonly [number, number, number];

/** A matrix as papers print it, row by row. */
const byRows =
  (red: Row, green: Row, blue: Row) =>
  (color: Vec3): Vec3 =>
    vec3(color * mat3(vec3(...red), vec3(...green), vec3(...blue)));

/** With the highest power first. */
const polynomial = (x: Vec3, [first, ...others]: readonly [number, ...number[]]): Vec3 =>
  others.reduce<Vec3>((sum, coefficient) => sum * x + coefficient, vec3(first));

/** These curves give a display's values, which go back to linear so that all are encoded alike. */
const fromDisplay = (color: Vec3): Vec3 => pow(max(color, 0), vec3(2.2));

const ratio = (above: Vec3, below: Vec3): Vec3 => vec3(above / max(below, 1e-6));

/** Hejl and Burgess-Dawson's fit of film. */
function cineon(light: Vec3): Vec3 {
  const x = max(light - 0.004, 0);
  return fromDisplay(ratio(polynomial(x, [6.2, 0.5, 0]), polynomial(x, [6.2, 1.7, 0.06])));
}

const intoAces = byRows([0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]);
const outOfAces = byRows([1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]);

/** Hill's fit of ACES, which three.js brightens. */
function aces(light: Vec3): Vec3 {
  const x = intoAces(vec3(light / 0.6));
  const fitted = ratio(polynomial(x, [1, 0.0245786, -0.000090537]), polynomial(x, [0.983729, 0.432951, 0.238081]));
  return saturate(outOfAces(fitted));
}

const intoRec2020 = byRows([0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0113], [0.0164, 0.088, 0.8956]);
const outOfRec2020 = byRows([1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]);
const inset = byRows([0.856627, 0.095121, 0.048252], [0.137319, 0.761242, 0.101439], [0.111898, 0.076799, 0.811302]);
const outset = byRows(
  [1.127101, -0.110607, -0.016494],
  [-0.14133, 1.157824, -0.016494],
  [-0.14133, -0.110607, 1.251936],
);

/** AgX on Rec. 2020 primaries: a sigmoid over the stops from 10 under middle grey to 6.5 over it. */
function agx(light: Vec3): Vec3 {
  const stops = log2(max(inset(intoRec2020(light)), 1e-10)) - Math.log2(0.18);
  const curved = polynomial(saturate((stops + 10) / 16.5), [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232]);
  return saturate(outOfRec2020(fromDisplay(outset(curved))));
}

const CURVES: Record<Exclude<ToneCurve, 'none'>, (light: Vec3) => Vec3> = {
  linear: (light) => saturate(light),
  reinhard: toneMap.reinhard,
  cineon,
  aces,
  agx,
  neutral: toneMap.neutral,
};

function toneMapped(light: Vec3): Vec3 {
  const mapped = variable(light, 'toneMapped');
  const exposed = light.mul(view.exposure).named('exposed');
  TONE_CURVES.forEach((name, index) => {
    if (name !== 'none') uniformIf(view.toneCurve === index, () => (mapped.value = CURVES[name](exposed)));
  });
  return mapped.value;
}

/** It leaves values over 1 unclamped, since fog and blending come after it. */
function encoded(color: Vec3): Vec3 {
  const result = variable(color, 'encoded');
  uniformIf(view.encodesSrgb !== 0, () => {
    const curved = pow(max(color, 0), vec3(1 / 2.4)) * 1.055 - 0.055;
    result.value = select(color.le(0.0031308), color * 12.92, curved);
  });
  return result.value;
}

function fogged(color: Vec3, position: Vec3): Vec3 {
  const result = variable(color, 'fogged');
  uniformIf(view.fogKind !== FOG_KINDS.indexOf('none'), () => {
    const depth = f32((dot(view.depthPlane, vec4(position, 1)) - view.fogStart) * view.fogRate).named('fogDepth');
    const isRange = view.fogKind === FOG_KINDS.indexOf('range');
    const share = select(isRange, smoothstep(0, 1, depth), 1 - exp(-(depth * depth)));
    result.value = mix(color, view.fogColor, share);
  });
  return result.value;
}

export const finish = (light: Vec3, position: Vec3): Vec3 =>
  fogged(encoded(vec3(view.gamut * toneMapped(light))), position);
