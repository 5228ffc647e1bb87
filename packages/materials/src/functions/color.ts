/** Colour spaces. RGB has the primaries of sRGB and is linear, unless a name says otherwise. Hue is in turns. */

import {
  abs,
  checkValue,
  clamp,
  dot,
  f32,
  floor,
  fn,
  fract,
  i32,
  mat3,
  max,
  min,
  mix,
  pow,
  saturate,
  select,
  sign,
  vec3,
  type F32,
  type Formula,
  type I32,
  type Vec3,
} from '@mordant/dsl/public';

/** The largest of the three channels, which is the value of HSV. */
export function largestChannel(color: Formula<Vec3>): F32 {
  const rgb = checkValue('`color`', color, vec3);
  return max(rgb.r, max(rgb.g, rgb.b));
}

/** The luminance of a linear colour, by the weights of ITU-R BT.709. */
export const luminance = (color: Formula<Vec3>): F32 =>
  dot(checkValue('`color`', color, vec3), vec3(0.2126, 0.7152, 0.0722));

/** Converts hue, saturation and value to RGB. The hue wraps, so -0.1 is 0.9. */
export const hsvToRgb = fn('hsvToRgb', {
  params: { hsv: vec3 },
  returns: vec3,
  body({ hsv }) {
    const sectors = fract(hsv.x + vec3(0, 2 / 3, 1 / 3)) * 6;
    const pure = saturate(abs(sectors - 3) - 1).named('pure');
    return mix(1, pure, hsv.y) * hsv.z;
  },
});

/** Keeps the divisions of grey and black finite. Their dividends are 0 too, which gives a hue and saturation of 0. */
const TINY = 1e-12;

/** Converts RGB to hue, saturation and value. The hue runs from 0 to 1. */
export const rgbToHsv = fn('rgbToHsv', {
  params: { color: vec3 },
  returns: vec3,
  body({ color }) {
    const { r, g, b } = color;
    const value = largestChannel(color).named('value');
    const chroma = value.sub(min(r, min(g, b))).named('chroma');
    const [isRed, isGreen] = [value === r, value === g];
    const lean = select(isRed, g - b, select(isGreen, b - r, r - g)).named('lean');
    const primary = select(isRed, 0, select(isGreen, 1 / 3, 2 / 3)).named('primary');
    const hue = fract(lean / (max(chroma, TINY) * 6) + primary).named('hue');
    return vec3(hue, chroma / max(value, TINY), value);
  },
});

/** Turns the hue, and keeps the saturation and value. */
export function shiftHue(color: Formula<Vec3>, turns: Formula<F32>): Vec3 {
  const hsv = rgbToHsv({ color: checkValue('`color`', color, vec3) });
  return hsvToRgb({ hsv: hsv + vec3(checkValue('`turns`', turns, f32), 0, 0) });
}

/** Encodes linear colour as sRGB, by IEC 61966-2-1. */
export const linearToSrgb = fn('linearToSrgb', {
  params: { color: vec3 },
  returns: vec3,
  body({ color }) {
    // The line is the lower of the two up to where they meet. With no `select`, a parameter is converted on the CPU.
    const curve = pow(max(color, 0.0031308), 1 / 2.4) * 1.055 - 0.055;
    return min(color * 12.92, curve);
  },
});

/** Decodes sRGB to linear colour. */
export const srgbToLinear = fn('srgbToLinear', {
  params: { color: vec3 },
  returns: vec3,
  body({ color }) {
    const curve = pow(max(color, 0) * (1 / 1.055) + 0.055 / 1.055, 2.4);
    return select(color.le(0.04045), color * (1 / 12.92), curve);
  },
});

// The matrices of Ottosson's Oklab (2020). Each line is a row, since the vector is on the left.
// prettier-ignore
const OKLAB = {
  rgbToCones: mat3(
    0.4122214708, 0.5363325363, 0.0514459929,
    0.2119034982, 0.6806995451, 0.1073969566,
    0.0883024619, 0.2817188376, 0.6299787005,
  ),
  conesToLab: mat3(
    0.2104542553, 0.793617785, -0.0040720468,
    1.9779984951, -2.428592205, 0.4505937099,
    0.0259040371, 0.7827717662, -0.808675766,
  ),
  labToCones: mat3(
    1, 0.3963377774, 0.2158037573,
    1, -0.1055613458, -0.0638541728,
    1, -0.0894841775, -1.291485548,
  ),
  conesToRgb: mat3(
    4.0767416621, -3.3077115913, 0.2309699292,
    -1.2684380046, 2.6097574011, -0.3413193965,
    -0.0041960863, -0.7034186147, 1.707614701,
  ),
};

/** Converts RGB to Oklab: lightness and two opponent axes, in which a mix of two colours looks evenly spaced. */
export const rgbToOklab = fn('rgbToOklab', {
  params: { color: vec3 },
  returns: vec3,
  body({ color }) {
    const cones = color.mul(OKLAB.rgbToCones).named('cones');
    return sign(cones) * pow(abs(cones), 1 / 3) * OKLAB.conesToLab;
  },
});

/** Converts Oklab to RGB. */
export const oklabToRgb = fn('oklabToRgb', {
  params: { lab: vec3 },
  returns: vec3,
  body({ lab }) {
    const roots = lab.mul(OKLAB.labToCones).named('roots');
    return roots * roots * roots * OKLAB.conesToRgb;
  },
});

/** The colours of a ramp, such as a `param.list` of colours. */
export interface ColorStops {
  readonly count: I32;
  at(index: I32): Vec3;
}

/** The colour at `position` among stops that are spread evenly from 0 to 1. With no stops it is undefined. */
export function colorRamp(stops: ColorStops, position: Formula<F32>): Vec3 {
  const last = max(stops.count - 1, 0).named('lastStop');
  const along = saturate(checkValue('`position`', position, f32))
    .mul(f32(last))
    .named('along');
  const below = floor(along);
  const stop = (index: I32): Vec3 => stops.at(clamp(index, 0, last));
  return mix(stop(i32(below)), stop(i32(i32(below) + 1)), along - below).named('ramped');
}
