/** The camera and lights under which a material is shown, as values for the members of the default engine's blocks. */

import { componentCount, times, type StructType, type Type } from '@mordant/ir';
import type { Size } from '../pipeline/rasteriser.js';
import { fromComponents } from '../plain-values.js';
import { cameraMatrices, type CameraMatrices, type Vector } from './camera.js';

export type Values = Readonly<Record<string, unknown>>;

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
  /** A scene's values, by block. The studio's shadow follows their light, and its `Camera` their camera. */
  readonly uniforms?: Readonly<Record<string, object>> | undefined;
  readonly shadowSide?: number;
}

export const SHADOW_MAP = { name: 'shadowMap', side: 1024 };

/** Half the side of the cube around the origin in which things cast shadows. */
const SHADOW_REACH = 1.5;

const FRONT: Camera = { yaw: 0, pitch: 0, distance: 4, near: 1, far: 9 };
const FOCAL_LENGTH = 3.5;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function studioValues(size: Size, options: StudioOptions = {}): Values & CameraMatrices {
  const { camera = FRONT, shadowSide = SHADOW_MAP.side } = options;
  const [sin, cos] = [Math.sin(camera.yaw), Math.cos(camera.yaw)];
  const yawed = (x: number, y: number, z: number): Vector => [x * cos + z * sin, y, z * cos - x * sin];
  const toCamera = yawed(0, Math.sin(camera.pitch), Math.cos(camera.pitch));
  const members: Values = Object.assign({}, ...Object.values(options.uniforms ?? {}));
  // The light is above and to the left. It moves with the camera's yaw, so that the side in view is always lit.
  const lightDirection = numbersIn(members['lightDirection'], 3) ?? yawed(-0.48, 0.6, 0.64);
  const viewProjection = perspectiveFrom(toCamera, camera, size);
  const cameraPosition = toCamera.map((component) => component * camera.distance);
  return {
    viewProjection,
    cameraPosition,
    ...cameraMatrices(
      numbersIn(members['viewProjection'], 16) ?? viewProjection,
      numbersIn(members['cameraPosition'], 3) ?? cameraPosition,
      numbersIn(members['viewMatrix'], 16),
    ),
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

/** A value of another form is reported by the block that it is for. */
function numbersIn(value: unknown, count: number): Vector | undefined {
  const numbers = Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<number>) : [];
  return numbers.length === count ? numbers : undefined;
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
