/** The sea, on a level mesh with a vertex every quarter of a metre or so. */

import {
  abs,
  cos,
  dot,
  effect,
  exp,
  f32,
  material,
  max,
  min,
  mix,
  param,
  pow,
  saturate,
  select,
  smoothstep,
  vec2,
  vec3,
  vec4,
  type Engine,
  type F32,
  type MaterialShader,
  type Vec2,
} from 'mordant';
import { cellNoise, defaultEngine, fractalNoise, gradientNoise, pbr } from 'mordant/materials';
import { waves } from './waves.js';

/** The bright net that ripples focus on the bed: where either of two drifting noises crosses its mean. */
function caustics(place: Vec2, time: F32): F32 {
  const net = (point: Vec2): F32 => pow(saturate(1 - 5 * abs(gradientNoise(point) - 0.5)), 4);
  return f32(net(vec2(place * 2.3 + time * 0.3)) + net(vec2(place.yx * 3.1 - time * 0.2)));
}

const shallows = effect('shallows', {
  params: {
    /** The share of red, green and blue that a metre of water absorbs, as an exponent. */
    absorption: param.vec3([0.62, 0.125, 0.085]),
    /** What deep water scatters back. */
    deep: param.color('#00547c'),
    refraction: param.float(1, { min: 0, max: 4 }),
    caustics: param.float(0.5, { min: 0, max: 2 }),
    /** The depth at which the foam of the shore ends. */
    surf: param.float(0.38, { min: 0.01, max: 2 }),
  },
  fields: { foam: f32 },
  apply({ params, surface, geometry, view, time, viewMatrix, screenUv, viewDepth, sceneColor, sceneDepth }) {
    // Depths count along the camera's axis, and the ray through a pixel is longer than that.
    const stretch = 1 / max(vec4(viewMatrix() * vec4(view, 0)).z, 0.1);
    const pathAt = (uv: Vec2): F32 => f32((sceneDepth(uv) - viewDepth()) * stretch);
    const straight = max(pathAt(screenUv()), 0);

    const tilt = vec4(viewMatrix() * vec4(surface.normal - vec3(0, 1, 0), 0)).xy;
    const reach = (params.refraction * min(straight, 2)) / max(viewDepth(), 0.1);
    const bent = vec2(screenUv() + tilt * vec2(0.35, -0.35) * reach);
    // What stands in front of the water must not show in it.
    const uv = select(pathAt(bent) > 0, bent, screenUv());
    const path = max(pathAt(uv), 0);
    const depth = f32(path * abs(view.y));

    const bed = vec2(geometry.position.xz - view.xz * path + surface.normal.xz * 0.4);
    const focus = 1 + params.caustics * smoothstep(0, 0.6, depth) * (caustics(bed, time()) - 0.5);
    const kept = exp(vec3(-params.absorption * (path + depth)));
    const mirrored = pow(1 - saturate(dot(surface.normal, view)), 5);
    surface.emissive += sceneColor(uv) * focus * kept * (1 - mirrored);
    surface.albedo = params.deep * (1 - kept);

    // The foam thins out again at the very edge, where a hard line would show the pixels of the depth buffer.
    const shore = f32((straight * abs(view.y)) / params.surf);
    const surf = smoothstep(0, 0.04, shore) * saturate(1 - shore) ** 2 * (0.85 + 0.15 * cos(shore * 19 + time() * 2));
    surface.foam = max(surface.foam, surf);
  },
});

/** Thin foam is a lace round bubbles, which closes up as it thickens. */
const foam = effect('foam', {
  params: { color: param.color('#fbfbf4') },
  fields: { foam: f32 },
  apply({ params, surface, geometry }) {
    const place = vec2(geometry.position.xz + surface.normal.xz * 0.08);
    const clumps = fractalNoise(vec2(place * 1.8), { octaves: 5 });
    const bubbles = cellNoise(vec2(place * 5.5 + clumps * 7));
    const lace = 0.65 * bubbles + 1.7 * clumps - 0.57;
    const cover = smoothstep(0.85, 1.3, lace + surface.foam) * saturate(surface.foam * 6);
    surface.albedo = mix(surface.albedo, params.color, cover);
    surface.emissive *= 1 - cover;
    surface.roughness = mix(0.075, 0.9, cover);
  },
});

/** The engine must offer the scene: `threeEngine({ scene: true })` does too. */
export const waterOn = (engine: Engine): MaterialShader =>
  material('water', { engine, base: pbr(), effects: [waves, shallows, foam] });

export default waterOn(defaultEngine({ scene: true, imageLighting: true }));
