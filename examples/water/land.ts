/** A beach that shelves into the sea, and some boulders. */

import { abs, cross, dFdx, dFdy, dot, effect, f32, material, mix, sign, sin, smoothstep, vec2, vec3 } from 'mordant';
import { meshOf, type Shape } from 'mordant/compiler';
import { defaultEngine, fractalNoise, gradientNoise, pbr, safeNormalize } from 'mordant/materials';

const ground = effect('ground', {
  apply({ surface, geometry: { position, normal, color } }) {
    const [stony, height] = [color.r, position.y];
    const place = vec2(position.xz + height * vec2(0.5, -0.9) * stony);
    const [patches, grain] = [fractalNoise(vec2(place * 0.45)), fractalNoise(vec2(place * 4), { octaves: 3 })];

    const weed = smoothstep(0.53, 0.6, patches + 0.25 * (grain - 0.5)) * (1 - smoothstep(-1.6, -1, height));
    const sand = mix(vec3(vec3(0.8, 0.68, 0.5) * (0.85 + 0.3 * grain)), vec3(0.07, 0.12, 0.05), weed);
    const rock = mix(vec3(0.2, 0.16, 0.14), vec3(0.82, 0.68, 0.56), smoothstep(0.3, 0.7, 0.5 * (patches + grain)));
    const crack = 1 - smoothstep(0, 0.012, abs(fractalNoise(vec2(place * 0.8 + 9), { octaves: 3 }) - 0.5));
    // Both are dark as far up as the waves have wetted them.
    const wet = smoothstep(-0.5, -0.05, height) * (1 - smoothstep(0.2, 0.34, height + 0.3 * (patches - 0.5)));
    surface.albedo = mix(sand, vec3(rock * (1 - 0.3 * crack)), stony) * (1 - wet * (0.3 + 0.3 * stony));
    surface.roughness = 0.9 - 0.45 * wet;

    // Bump mapping by derivatives: Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
    const ridges = sin(dot(place, vec2(11, 13)) + 14 * gradientNoise(vec2(place * 0.8)));
    const bump = mix(f32(0.006 * ridges + 0.05 * grain), f32(0.1 * grain + 0.8 * patches - 0.008 * crack), stony);
    const [across, down] = [cross(dFdy(position), normal), cross(normal, dFdx(position))];
    const area = dot(dFdx(position), across);
    surface.normal = safeNormalize(vec3(normal * abs(area) - (across * dFdx(bump) + down * dFdy(bump)) * sign(area)));
  },
});

export const land = material('land', {
  engine: defaultEngine({ shadows: true, output: 'linear' }),
  base: pbr({ castsShadow: true }),
  effects: [ground],
});

function heightAt(x: number, z: number): number {
  const inland = 0.62 * x + 0.78 * z - 4.9 + 0.9 * Math.sin(0.36 * x - 0.25 * z + 2.9) + 0.2 * Math.sin(1.1 * x + 1);
  const out = Math.max(-inland, 0);
  return 0.14 * inland - 0.0003 * out ** 3 + 0.04 * Math.sin(0.9 * z + 2 * Math.sin(0.6 * x)) * Math.min(out, 3);
}

// Each is where it stands, its radius, and the height of its centre.
// prettier-ignore
const BOULDERS = [
  [4.4, -2.6, 1.5, -0.1], [6.6, -1.9, 1.15, 0], [2.8, -1.3, 0.7, -0.3], [5.4, -0.3, 0.5, -0.1], [7.4, -5, 1.3, -0.5],
  [-3.7, 1.5, 0.85, -0.2], [-2.3, 2.4, 0.4, -0.75], [-5.3, 2.3, 0.5, -1], [-0.4, -1.2, 0.6, -1.25],
  [5.1, 3.7, 0.3, 0.25], [5.55, 3.4, 0.16, 0.25],
] as const;

/** A ball, cut by planes at random and then rounded off. */
function boulder([x, z, radius, y]: (typeof BOULDERS)[number], seed: number): Shape {
  const random = (index: number): number => (Math.sin(index * 12.9898 + seed * 78.233) * 43_758.5453) % 1;
  const planes = Array.from({ length: 20 }, (_, plane) => {
    const facing = [0, 1, 2].map((axis) => random(4 * plane + axis + 1));
    return facing.map((part) => (part / Math.hypot(...facing)) * (1.45 + 0.3 * random(4 * plane + 4)));
  });
  return (u, v) => {
    const [around, girth] = [2 * Math.PI * u, Math.sin(Math.PI * v)];
    const out = [girth * Math.sin(around), Math.cos(Math.PI * v), girth * Math.cos(around)] as const;
    const cuts = planes.map(([a, b, c]) => Math.max(a! * out[0] + b! * out[1] + c! * out[2], 0) ** 40);
    const reach = (1.4 * radius) / cuts.reduce((sum, cut) => sum + cut, 1) ** (1 / 40);
    return [x + reach * out[0], y + 0.8 * reach * out[1], z + reach * out[2]];
  };
}

/** `placeOf` lays the ground's grid out. The red of a vertex's colour is 1 on stone. */
export function landMesh(placeOf: (u: number, v: number) => [number, number]): ReturnType<typeof meshOf> {
  const bed = meshOf(
    (u, v) => {
      const [x, z] = placeOf(2 * u - 0.5, v);
      return [x, Math.max(heightAt(x, z), -7), z];
    },
    120,
    60,
  );
  bed.attributes['color']!.fill(0);
  const parts = [bed, ...BOULDERS.map((stone, seed) => meshOf(boulder(stone, seed), 56, 28))];
  const joined = (name: string): Float32Array =>
    Float32Array.from(parts.flatMap((part) => [...part.attributes[name]!]));
  return {
    vertexCount: parts.reduce((sum, { vertexCount }) => sum + vertexCount, 0),
    attributes: Object.fromEntries(['position', 'normal', 'color'].map((name) => [name, joined(name)])),
  };
}
