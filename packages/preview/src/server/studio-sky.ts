/** The light from all around in which `mordant render` and the preview show a material with image lighting. */

import { dot, mix, normalize, smoothstep, vec3, type Vec3 } from '@mordant/dsl';
import type { StandIns } from '@mordant/evaluator';
import { bakeImageLighting } from '@mordant/materials';

/** A dim room with a soft box behind the studio's light and a cooler one to the right. Its mean is near 1. */
function studioSky(direction: Vec3): Vec3 {
  const softBox = (towards: Vec3, edge: number): Vec3 =>
    vec3(smoothstep(edge, edge + 0.08, dot(direction, normalize(towards))));
  const room = mix(vec3(0.5, 0.42, 0.32), vec3(0.9), smoothstep(-0.3, 0.5, direction.y));
  return vec3(
    room + softBox(vec3(-0.48, 0.6, 0.64), 0.86) * vec3(6, 5.5, 4.5) + softBox(vec3(0.9, 0.25, -0.1), 0.86) * 5,
  );
}

export const bakeStudioSky = (): ReturnType<typeof bakeImageLighting> => bakeImageLighting(studioSky, { size: 32 });

export function studioStandIns(missing: readonly string[]): StandIns {
  if (!missing.some((name) => ['environmentDiffuse', 'environmentSpecular', 'splitSumTable'].includes(name))) return {};
  const { textures, environmentMaxLevel } = bakeStudioSky();
  return { textures, values: { environmentMaxLevel } };
}
