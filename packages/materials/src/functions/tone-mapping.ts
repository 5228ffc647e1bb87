/** From linear light of any strength to linear colour from 0 to 1. */

import { checkValue, max, min, mix, saturate, select, vec3, type Formula, type Vec3 } from '@mordant/dsl/public';
import { largestChannel } from './color.js';

/** Hable's curve, from "Uncharted 2: HDR Lighting" (2010), with its constants as he gives them. */
function hable(light: Vec3): Vec3 {
  const [shoulder, linear, angle, toe, toeNumerator, toeDenominator] = [0.15, 0.5, 0.1, 0.2, 0.02, 0.3];
  const above = light * (light * shoulder + angle * linear) + toe * toeNumerator;
  const below = light * (light * shoulder + linear) + toe * toeDenominator;
  return vec3(above / below - toeNumerator / toeDenominator);
}

const [HABLE_EXPOSURE, HABLE_WHITE] = [2, 11.2];

/** Narkowicz's fit (2016) of the ACES filmic curve. */
function aces(light: Vec3): Vec3 {
  const above = light * (light * 2.51 + 0.03);
  return saturate(above / (light * (light * 2.43 + 0.59) + 0.14));
}

/** Khronos PBR Neutral (2024): under even white light, a colour below 0.8 shows as it was picked. */
function neutral(light: Vec3): Vec3 {
  const [reflected, knee, desaturation] = [0.04, 0.76, 0.15];
  const darkest = min(min(light.r, min(light.g, light.b)), 2 * reflected);
  const color = light - (darkest - (darkest * darkest) / (4 * reflected));
  const peak = max(largestChannel(color), knee).named('peak');
  const compressed = vec3(1 - vec3((1 - knee) ** 2) / (peak + (1 - 2 * knee))).named('compressed');
  const kept = vec3(1) / ((peak - compressed) * desaturation + 1);
  return select(peak > knee, mix(compressed, color * (compressed / peak), kept), color);
}

const ofLight =
  (curve: (light: Vec3) => Vec3) =>
  (color: Formula<Vec3>): Vec3 =>
    curve(max(checkValue('`color`', color, vec3), 0)).named('toneMapped');

/** Curves from linear light of any strength to linear colour from 0 to 1. */
export const toneMap = {
  reinhard: ofLight((light) => vec3(light / (light + 1))),
  uncharted2: ofLight((light) => saturate(hable(vec3(light * HABLE_EXPOSURE)) / hable(vec3(HABLE_WHITE)))),
  aces: ofLight(aces),
  neutral: ofLight(neutral),
};

/** The name of a curve in `toneMap`. */
export type ToneMapping = keyof typeof toneMap;
