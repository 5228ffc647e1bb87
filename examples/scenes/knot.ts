/** A knot of twisted rope, and a painted ball for each matcap. */

import {
  cos,
  dot,
  f32,
  max,
  mix,
  normalize,
  pow,
  reflect,
  saturate,
  smoothstep,
  sqrt,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import type { F32, Shader, Vec3 } from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { ease, joined, part, tube, type Ring } from './modelling.js';
import { paint } from './paint.js';

function trefoil(v: number): Ring {
  const angle = v * 2 * Math.PI;
  const reach = 0.58 + 0.27 * Math.cos(3 * angle);
  return [reach * Math.sin(2 * angle), reach * Math.cos(2 * angle) - 0.06, 0.33 * Math.sin(3 * angle), 0.18];
}

/** 1 on top of a strand, and 0 in the groove between two. */
const strandAt = (u: number, v: number): number => Math.hypot(Math.sin(Math.PI * (4 * u + 20 * v)), 0.25) / 1.03;

const KEY = normalize(vec3(-0.5, 0.65, 0.57));

const glint = (normal: Vec3, towards: Vec3, edge: number, softness: number): F32 =>
  smoothstep(edge, edge + softness, dot(reflect(vec3(0, 0, -1), normal), normalize(towards)));

const rim = (normal: Vec3, power: number): F32 => pow(saturate(1 - normal.z), power);
const lit = (normal: Vec3): F32 => saturate(dot(normal, KEY) * 0.5 + 0.5);

const BALLS: Readonly<Record<string, (normal: Vec3) => Vec3>> = {
  clay: (normal) =>
    vec3(
      mix(vec3(0.06, 0.012, 0.01), vec3(0.72, 0.25, 0.12), pow(lit(normal), 3)) +
        glint(normal, KEY, 0.5, 0.7) * vec3(0.3, 0.22, 0.16) +
        rim(normal, 2) * saturate(normal.x) * vec3(0.2, 0.3, 0.45),
    ),
  // Light that has passed through the stone leaves on the far side.
  jade: (normal) =>
    vec3(
      mix(vec3(0.004, 0.07, 0.035), vec3(0.22, 0.72, 0.3), pow(saturate(0.42 - dot(normal.xy, KEY.xy) * 0.7), 2)) +
        rim(normal, 3) * vec3(0.25, 0.5, 0.4) +
        glint(normal, KEY, 0.3, 0.9) * vec3(0.05, 0.16, 0.11) +
        glint(normal, KEY, 0.94, 0.03) * 0.9,
    ),
  gold(normal) {
    const { y } = reflect(vec3(0, 0, -1), normal);
    const sky = smoothstep(-0.12, 0.02, y) * (1.05 - y * 0.6);
    const ground = smoothstep(0.2, 1, -y) * 0.3 + 0.035;
    const tint = mix(vec3(0.9, 0.42, 0.07), vec3(1, 0.68, 0.22), saturate(sky));
    return vec3(tint * (sky * 0.85 + ground) + glint(normal, KEY, 0.85, 0.12) * vec3(0.9, 0.8, 0.6));
  },
  pearl(normal) {
    const film = cos((normal.z * 1.25 + normal.y * 0.25 + vec3(0.1, 0.43, 0.62)) * 2 * Math.PI);
    const body = mix(vec3(0.12, 0.11, 0.24), vec3(0.72, 0.7, 0.8), pow(lit(normal), 2));
    return vec3(body * (1 + film * 0.36) + rim(normal, 3) * 0.4 + glint(normal, KEY, 0.88, 0.12) * 0.6);
  },
};

export default function knot({ name }: Shader): RenderOptions {
  const smooth = tube(trefoil);
  const rope = (u: number, v: number): [number, number, number] => {
    const [[x, y, z], centre, swell] = [smooth(u, v), trefoil(v), 0.74 + 0.26 * strandAt(u, v)];
    return [
      centre[0] + (x - centre[0]) * swell,
      centre[1] + (y - centre[1]) * swell,
      centre[2] + (z - centre[2]) * swell,
    ];
  };
  // A matcap knows only the normal, so the mesh's colours darken the grooves and the inside of the knot.
  const strands = part(rope, 40, 200, ({ position: [x, y, z], normal, u, v }) => {
    const openness = Math.hypot(x + normal[0] * 0.25, y + 0.06 + normal[1] * 0.25, 1.3 * (z + normal[2] * 0.25));
    const light = (0.45 + 0.55 * ease(0.2, 0.75, strandAt(u, v))) * (0.25 + 0.75 * ease(0.25, 0.85, openness));
    return { color: [light, light, light, 1] };
  });
  const matcap = paint(128, (uv) => {
    const place = vec2((uv * 2 - 1) * vec2(1, -1));
    return vec4(BALLS[name]!(normalize(vec3(place, sqrt(max(f32(1 - dot(place, place)), 0))))), 1);
  });
  return { mesh: joined([strands]), textures: { matcap } };
}
