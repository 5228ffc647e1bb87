/** Textures from formulas, computed on the CPU. */

import {
  dFdx,
  dFdy,
  normalize,
  saturate,
  tabulate,
  vec3,
  vec4,
  type F32,
  type Formula,
  type Shader,
  type Table,
  type Vec2,
  type Vec4,
} from 'mordant';

export type Paint<Value> = (uv: Vec2) => Value;

export const paint = (width: number, colorAt: Paint<Vec4>): Table => tabulate({ width }, ({ uv }) => colorAt(uv));

/** `heightAt` is in units of the texture's width. */
export function paintNormals(width: number, heightAt: Paint<Formula<F32>>): Table {
  return paint(width, (uv) => {
    const height = heightAt(uv) * width;
    return vec4(normalize(vec3(-dFdx(height), dFdy(height), 1)) * 0.5 + 0.5, 1);
  });
}

/** Puts each mask into the channel where the material expects it. */
export function paintMasks(
  width: number,
  shader: Shader,
  painters: Readonly<Record<string, Paint<F32>>>,
): Record<string, Table> {
  const masks = shader.kind === 'material' ? shader.masks : [];
  const textureOf = (name: string): Table =>
    paint(width, (uv) => {
      const [r, g, b, a] = ['r', 'g', 'b', 'a'].map((channel) => {
        const mask = masks.find((candidate) => candidate.texture === name && candidate.channel === channel);
        return (mask && painters[mask.name]?.(uv)) ?? 0;
      });
      return vec4(r!, g!, b!, a!);
    });
  return Object.fromEntries([...new Set(masks.map(({ texture }) => texture))].map((name) => [name, textureOf(name)]));
}

/** 1 where `distance` is negative, fading over `softness`. */
export const inside = (distance: Formula<F32>, softness: number): F32 => saturate(distance / -softness + 0.5);
