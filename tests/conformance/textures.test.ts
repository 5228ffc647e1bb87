/** Every way of reading every kind of texture. Each mip level has its own blue, so a wrong level shows. */

import {
  depthTexture2d,
  depthTexture2dArray,
  depthTextureCube,
  dFdx,
  dFdy,
  i32,
  ivec2,
  ivec3,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { screen } from '../support/shaders.js';

const SIDE = 16;

function levelsOf(layersAt, texelAt, Type, count = 5) {
  return Array.from({ length: count }, (_, level) => {
    const side = SIDE >> level;
    const texels = Array.from({ length: side * side * layersAt(level) }, (_, index) =>
      texelAt((index % side) / side, (Math.floor(index / side) % side) / side, Math.floor(index / side / side), level),
    );
    return Type.from(texels.flat());
  });
}

const colored = (layers, halves = false) => ({
  width: SIDE,
  height: SIDE,
  layers,
  levels: levelsOf(
    (level) => (halves ? Math.max(layers >> level, 1) : layers),
    (u, v, layer, level) => [255 * u, 200 * v, 50 * level, 255 - 30 * layer],
    Uint8Array,
  ),
});

const deep = (layers) => ({
  width: SIDE,
  height: SIDE,
  layers,
  levels: levelsOf(
    () => layers,
    (u, v, layer) => 0xffff * (0.1 + 0.4 * u + 0.2 * v + 0.05 * layer),
    Uint16Array,
    1,
  ),
});

const DATA = {
  flat: colored(1),
  layers: colored(3),
  volume: colored(4, true),
  sky: colored(6),
  shadow: deep(1),
  cascades: deep(3),
  shadowCube: deep(6),
};

const [flat, layers, volume, sky] = [
  texture2d('flat'),
  texture2dArray('layers'),
  texture3d('volume'),
  textureCube('sky'),
];

/** A GPU weighs texels with 8 bits or so, and may estimate a mip level. */
const FILTERED = { tolerance: { error: 1e-5 }, gpuTolerance: { error: 0.01 } };

function reading(name, read, rest = FILTERED) {
  // The odd numbers keep every sample off the boundaries between texels and faces.
  const shader = screen(({ uv, fragCoord }) => {
    const around = uv.mul(vec2(2.3, 1.7)).sub(0.607);
    return vec4(
      read({
        uv,
        around,
        direction: vec3(uv.mul(vec2(5.1, 3.3)).sub(vec2(2.4, 1.5)), 1),
        texel: ivec2(fragCoord.xy),
        layer: i32(fragCoord.x).rem(4),
      }),
    );
  });
  return { name, scene: sceneOf(shader, 8, 8, { textures: DATA }), ...rest };
}

const ON_APPLE = "It leaves a cube's gradients as they are, which Apple's GPUs misread.";

const offset = { offset: [3, -2] };
const blueOf = (level) => ({ ...FILTERED, expected: () => Array(4).fill((50 * level) / 255) });

testOnEveryRig([
  reading('the mip level follows the footprint', ({ uv }) => flat.sample(uv.mul(vec2(1, 2))).b, blueOf(2)),
  reading('a bias adds to it', ({ uv }) => flat.sampleBias(uv, 1.5).b, blueOf(2.5)),
  reading('gradients replace it', ({ uv }) => flat.sampleGrad(uv, vec2(0, 0.5), vec2(0.1, 0)).b, blueOf(3)),
  reading('a level is clamped to those there are', ({ uv }) => flat.sampleLevel(uv, 9).b, blueOf(4)),
  reading('without mipmaps it is 0', ({ uv }) => texture2d('flat', { mipmap: 'none' }).sample(uv.mul(4)).b, blueOf(0)),
  reading('the nearest level', ({ uv }) => texture2d('flat', { mipmap: 'nearest' }).sampleLevel(uv, 1.7).b, blueOf(2)),
  ...['repeat', 'clamp-to-edge', 'mirror-repeat', ['clamp-to-edge', 'repeat']].flatMap((wrap) =>
    ['linear', 'nearest'].map((filter) =>
      reading(`${filter} filtering with ${wrap}`, ({ around }) =>
        texture2d('flat', { wrap, filter }).sampleLevel(around, 1),
      ),
    ),
  ),
  reading('sRGB is decoded before filtering', ({ around }) =>
    texture2d('flat', { colorSpace: 'srgb' }).sampleLevel(around, 2),
  ),
  reading('offsets', ({ uv }) =>
    flat
      .sampleLevel(uv, 0, offset)
      .add(flat.sampleBias(uv, -1, offset))
      .add(flat.sample(uv.mul(0.5), offset))
      .add(flat.sampleGrad(uv, vec2(0), vec2(0), offset))
      .div(4),
  ),
  reading('fetches', ({ texel }) =>
    flat
      .fetch(texel, 1)
      .add(layers.fetch(texel, 2))
      .add(volume.fetch(ivec3(texel, 1), 1)),
  ),
  reading('sizes', () => vec4(flat.size(2).x, layers.size(1).y, volume.size(1).z, sky.size().x), {
    expected: () => [4, 8, 2, 16],
  }),
  reading('layers, clamped at both ends', ({ uv, layer }) => layers.sample(uv, layer.mul(2).sub(1)), {
    ...FILTERED,
    spirvCrossFault: 'It takes a negative layer for the last.',
  }),
  reading('layers with a level, a bias and an offset', ({ uv, layer }) =>
    layers
      .sampleLevel(uv, layer, 1.5)
      .add(layers.sampleBias(uv, 2, -1, offset))
      .div(2),
  ),
  reading('layers with gradients', ({ uv }) => layers.sampleGrad(uv, 1, dFdx(uv), dFdy(uv)), {
    ...FILTERED,
    vkd3dFault: "It demands three components of an array's gradients, where FXC takes two.",
  }),
  reading('a volume', ({ uv }) => volume.sample(vec3(uv, uv.x.mul(0.2).add(0.4)))),
  reading('a volume with a level and an offset', ({ around }) =>
    volume.sampleLevel(vec3(around, around.y), 0, { offset: [1, 2, -1] }),
  ),
  ...[1, -1].flatMap((sign) =>
    ['xyz', 'zxy'].map((axes) =>
      reading(`a cube, towards ${sign} along ${axes}`, ({ direction }) =>
        sky.sampleLevel(direction[axes].mul(sign), 1),
      ),
    ),
  ),
  reading("a cube's own mip level", ({ uv }) => sky.sample(vec3(uv.mul(2).sub(1), 1).mul(3)).b, blueOf(1)),
  ...['xyz', 'zxy', 'xzy'].map((axes) =>
    reading(
      `a cube's gradients, along ${axes}`,
      ({ uv }) =>
        sky.sampleGrad(vec3(uv.sub(0.5), -2)[axes], vec3(0), (axes === 'xzy' ? vec3(0, 1, 0) : vec3(1, 0, 0))[axes]).b,
      { ...blueOf(2), spirvCrossFault: ON_APPLE },
    ),
  ),
  reading(
    "a cube's gradient along the major axis",
    ({ uv }) => sky.sampleGrad(vec3(1, uv.x.mul(1e-9).add(0.5), 0), vec3(1, 0, 0), vec3(0)).b,
    // SwiftShader does not project it, and so takes the next level.
    { ...blueOf(2), gpuTolerance: { error: 0.2 }, spirvCrossFault: ON_APPLE },
  ),
  reading("a cube's gradients of zero", ({ direction }) => sky.sampleGrad(direction, vec3(0), vec3(0)).b, blueOf(0)),
  ...['repeat', ['mirror-repeat', 'repeat'], ['clamp-to-edge', 'mirror-repeat']].map((wrap) =>
    reading(`a comparison with ${wrap}`, ({ around }) =>
      depthTexture2d('shadow', { wrap, filter: 'nearest', compare: 'greater-equal' }).sampleCompare(around, 0.403),
    ),
  ),
  ...['less-equal', 'greater'].map((compare) =>
    reading(`a ${compare} comparison`, ({ uv }) =>
      depthTexture2d('shadow', { compare }).sampleCompare(uv.mul(0.93), 0.403),
    ),
  ),
  reading(
    'a comparison with an offset',
    ({ uv }) => depthTexture2d('shadow').sampleCompare(uv.mul(0.93), 0.403, offset),
    {
      ...FILTERED,
      vkd3dFault: 'It drops the offset of `SampleCmpLevelZero`.',
    },
  ),
  reading('a comparison in layers', ({ uv, layer }) =>
    depthTexture2dArray('cascades').sampleCompare(uv.mul(0.93), layer, 0.453),
  ),
  reading('a comparison in a cube', ({ direction }) =>
    depthTextureCube('shadowCube', { filter: 'nearest' }).sampleCompare(direction, 0.553),
  ),
]);
