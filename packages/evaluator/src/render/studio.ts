/** The camera and lights under which a material is shown, as values for the members of the default engine's blocks. */

import { componentCount, times, type StructType, type Type } from '@mordant/ir';
import type { Size } from '../pipeline/rasteriser.js';
import { fromComponents } from '../plain-values.js';

export type Values = Readonly<Record<string, unknown>>;

type Vector = readonly number[];

/** A camera that looks at the origin. Angles are in radians, and with both at 0 it stands on +Z. */
export interface Camera {
  readonly yaw: number;
  readonly pitch: number;
  readonly distance: number;
  readonly near: number;
  readonly far: number;
}

export interface StudioOptions {
  readonly camera?: Camera;
  /** Default: above and to the left. It moves with the camera's yaw, so that the side in view is always lit. */
  readonly lightDirection?: Vector | undefined;
  readonly shadowSide?: number;
}

export const SHADOW_MAP = { name: 'shadowMap', side: 1024 };

/** Half the side of the cube around the origin in which things cast shadows. */
const SHADOW_REACH = 1.5;

const FRONT: Camera = { yaw: 0, pitch: 0, distance: 4, near: 1, far: 9 };
const FOCAL_LENGTH = 3.5;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function studioValues(size: Size, options: StudioOptions = {}): Values {
  const { camera = FRONT, shadowSide = SHADOW_MAP.side } = options;
  const [sin, cos] = [Math.sin(camera.yaw), Math.cos(camera.yaw)];
  const yawed = (x: number, y: number, z: number): Vector => [x * cos + z * sin, y, z * cos - x * sin];
  const toCamera = yawed(0, Math.sin(camera.pitch), Math.cos(camera.pitch));
  const lightDirection = options.lightDirection ?? yawed(-0.48, 0.6, 0.64);
  return {
    viewProjection: perspectiveFrom(toCamera, camera, size),
    cameraPosition: toCamera.map((component) => component * camera.distance),
    viewport: [size.width, size.height],
    lightDirection,
    lightColor: [2.8, 2.7, 2.5],
    ambientColor: [0.12, 0.13, 0.16],
    shadowMatrix: orthographicFrom(lightDirection),
    shadowTexel: 1 / shadowSide,
    shadowNormalOffset: (3 * SHADOW_REACH) / shadowSide,
    model: IDENTITY,
    normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    joints: [IDENTITY],
    transforms: [IDENTITY],
  };
}

/** The columns of the rotation into the space of a viewer who looks at the origin from this direction. */
function lookFrom([x = 0, y = 0, z = 0]: Vector): [right: number, up: number, back: number][] {
  const level = Math.hypot(x, z);
  const [rightX, rightZ] = level > 1e-6 ? [z / level, -x / level] : [1, 0];
  return [
    [rightX, y * rightZ, x],
    [0, z * rightX - x * rightZ, y],
    [rightZ, -y * rightX, z],
  ];
}

function perspectiveFrom(direction: Vector, { distance, near, far }: Camera, { width, height }: Size): Vector {
  const zoom = FOCAL_LENGTH * Math.min(width, height);
  const [x, y, z] = [zoom / width, zoom / height, far / (far - near)];
  const columns = lookFrom(direction).flatMap(([right, up, back]) => [right * x, up * y, -back * z, -back]);
  return [...columns, 0, 0, (distance - near) * z, distance];
}

function orthographicFrom(direction: Vector): Vector {
  const columns = lookFrom(direction).flatMap(([right, up, back]) => [right, up, -back / 2, 0]);
  return [...columns.map((entry) => entry / SHADOW_REACH), 0, 0, 0.5, 1];
}

/** The members that are zero in the studio. The evaluator needs them spelt out, since it refuses a block with gaps. */
const ZEROS: Values = {
  time: 0,
  environmentMaxLevel: 0,
  fogColor: 0,
  fogDensity: 0,
  fogStart: 0,
  pointLightCount: 0,
  pointLights: [],
  morphCount: 0,
  morphs: [],
  colors: [],
};

/** A block's values: those given, or else the studio's of the same name. An array that is too short ends in zeros. */
export function fillBlock({ members }: StructType, studio: Values, given: object | undefined): object {
  if (given instanceof ArrayBuffer) return given;
  const known = new Map(Object.entries({ ...ZEROS, ...studio, ...given }));
  const filled = members
    .filter(({ name }) => known.has(name))
    .map(({ name, type }) => [name, padded(type, known.get(name))]);
  // An unknown name is kept, so that it is reported.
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
