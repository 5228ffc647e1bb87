/** Shaders of many kinds and sizes, on which the report's estimates are compared with a real compiler's counts. */

import {
  abs,
  array,
  atan,
  cos,
  dot,
  exp,
  f32,
  fract,
  fullscreen,
  inverse,
  length,
  loop,
  mat3,
  material,
  max,
  normalize,
  param,
  pow,
  sin,
  tan,
  texture2d,
  uvec2,
  variable,
  vec2,
  vec3,
  vec4,
  when,
  type Base,
  type Effect,
  type Shader,
  type Vec2,
  type Vec4,
} from 'mordant';
import * as library from 'mordant/materials';
import { commercialMaster } from '../../../examples/commercial-master.js';
import dress from '../../../examples/dress.js';
import { dyePass } from '../../../examples/dye-pass.js';
import { onLantern, onOurEngine } from '../../../examples/hair/hair.js';
import heatMap from '../../../examples/heat-map.js';
import { brocade, cartoon, lace } from '../../../examples/library/bases.js';
import gowns from '../../../examples/library/effects.js';
import tree from '../../../examples/own-engine.js';
import ripple from '../../../examples/ripple.js';
import scarf from '../../../examples/scarf.js';
import steps from '../../../examples/steps.js';
import terrain from '../../../examples/terrain.js';
import { declareDye } from '../dye-material.js';

const { cellNoise, defaultEngine, fractalNoise, hair, pbr, silk, toneMap, toon, unlit } = library;

const image = texture2d('image', { colorSpace: 'linear' });
const count = (length: number): number[] => Array.from({ length }, (_, index) => index);
const total = (values: readonly Vec4[]): Vec4 => values.reduce((sum, value) => sum.add(value));

const SCREENS: Record<string, (uv: Vec2) => Vec4> = {
  gradient: (uv) => vec4(uv, 0, 1),
  copy: (uv) => image.sample(uv),
  blur: (uv) => total(count(9).map((tap) => image.sample(uv.add(vec2(tap / 512, 0))).mul(1 / (tap + 1)))),
  chase: (uv) => count(6).reduce((texel) => image.sample(texel.xy), vec4(uv, uv)),
  clouds: (uv) => vec4(fractalNoise(uv.mul(8), { octaves: 3 })),
  cells: (uv) => vec4(cellNoise(uv.mul(8))),
  graded: (uv) => vec4(library.linearToSrgb({ color: toneMap.aces(image.sample(uv).rgb) }), 1),
  oklab: (uv) =>
    vec4(library.oklabToRgb({ lab: library.rgbToOklab({ color: image.sample(uv).rgb }).mul(vec3(1, 0.5, 0.5)) }), 1),
  swirl: (uv) => vec4(sin(atan(uv.y, uv.x).mul(5)), tan(length(uv)), exp(cos(uv.x.mul(9))), pow(abs(uv.y), 2.2)),
  digits: (uv) => vec4(vec2(uvec2(uv.mul(999)).rem(uvec2(uv.yx.mul(50)).add(1))), 0, 1),
  unproject(uv) {
    const [x, y, z] = count(3).map((row) => image.sample(uv.add(row)).rgb);
    return vec4(inverse(mat3(x!, y!, z!)).mul(vec3(uv, 1)), 1);
  },
  march(uv) {
    const [ray, travelled] = [normalize(vec3(uv, 1)), variable(f32(0))];
    loop(48, (_, { exit }) => {
      const clearance = length(fract(ray.mul(travelled.get())).sub(0.5)).sub(0.2);
      when(clearance.lt(0.001), exit);
      travelled.set(travelled.get().add(clearance));
    });
    return vec4(travelled.get());
  },
  ...Object.fromEntries([4, 12, 24].map((taps) => [`spread${taps}`, (uv: Vec2) => spread(uv, taps)])),
  palette: (uv) => array(count(5).map((tap) => image.sample(uv.add(tap)))).at(uvec2(uv.mul(5)).x),
};

/** Each texel is needed again once their mean is known, so all are alive at once. */
function spread(uv: Vec2, taps: number): Vec4 {
  const texels = count(taps).map((tap) => image.sample(uv.add(tap / 64)));
  const mean = total(texels).div(taps);
  return total(texels.map((texel) => texel.mul(max(dot(texel, mean), 0))));
}

const lit = (name: string, base: Base, options: library.DefaultEngineOptions = {}, effects: Effect[] = []): Shader =>
  material(name, { base, effects, engine: defaultEngine(options) });

const maps = { baseColor: image, normal: texture2d('normal') };

export const SHADERS: readonly Shader[] = [
  ...Object.entries(SCREENS).map(([name, colorAt]) => fullscreen(name, { fragment: ({ uv }) => colorAt(uv) })),
  fullscreen('tinted', {
    params: { tint: param.color('#fff') },
    fragment: ({ params, uv }) => image.sample(uv).mul(vec4(params.tint, 1)),
  }),
  lit('matte', pbr()),
  lit('lamps', pbr(maps), { pointLights: true, fog: true }, [silk()]),
  lit('inked', toon(maps), { shadows: true, pointLights: true }),
  lit('locks', hair(maps), { shadows: true, pointLights: true, toneMapping: 'uncharted2' }),
  lit('sign', unlit(maps), { fog: true }),
  commercialMaster,
  dress,
  dyePass,
  onLantern,
  onOurEngine,
  heatMap,
  brocade,
  cartoon,
  lace,
  tree,
  ripple,
  scarf,
  steps,
  terrain,
  ...gowns,
  declareDye(),
];
