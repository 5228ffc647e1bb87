import { abs, fn, fract, max, mix, pow, saturate, select, vec3, type F32, type Vec3 } from '@mordant/dsl';

/** The value of HSV. */
export const largestChannel = (color: Vec3): F32 => max(color.r, max(color.g, color.b));

/** Hue is in turns and wraps, so -0.1 is 0.9. */
export const hsvToRgb = fn('hsvToRgb', {
  params: { hsv: vec3 },
  returns: vec3,
  body({ hsv }) {
    const pure = saturate(
      abs(
        fract(hsv.x.add(vec3(0, 2 / 3, 1 / 3)))
          .mul(6)
          .sub(3),
      ).sub(1),
    ).named('pure');
    return mix(1, pure, hsv.y).mul(hsv.z);
  },
});

/** IEC 61966-2-1. */
export const linearToSrgb = fn('linearToSrgb', {
  params: { color: vec3 },
  returns: vec3,
  body({ color }) {
    const linear = max(color, 0).named('linear');
    return select(
      linear.le(0.0031308),
      linear.mul(12.92),
      pow(linear, 1 / 2.4)
        .mul(1.055)
        .sub(0.055),
    );
  },
});
