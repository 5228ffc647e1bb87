/** A skinned anime character in a sailor dress, with a stage for the material whose mask can spare it. */

import { f32, step, type Shader } from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { head } from './heroine-head.js';
import { faceShadowAt, paintAt, PLAIN_UV, SKIN, STAGE_UV } from './heroine-paint.js';
import { boundTo, FLOOR } from './heroine-skeleton.js';
import { ease, ellipsoid, joined, lathe, linear, onSide, part, through, tube } from './modelling.js';
import type { Part, Ring, Shape } from './modelling.js';
import { paint, paintMasks } from './paint.js';

const [WHITE, NAVY, RED] = [0xf8f6ff, 0x3a4a94, 0xf0485a];

type Binding = (y: number) => ReturnType<typeof boundTo>;

const piece = (shape: Shape, color: number, binding: Binding, columns = 14, rows = 14): Part =>
  part(shape, columns, rows, ({ position }) => ({ ...binding(position[1]), uv: PLAIN_UV!, color: linear(color) }));

const rings = (...path: Ring[]): Shape => tube(through(...path));
const onTrunk: Binding = (y) => boundTo('hips', 'chest', ease(-1.7, -1.3, y));

function trunk(): Part[] {
  const neck = rings([0, -0.35, -0.03, 0.12], [0, -0.66, -0.04, 0.11], [0, -0.84, -0.03, 0.18], [0, -1.1, 0.02, 0.215]);
  const blouse = rings(
    [0, -0.76, -0.07, 0.1, 0.08],
    [0, -0.88, -0.05, 0.34, 0.19],
    [0, -1.15, -0.03, 0.34, 0.26],
    [0, -1.45, -0.04, 0.28, 0.22],
    [0, -1.66, -0.04, 0.31, 0.24],
  );
  const flare = lathe(through<[number, number]>([0.26, -1.55], [0.42, -1.85], [0.66, -2.3]), 0.88);
  const skirt: Shape = (u, v) => {
    const [[x, y, z], pleat] = [flare(u, v), 1 + 0.06 * v * Math.sin(u * 28 * Math.PI)];
    return [x * pleat, y, z * pleat - 0.04];
  };
  return [
    piece(neck, 0xe8b4b0, (y) => boundTo('chest', 'head', ease(-0.75, -0.5, y))),
    piece(blouse, WHITE, onTrunk, 24),
    piece(skirt, NAVY, onTrunk, 84, 8),
    piece(ellipsoid([0, -1.13, 0.28], [0.05, 0.05, 0.04]), RED, onTrunk),
  ];
}

function limbs(side: number): Part[] {
  const name = side > 0 ? 'left' : 'right';
  const onArm: Binding = (y) => boundTo(`${name}Arm`, `${name}Forearm`, ease(-1.28, -1.44, y));
  const onLeg: Binding = (y) => boundTo(`${name}Thigh`, `${name}Shin`, ease(-2.68, -2.92, y));
  const pieces: [Shape, number, Binding][] = [
    [
      rings(
        [0.27, -0.85, -0.05, 0],
        [0.36, -0.92, -0.05, 0.125],
        [0.5, -1.09, -0.05, 0.145],
        [0.58, -1.19, -0.05, 0.1],
      ),
      WHITE,
      onArm,
    ],
    [rings([0.55, -1.15, -0.05, 0.115], [0.6, -1.215, -0.05, 0.115], [0.61, -1.225, -0.05, 0.06]), NAVY, onArm],
    [
      rings(
        [0.5, -1.09, -0.05, 0.085],
        [0.72, -1.36, -0.05, 0.075],
        [0.87, -1.54, -0.05, 0.072],
        [1.02, -1.72, -0.05, 0.05],
      ),
      SKIN,
      onArm,
    ],
    [
      rings(
        [0.99, -1.68, -0.05, 0.04, 0.04],
        [1.07, -1.78, -0.05, 0.085, 0.05],
        [1.15, -1.88, -0.05, 0.065, 0.04],
        [1.18, -1.92, -0.05, 0, 0],
      ),
      SKIN,
      onArm,
    ],
    [rings([1.04, -1.74, -0.04, 0.035], [1.15, -1.73, -0.03, 0.03], [1.2, -1.73, -0.03, 0]), SKIN, onArm],
    [rings([0.17, -1.9, -0.05, 0.15], [0.19, -2.3, -0.04, 0.15], [0.19, -2.65, -0.03, 0.115]), SKIN, onLeg],
    [
      rings(
        [0.19, -2.55, -0.03, 0.135],
        [0.19, -2.8, -0.03, 0.11],
        [0.19, -3.05, -0.05, 0.12],
        [0.19, -3.35, -0.05, 0.085],
        [0.19, -3.62, -0.05, 0.07],
      ),
      WHITE,
      onLeg,
    ],
    [ellipsoid([0.19, FLOOR + 0.1, 0.04], [0.11, 0.11, 0.21]), 0x8a4a3c, onLeg],
    // The collar, and one loop and one end of the bow.
    [
      tube(
        through<Ring>(
          [0.16, -0.8, -0.24, 0.1, 0.02],
          [0.22, -0.775, -0.05, 0.125, 0.025],
          [0.18, -0.89, 0.155, 0.105, 0.025],
          [0.02, -1.12, 0.26, 0.02, 0.02],
        ),
        ([x, y, z]) => [x * 0.8, y + 1.2, z + 0.05],
      ),
      NAVY,
      onTrunk,
    ],
    [
      rings(
        [0, -1.13, 0.25, 0.02, 0.02],
        [0.12, -1.12, 0.25, 0.065, 0.03],
        [0.2, -1.11, 0.22, 0.075, 0.03],
        [0.22, -1.11, 0.21, 0, 0],
      ),
      RED,
      onTrunk,
    ],
    [rings([0, -1.13, 0.25, 0.02, 0.02], [0.08, -1.3, 0.23, 0.055, 0.02], [0.11, -1.42, 0.2, 0, 0]), RED, onTrunk],
  ];
  return pieces.map(([shape, color, binding]) => piece(onSide(side, shape), color, binding));
}

/** A wall that curves into the floor, on which her shadow falls. */
function stage(): Part {
  const section = through<[number, number]>(
    [2, -1.15],
    [-1, -1.15],
    [FLOOR + 0.7, -1.1],
    [FLOOR, -0.45],
    [FLOOR, 1],
    [FLOOR, 2.5],
  );
  return part(
    (u, v) => [7.4 * u - 3.2, ...section(v)],
    1,
    30,
    ({ position: [, y] }) => {
      const light = 0.45 + 0.55 * ease(2, FLOOR, y);
      return { ...boundTo('stage'), uv: STAGE_UV!, color: [0.06 * light, 0.085 * light, 0.17 * light, 1] };
    },
  );
}

export default function heroine(shader: Shader): RenderOptions {
  const hasStage = shader.kind === 'material' && shader.masks.some(({ name }) => name === 'figure');
  return {
    mesh: joined([...head(), ...trunk(), ...limbs(1), ...limbs(-1), ...(hasStage ? [stage()] : [])]),
    textures: {
      ...paintMasks(32, shader, { figure: (uv) => f32(1 - step(0.9, uv.x) * step(0.5, uv.y)) }),
      paint: paint(448, paintAt),
      faceShadow: paint(256, faceShadowAt),
    },
  };
}
