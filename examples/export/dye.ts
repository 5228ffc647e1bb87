import { f32, fn, mix, struct, vec3 } from 'mordant';
import { dyeColor } from 'mordant/materials';

const DyeCurve = struct('DyeCurve', { gamma: f32, midpoint: f32, slope: f32, edgeMin: f32, edgeMax: f32 });

/** One region of the library's dye, on linear colours. */
export const dyeRegion = fn('dyeRegion', {
  params: { cloth: vec3, dye: vec3, mask: f32, gradient: f32, curve: DyeCurve },
  returns: vec3,
  body: ({ cloth, dye, mask, gradient, curve }) => mix(cloth, dyeColor(cloth, dye, gradient, curve), mask),
});

export { linearToSrgb, srgbToLinear } from 'mordant/materials';
