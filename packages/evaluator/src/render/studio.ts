/** The camera and lights under which a material is shown, as values for the members of the default engine's blocks. */

import { componentCount, times, type StructType, type Type } from '@mordant/ir';
import type { Size } from '../pipeline/rasteriser.js';
import { fromComponents } from '../plain-values.js';

export type Values = Readonly<Record<string, unknown>>;

const [DISTANCE, NEAR, FAR, FOCAL_LENGTH] = [4, 1, 9, 3.5];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const SHADOW_MAP = { name: 'shadowMap', side: 1024 };

/** Half the side of the cube around the origin in which things cast shadows. */
const SHADOW_REACH = 1.5;

/** The light is above and to the left, unless `lightDirection` says otherwise. */
export function studioValues({ width, height }: Size, lightDirection: readonly number[] = [-0.48, 0.6, 0.64]): Values {
  const side = Math.min(width, height);
  const depthScale = FAR / (FAR - NEAR);
  return {
    // prettier-ignore
    viewProjection: [
      (FOCAL_LENGTH * side) / width, 0, 0, 0,
      0, (FOCAL_LENGTH * side) / height, 0, 0,
      0, 0, -depthScale, -1,
      0, 0, (DISTANCE - NEAR) * depthScale, DISTANCE,
    ],
    cameraPosition: [0, 0, DISTANCE],
    viewport: [width, height],
    lightDirection,
    lightColor: [2.8, 2.7, 2.5],
    ambientColor: [0.12, 0.13, 0.16],
    shadowMatrix: viewFromLight(lightDirection),
    shadowTexel: 1 / SHADOW_MAP.side,
    shadowNormalOffset: (3 * SHADOW_REACH) / SHADOW_MAP.side,
    time: 0,
    environmentMaxLevel: 0,
    fogColor: 0,
    fogDensity: 0,
    fogStart: 0,
    pointLightCount: 0,
    pointLights: [],
    model: IDENTITY,
    normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    morphCount: 0,
    morphs: [],
    colors: [],
    joints: [IDENTITY],
    transforms: [IDENTITY],
  };
}

function viewFromLight([x = 0, y = 0, z = 0]: readonly number[]): number[] {
  const level = Math.hypot(x, z);
  const [rightX, rightZ] = level > 1e-6 ? [z / level, -x / level] : [1, 0];
  const [right, up] = [
    [rightX, 0, rightZ],
    [y * rightZ, z * rightX - x * rightZ, -y * rightX],
  ];
  const columns = [x, y, z].flatMap((towards, axis) => [right[axis]!, up[axis]!, -towards / 2, 0]);
  return [...columns.map((entry) => entry / SHADOW_REACH), 0, 0, 0.5, 1];
}

/** A block's values: those given, or else the studio's of the same name. An array that is too short ends in zeros. */
export function fillBlock({ members }: StructType, studio: Values, given: object | undefined): object {
  if (given instanceof ArrayBuffer) return given;
  const known = new Map([...Object.entries(studio), ...Object.entries(given ?? {})]);
  const filled = members
    .filter(({ name }) => known.has(name))
    .map(({ name, type }) => [name, padded(type, known.get(name))]);
  // A stray name is kept, so that it is reported.
  return { ...given, ...Object.fromEntries(filled) };
}

function padded(type: Type, value: unknown): unknown {
  if (type.kind !== 'array' || !Array.isArray(value)) return value;
  return Object.assign(
    fromComponents(
      type,
      times(componentCount(type), () => 0),
    ) as unknown[],
    value,
  );
}
