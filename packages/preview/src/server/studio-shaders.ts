/** What the preview draws besides the author's shader. */

import {
  depthTexture2d,
  dot,
  exp,
  f32,
  fullscreen,
  length,
  loop,
  min,
  mix,
  param,
  program,
  smoothstep,
  texture2d,
  variable,
  vec2,
  vec3,
  vec4,
} from '@mordant/dsl';
import { linearToSrgb, valueNoise } from '@mordant/materials';

const backdrop = fullscreen('backdrop', {
  fragment({ uv, fragCoord }) {
    const glow = 1 - smoothstep(0, 0.8, length(uv - vec2(0.5, 0.55)));
    // So faint a gradient shows bands unless it is dithered.
    const dither = (valueNoise(fragCoord.xy) - 0.5) / 255;
    return vec4(mix(vec3(0.07, 0.075, 0.09), vec3(0.22, 0.23, 0.27), glow) + dither, 1);
  },
});

const shadowMap = depthTexture2d('shadowMap');
const [TAPS, PENUMBRA] = [5, 0.004];

/** It only darkens the backdrop. */
const floor = program('floor', {
  params: { viewProjection: param.mat4(), shadowMatrix: param.mat4(), height: param.float(-1) },
  attributes: { position: vec2 },
  state: { blend: 'alpha' },
  vertex({ params, attributes: { position } }) {
    const point = vec4(position.x, params.height, position.y, 1);
    return {
      position: params.viewProjection * point,
      varyings: { position, seen: params.shadowMatrix.mul(point).xyz },
    };
  },
  fragment({ varyings: { position, seen } }) {
    // The floor reaches past the far side of the shadow map, where nothing casts a shadow.
    const depth = min(seen.z, 1);
    const lit = variable(f32(0));
    loop(TAPS ** 2, (tap) => {
      const offset = (vec2(f32(tap % TAPS), f32(tap / TAPS)) - 2) * PENUMBRA;
      lit.value += shadowMap.sampleCompare(seen.xy * vec2(0.5, -0.5) + 0.5 + offset, depth);
    });
    const nearness = (spread: number) => exp(dot(position, position) / -spread);
    const cast = (1 - lit.value / TAPS ** 2) * nearness(2.5);
    return vec4(0, 0, 0, mix(nearness(0.5) * 0.5, 1, cast * 0.5));
  },
});

const masks = texture2d('masks');

const mask = program('mask', {
  params: { viewProjection: param.mat4(), channel: param.vec4([1, 0, 0, 0]) },
  attributes: { position: vec3, uv: vec2 },
  state: { cull: 'none' },
  vertex: ({ params, attributes: { position, uv } }) => ({
    position: params.viewProjection * vec4(position, 1),
    varyings: { uv },
  }),
  fragment: ({ params, varyings }) => vec4(vec3(dot(masks.sample(varyings.uv), params.channel)), 1),
});

const sceneColor = texture2d('color', { colorSpace: 'srgb', wrap: 'clamp-to-edge', mipmap: 'none' });
const sceneDepth = depthTexture2d('depth');

/** Shows what a material that reads the scene has behind it, and puts its depth where the material is tested. */
const scenery = fullscreen('scenery', {
  state: { blend: 'alpha', depth: { compare: 'always', write: true } },
  fragment({ uv }) {
    const { rgb, a } = sceneColor.sampleLevel(uv, 0);
    return { colors: [vec4(linearToSrgb({ color: rgb }), a)], depth: sceneDepth.sampleLevel(uv, 0) };
  },
});

export const STUDIO_SHADERS = [backdrop, floor, mask, scenery];
