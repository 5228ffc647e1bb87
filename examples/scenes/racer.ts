/** A toy racing car on a turntable, with its nose towards +X. */

import { abs, f32, floor, ivec2, length, max, min, mix, select, step, vec2, vec3, vec4 } from 'mordant';
import type { F32, Formula, Shader, Vec2, Vec4 } from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { hash } from 'mordant/materials';
import { ease, ellipsoid, joined, lathe, linear, moved, part, through, tube } from './modelling.js';
import type { Part, Point, Ring, Shape } from './modelling.js';
import { inside, paint, paintMasks } from './paint.js';
import { photoStudio } from './photo-studio.js';

/** The body has the textures down to this `v`. Below it is a swatch for each other finish. */
const BODY_END = 0.9;

const FINISHES = {
  rubber: { roughness: 0.65, metallic: 0, lacquer: 0 },
  chrome: { roughness: 0.18, metallic: 1, lacquer: 0 },
  enamel: { roughness: 0.6, metallic: 0, lacquer: 1 },
  felt: { roughness: 1, metallic: 0, lacquer: 0 },
};

type Finish = keyof typeof FINISHES;
const NAMES = Object.keys(FINISHES) as Finish[];
const swatchOf = (finish: Finish): number[] => [(NAMES.indexOf(finish) + 0.5) / NAMES.length, 0.96];

const piece = (shape: Shape, finish: Finish, color: number, columns = 32, rows = 16): Part =>
  part(shape, columns, rows, () => ({ uv: swatchOf(finish), color: linear(color) }));

const GROUND = -0.3;

/** A teardrop, whose rings crowd at the nose and the tail. */
function bodyRing(v: number): Ring {
  const along = (1 - Math.cos(v * Math.PI)) / 2;
  const girth = Math.abs(Math.sin(v * Math.PI)) ** 0.85 * (1.06 - 0.2 * along);
  return [1.02 - 2.04 * along, 0.02 + 0.07 * along, 0, 0.29 * girth, 0.27 * girth];
}

function wheel(x: number, side: number, radius: number): Part[] {
  const onAxle = (shape: Shape): Shape =>
    moved(shape, ([a, b, c]) => [x + a, GROUND + radius - c * side, (0.41 + b) * side]);
  const tyre = lathe((v) => [radius - 0.065 + 0.065 * Math.sin(v * 2 * Math.PI), 0.075 * Math.cos(v * 2 * Math.PI)]);
  return [
    piece(onAxle(tyre), 'rubber', 0x1c1c1e, 48),
    piece(onAxle(ellipsoid([0, 0.015, 0], [radius - 0.08, 0.06, radius - 0.08])), 'enamel', 0xd0c4a8),
    piece(onAxle(ellipsoid([0, 0.06, 0], [0.055, 0.04, 0.055])), 'chrome', 0xe8e8e8),
    piece(onAxle(ellipsoid([0, -0.2, 0], [0.028, 0.3, 0.028])), 'chrome', 0x909090, 12, 8),
  ];
}

const upwards = (): Point => [0, 1, 0];

function exhaust(x: number): Part {
  const path = through<Ring>(
    [x, 0.15, 0.17, 0.024],
    [x - 0.04, 0.15, 0.27, 0.024],
    [x - 0.13, 0.11, 0.315, 0.026],
    [x - 0.2, 0.09, 0.33, 0.029],
  );
  return piece(tube(path, upwards), 'chrome', 0xf0e8e0, 12, 12);
}

function driver(): Part[] {
  const coaming = lathe((v) => [0.155 + 0.03 * Math.sin(v * 2 * Math.PI), 0.03 * Math.cos(v * 2 * Math.PI)]);
  return [
    piece(
      moved(coaming, ([x, y, z]) => [x * 1.25 - 0.2, y + 0.315 - 2 * z * z, z]),
      'rubber',
      0x3a2216,
    ),
    piece(ellipsoid([-0.2, 0.27, 0], [0.2, 0.07, 0.15]), 'felt', 0x100c0c),
    piece(ellipsoid([-0.22, 0.43, 0], [0.135, 0.13, 0.125]), 'enamel', 0x102850, 40, 24),
    piece(ellipsoid([-0.185, 0.435, 0], [0.118, 0.075, 0.117]), 'chrome', 0xe0b060),
  ];
}

const WHEELS = [
  [0.6, 0.21],
  [-0.55, 0.24],
] as const;

/** Its colours are the shade that the car keeps from the light all around. */
function turntable(): Part {
  const top = lathe((v) => [
    1.1 * Math.min(v / 0.9, 1) + 0.01 * ease(0.9, 0.93, v),
    GROUND - Math.max(v - 0.9, 0) * 0.6,
  ]);
  return part(top, 96, 50, ({ position: [x, , z] }) => {
    const contacts = WHEELS.map(
      ([axle]) => 0.25 + 0.75 * ease(0.03, 0.26, Math.hypot((x - axle) * 0.7, Math.abs(z) - 0.41)),
    );
    const light = 0.03 * contacts[0]! * contacts[1]! * (0.25 + 0.75 * ease(0.2, 1.25, Math.hypot(x / 1.1, z / 0.55)));
    return { uv: swatchOf('felt'), color: [light, light * 1.05, light * 1.2, 1] };
  });
}

/** 1 on the stripe along the top and on the roundel on each side, and the number in that roundel. */
function markingsAt(uv: Vec2): { cream: F32; number: F32 } {
  const fromTop = abs(uv.x - 0.5);
  const stripes = max(inside(f32(fromTop - 0.028), 0.002), inside(f32(abs(fromTop - 0.04) - 0.004), 0.002));
  const place = vec2((uv.y - 0.5) * 3.5, (fromTop - 0.215) * 1.7);
  const loops = min(length(place - vec2(0, -0.034)) + 0.004, length(place - vec2(0, 0.03)));
  return {
    cream: max(stripes, inside(f32(length(place) - 0.118), 0.005)),
    number: inside(f32(abs(loops - 0.034) - 0.011), 0.005),
  };
}

/** `onBody` above the swatches, and in each swatch what `valueOf` gives for its finish. */
function withSwatches(uv: Vec2, onBody: Formula<F32>, valueOf: keyof (typeof FINISHES)[Finish]): F32 {
  const inSwatch = NAMES.reduce<F32>(
    (below, name, index) => select(uv.x > index / NAMES.length, FINISHES[name][valueOf], below),
    f32(0),
  );
  return f32(mix(onBody, inSwatch, step(BODY_END + 0.02, uv.y)));
}

function liveryAt(uv: Vec2): Vec4 {
  const { cream, number } = markingsAt(uv);
  const painted = mix(mix(vec3(0.15, 0.002, 0.007), vec3(0.6, 0.53, 0.4), cream), vec3(0.01), number);
  return vec4(mix(painted, 1, step(BODY_END + 0.02, uv.y)), 1);
}

export default function racer(shader: Shader): RenderOptions {
  const body = part(tube(bodyRing, upwards), 64, 64, ({ u, v }) => ({ uv: [u, v * BODY_END] }));
  const wheels = WHEELS.flatMap(([x, radius]) => [1, -1].flatMap((side) => wheel(x, side, radius)));
  const textures = {
    ...photoStudio({ window: 0.42, strips: 2 }),
    ...paintMasks(32, shader, { lacquer: (uv) => withSwatches(uv, 1, 'lacquer') }),
    livery: paint(512, liveryAt),
    orm: paint(256, (uv) => {
      const metallic = 0.85 * (1 - markingsAt(uv).cream);
      return vec4(1, withSwatches(uv, 0.5, 'roughness'), withSwatches(uv, metallic, 'metallic'), 1);
    }),
    flakes: paint(512, (uv) => {
      const tilt = (hash({ cell: ivec2(floor(uv * 512)) }) - 0.5) * 0.1 * step(uv.y, BODY_END);
      return vec4(vec2(tilt + 0.5), 1, 1);
    }),
  };
  return { mesh: joined([body, ...wheels, ...[0.46, 0.36, 0.26].map(exhaust), ...driver(), turntable()]), textures };
}
