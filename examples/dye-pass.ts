/** The dye as a pass of its own, written as the formula reads. Finding what the CPU can do is the compiler's job. */

import {
  array,
  exp,
  f32,
  fn,
  fullscreen,
  loop,
  max,
  min,
  mix,
  param,
  pow,
  select,
  smoothstep,
  fract,
  texture2d,
  variable,
  vec3,
  vec4,
  when,
} from 'mordant';
import { hsvToRgb } from 'mordant/materials';

const rgbToHsv = fn('rgbToHsv', {
  params: { color: vec3 },
  returns: vec3,
  body({ color: { r, g, b } }) {
    const value = max(r, max(g, b));
    const range = value - min(r, min(g, b));
    const sector = variable(f32(0));
    when(range > 1e-5, () => {
      const fromGreenOrBlue = select(value === g, (b - r) / range + 2, (r - g) / range + 4);
      sector.value = select(value === r, (g - b) / range, fromGreenOrBlue);
    });
    return vec3(fract(sector.value / 6), select(value > 1e-5, range / value, 0), value);
  },
});

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
/** Regions 0 to 3. */
const masks0 = texture2d('masks0');
/** Regions 4 and 5, nothing, and the gradient. */
const masks1 = texture2d('masks1');

const region = param.group({
  /** Hue, saturation and value. */
  target: param.vec3([0, 0, 1]),
  midpoint: param.float(0.5, { min: 0, max: 1 }),
  slope: param.float(8, { min: 0, max: 32 }),
  gamma: param.float(1.1, { min: 0.1, max: 4 }),
  edgeMin: param.float(0.02, { min: 0, max: 0.1 }),
  edgeMax: param.float(0.25, { min: 0.15, max: 1 }),
});

export const dyePass = fullscreen('dyePass', {
  params: { regions: param.list(region, { max: 6 }) },
  fragment({ params, uv }) {
    const color = variable(baseColor.sample(uv).rgb);
    const low = masks0.sample(uv);
    const high = masks1.sample(uv);
    const masks = array([low.r, low.g, low.b, low.a, high.r, high.g]);
    loop(params.regions.count, (i, { next }) => {
      const mask = masks.at(i);
      when(mask < 0.001, next);
      const { target, midpoint, slope, gamma, edgeMin, edgeMax } = params.regions.at(i);
      const value = rgbToHsv({ color: color.value }).z;
      const dark = 1 / (exp(-slope * (value - midpoint)) + 1);
      const light = pow(max(value, 0.001), gamma);
      const curve = mix(dark, light, smoothstep(edgeMin, edgeMax, value));
      const dyed = hsvToRgb({ hsv: vec3(target.xy, mix(value, curve * target.z, high.a)) });
      color.value = mix(color.value, dyed, mask);
    });
    return vec4(color.value, 1);
  },
});
