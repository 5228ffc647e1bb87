/** The heroine's head, with a bob of separate locks, which the outline pass draws apart. */

import { faceUv, hairUv, PLAIN_UV } from './heroine-paint.js';
import { boundTo } from './heroine-skeleton.js';
import { ease, ellipsoid, lerp, linear, part, through, tube } from './modelling.js';
import type { Part, Point, Ring } from './modelling.js';

const ON_HEAD = boundTo('head');

/** From the crown to the chin: the height, half the width, and the front and back of each level. */
const profile = through(
  [0.6, 0, -0.03, -0.03],
  [0.53, 0.26, 0.22, -0.29],
  [0.33, 0.45, 0.41, -0.48],
  [0.08, 0.5, 0.46, -0.53],
  [-0.14, 0.485, 0.45, -0.48],
  [-0.32, 0.435, 0.455, -0.35],
  [-0.46, 0.315, 0.44, -0.14],
  [-0.565, 0.145, 0.405, 0.12],
  [-0.615, 0, 0.33, 0.33],
);

function skull(u: number, v: number): Point {
  const [y, width, front, back] = profile(v) as [number, number, number, number];
  const angle = (u - 0.5) * 2 * Math.PI;
  const x = width * Math.sin(angle);
  const nose = Math.cos(angle) > 0 ? 0.03 * Math.exp(-((x / 0.06) ** 2) - ((y + 0.3) / 0.07) ** 2) : 0;
  return [x, y, lerp(back, front, (1 + Math.cos(angle)) / 2) + nose];
}

interface Lock {
  /** In degrees from the middle of the face, and how many more it turns by its tip. */
  readonly around: number;
  readonly drift: number;
  /** The height of its tip. */
  readonly tip: number;
  readonly width: number;
  /** How far it lies above the others. */
  readonly lift?: number;
  /** How far its tip curls in. */
  readonly curl?: number;
}

const [CROWN, EQUATOR, HAIR_RADIUS] = [0.68, 0.08, 0.565];

/** It follows the skull from the crown to its widest level, and falls from there. */
function lock({ around, drift, tip, width, lift = 0, curl = 0.04 }: Lock): Part {
  const quarter = ((CROWN - EQUATOR) * Math.PI) / 2;
  const length = quarter + EQUATOR - tip;
  const path = (v: number): Ring => {
    const angle = (Math.min((v * length) / quarter, 1) * Math.PI) / 2;
    const fall = Math.max(v * length - quarter, 0);
    const reach =
      (HAIR_RADIUS + lift) * Math.sin(angle) + 0.16 * fall * ease(0, 0.4, fall) - curl * Math.max(v, 0) ** 6;
    const turn = ((around + drift * v * v) * Math.PI) / 180;
    const girth = Math.sin(angle) ** 0.8 * (1 - Math.abs(v) ** (tip < -0.3 ? 9 : 5)) || 0;
    const y = EQUATOR + (CROWN - EQUATOR + lift) * Math.cos(angle) - fall;
    return [reach * Math.sin(turn), y, reach * Math.cos(turn) - 0.03, width * girth, 0.04 * girth];
  };
  const shape = tube(path, ([x, y, z]) => [x, Math.max(y, 0), z]);
  return part(shape, 10, 24, ({ u, v }) => ({
    ...ON_HEAD,
    uv: hairUv(0.5 + 0.5 * Math.sin((u - 0.5) * 2 * Math.PI), Math.min((v * length) / 1.9, 1)),
  }));
}

const FRINGE: Lock[] = [
  { around: 2, drift: -5, tip: -0.08, width: 0.13, lift: 0.02 },
  { around: -17, drift: -7, tip: 0.0, width: 0.125 },
  { around: 19, drift: 5, tip: 0.01, width: 0.125 },
  { around: -35, drift: -9, tip: -0.04, width: 0.125, lift: 0.012 },
  { around: 36, drift: 10, tip: -0.05, width: 0.125, lift: 0.012 },
];

const SIDES: Lock[] = [
  { around: 58, drift: -4, tip: -0.6, width: 0.115, lift: 0.015, curl: 0.22 },
  { around: 78, drift: -4, tip: -0.7, width: 0.16, curl: 0.2 },
  { around: 98, drift: 3, tip: -0.66, width: 0.15, lift: 0.025, curl: 0.02 },
  { around: 120, drift: 0, tip: -0.76, width: 0.17, curl: 0.14 },
  { around: 144, drift: 0, tip: -0.74, width: 0.17, lift: 0.015, curl: 0.16 },
  { around: 168, drift: 0, tip: -0.78, width: 0.17, curl: 0.16 },
];

const cowlick = through<Ring>(
  [0, 0.64, 0, 0.02, 0.02],
  [0.02, 0.82, 0.03, 0.035, 0.02],
  [0.14, 0.93, 0.06, 0.035, 0.02],
  [0.28, 0.88, 0.08, 0.02, 0.012],
  [0.32, 0.79, 0.08, 0, 0],
);

export function head(): Part[] {
  const mirrored = SIDES.map((each) => ({ ...each, around: -each.around, drift: -each.drift }));
  const hair = (color: number) => () => ({ ...ON_HEAD, uv: hairUv(0, 0.1), color: linear(color) });
  const clip = (y: number): Part =>
    part(
      tube(
        through<Ring>(
          [0.36, y + 0.04, 0.46, 0],
          [0.38, y + 0.035, 0.46, 0.02],
          [0.5, y, 0.35, 0.02],
          [0.51, y - 0.005, 0.33, 0],
        ),
      ),
      8,
      12,
      () => ({
        ...ON_HEAD,
        uv: PLAIN_UV!,
        color: linear(0xffd85a),
      }),
    );
  return [
    part(skull, 56, 48, ({ position: [x, y] }) => ({ ...ON_HEAD, uv: faceUv(x, y) })),
    part(ellipsoid([0, 0.25, -0.06], [0.52, 0.42, 0.52]), 24, 16, hair(0xe0c0d8)),
    part(ellipsoid([0, -0.27, -0.27], [0.58, 0.46, 0.3]), 24, 16, hair(0xb898c0)),
    part(tube(cowlick), 8, 20, hair(0xffffff)),
    ...[...FRINGE, ...SIDES, ...mirrored].map(lock),
    ...[0.24, 0.17].map(clip),
  ];
}
