/** A dark room with a window and two strip lights, whose sharp edges show how glossy a surface is. */

import { abs, cross, dot, f32, max, mix, normalize, smoothstep, vec2, vec3, type F32, type Vec3 } from 'mordant';
import { bakeImageLighting, type ImageLighting } from 'mordant/materials';
import { inside } from './paint.js';

/** A rectangle of light towards a direction. `bars` is the width of a cross of glazing bars. */
function panel(direction: Vec3, towards: Vec3, width: number, height: number, bars = -1): F32 {
  const ahead = normalize(towards);
  const right = normalize(cross(vec3(0, 1, 0), ahead));
  const flat = vec2(dot(direction, right), dot(direction, cross(ahead, right))) / max(dot(direction, ahead), 1e-3);
  const { x, y } = abs(vec2(flat));
  const isOpen = inside(f32(max(x - width, y - height)), 0.03) * inside(f32(max(bars - x, bars - y)), 0.02);
  return f32(isOpen * (1 + (vec2(flat).y / height) * 0.45));
}

interface Lights {
  /** Half the window's width. Its light is the same at any size. */
  readonly window: number;
  /** The strength of the strip lights. */
  readonly strips: number;
}

function room(direction: Vec3, { window: size, strips }: Lights): Vec3 {
  const walls = mix(vec3(0.22, 0.19, 0.17), vec3(0.3, 0.34, 0.42), smoothstep(-0.05, 0.05, direction.y));
  const window =
    panel(direction, vec3(-0.55, 0.5, 0.67), size, size * 0.9, size * 0.055) * (vec3(1.95, 1.9, 1.8) / size ** 2);
  const overhead = panel(direction, vec3(0.1, 1, -0.25), 1.1, 0.17) * 9;
  const strip = panel(direction, vec3(0.95, 0.15, 0.1), 0.09, 0.6) * vec3(6, 7.5, 10);
  return vec3(walls + window + (overhead + strip) * strips);
}

export const photoStudio = (lights: Lights): ImageLighting['textures'] =>
  bakeImageLighting((direction) => room(direction, lights), { size: 128, samples: 48 }).textures;
