/** Lopsided pictures, which any flip of an axis, of depth or of winding would change. */

import { dFdx, dFdy, f32, flat, fullscreen, ivec2, param, program, texture2d, uvec2, vec2, vec3, vec4 } from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';

const [WIDTH, HEIGHT] = [8, 4];
const CLEAR = [0, 0, 0, 0];
const ONE_STEP = { error: 1.01 / 255 };

/** GL treats its canvas and its textures differently, so each case is drawn on both. */
const onBoth = (name, draws, expected) =>
  ['float', 'canvas'].map((format) => ({
    name: `${name}, on a ${format === 'float' ? 'texture' : 'canvas'}`,
    scene: { width: WIDTH, height: HEIGHT, format, draws },
    expected,
    tolerance: format === 'float' ? { error: 1e-5 } : ONE_STEP,
  }));

const onScreen = (fragment, name = 'screen') => ({ shader: fullscreen(name, { fragment }) });

const triangles = (name, positions, fragment, state = {}) => ({
  shader: program(name, {
    attributes: { position: vec4 },
    state,
    vertex: ({ attributes }) => ({ position: attributes.position, varyings: { z: attributes.position.z } }),
    fragment,
  }),
  attributes: { position: positions.flat() },
  vertexCount: positions.length,
});

/** Counter-clockwise, with depth from `z` on its left to `rightZ` on its right. */
const rectangle = ([left, bottom, right, top], z = 0.5, rightZ = z) =>
  [
    [left, bottom, z],
    [right, bottom, rightZ],
    [left, top, z],
    [left, top, z],
    [right, bottom, rightZ],
    [right, top, rightZ],
  ].map((corner) => [...corner, 1]);

const [ALL, LEFT, RIGHT, TOP_LEFT] = [
  [-1, -1, 1, 1],
  [-1, -1, 0, 1],
  [0, -1, 1, 1],
  [-1, 0, 0, 1],
];
const [RED, GREEN] = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
];
const bothWindings = [...rectangle(LEFT), ...rectangle(RIGHT).toReversed()];
const drawn = texture2d('drawn', { filter: 'nearest', mipmap: 'none' });

const instanced = program('instanced', {
  params: { lift: param.float(0.25) },
  attributes: { corner: vec2, tag: ivec2, code: uvec2 },
  vertex: ({ params, attributes, vertexIndex, instanceIndex }) => ({
    position: vec4(attributes.corner.add(vec2(f32(instanceIndex), 0)), 0, 1),
    varyings: {
      tag: attributes.tag.y,
      code: attributes.code.x,
      instance: instanceIndex,
      triangle: vertexIndex.div(6),
      lift: flat(params.lift),
    },
  }),
  fragment: ({ varyings }) => ({
    colors: [
      vec4(varyings.tag, varyings.code.shiftRight(16), varyings.instance, varyings.triangle),
      vec4(varyings.lift),
    ],
  }),
});

testOnEveryRig([
  ...onBoth('uv starts at the top left', [onScreen(({ uv }) => vec4(uv, 0, 1))], (x, y) => [
    (x + 0.5) / WIDTH,
    (y + 0.5) / HEIGHT,
    0,
    1,
  ]),
  ...onBoth(
    'fragCoord starts at the top left',
    [onScreen(({ fragCoord }) => vec4(fragCoord.xy.div(8), fragCoord.zw))],
    (x, y) => [(x + 0.5) / 8, (y + 0.5) / 8, 0, 1],
  ),
  ...onBoth('clip space has Y up', [triangles('corner', rectangle(TOP_LEFT), () => vec4(...RED))], (x, y) =>
    x < 4 && y < 2 ? RED : CLEAR,
  ),
  ...onBoth(
    'derivatives run right and down',
    [onScreen(({ uv, fragCoord }) => vec4(dFdx(uv.x), dFdy(uv.y), dFdy(fragCoord.y), dFdy(uv.x.sub(uv.y)).neg()))],
    () => [1 / WIDTH, 1 / HEIGHT, 1, 1 / HEIGHT],
  ),
  ...onBoth(
    'counter-clockwise faces the front',
    [triangles('facing', bothWindings, ({ frontFacing }) => vec4(frontFacing, 0, 0, 1), { cull: 'none' })],
    (x) => [Number(x < 4), 0, 0, 1],
  ),
  ...onBoth('back faces are culled', [triangles('culled', bothWindings, () => vec4(...RED))], (x) =>
    x < 4 ? RED : CLEAR,
  ),
  ...onBoth(
    'front faces can be culled',
    [triangles('culled', bothWindings, () => vec4(...RED), { cull: 'front' })],
    (x) => (x < 4 ? CLEAR : RED),
  ),
  ...onBoth(
    'depth runs from 0 to 1, and is clipped there',
    [triangles('depth', rectangle(ALL, -0.5, 1.5), ({ fragCoord, varyings }) => vec4(fragCoord.z, varyings.z, 0, 1))],
    (x) => {
      const depth = -0.5 + (x + 0.5) / 4;
      return depth < 0 || depth > 1 ? CLEAR : [depth, depth, 0, 1];
    },
  ),
  ...onBoth(
    'the nearer surface wins',
    [
      triangles('level', rectangle(ALL), () => vec4(...RED)),
      triangles('slope', rectangle(ALL, 0, 1), () => vec4(...GREEN)),
    ],
    (x) => (x < 4 ? GREEN : RED),
  ),
  ...onBoth(
    "a fragment's own depth is tested",
    [
      triangles('own', rectangle(ALL, 0), ({ fragCoord }) => ({
        colors: [vec4(...RED)],
        depth: fragCoord.y.div(HEIGHT),
      })),
      triangles('level', rectangle(ALL), () => vec4(...GREEN)),
    ],
    (_, y) => (y < 2 ? RED : GREEN),
  ),
  ...onBoth(
    'a pass can draw depth alone',
    [
      triangles('hole', rectangle(TOP_LEFT, 0.25), () => ({})),
      triangles('level', rectangle(ALL), () => vec4(...GREEN)),
    ],
    (x, y) => (x < 4 && y < 2 ? CLEAR : GREEN),
  ),
  ...onBoth(
    'varyings are corrected for perspective',
    [
      triangles(
        'receding',
        rectangle(ALL, 0, 1).map((corner) => corner.map((value) => value * (corner[0] > 0 ? 2 : 1))),
        ({ fragCoord, varyings }) => vec4(varyings.z.div(2), fragCoord.w, 0, 1),
      ),
    ],
    (x) => {
      const share = (x + 0.5) / WIDTH;
      return [share / 2 / (1 - share / 2), 1 - share / 2, 0, 1];
    },
  ),
  ...onBoth(
    'a texture that was drawn into is the right way up',
    [
      {
        ...triangles('first', rectangle(TOP_LEFT), ({ fragCoord }) => vec4(1, fragCoord.y.div(5), 0, 1)),
        into: 'drawn',
      },
      onScreen(({ uv, fragCoord }) =>
        vec4(drawn.sample(uv).r, drawn.fetch(ivec2(fragCoord.xy)).r, 0, drawn.sample(uv).g.gt(0.2)),
      ),
    ],
    (x, y) => (x < 4 && y < 2 ? [1, 1, 0, y] : CLEAR),
  ),
  {
    name: 'blending and the colour mask',
    scene: {
      width: 2,
      height: 1,
      format: 'rgba8',
      draws: [
        triangles('under', rectangle(ALL), () => vec4(1, 0, 1, 1)),
        triangles('over', rectangle(LEFT), () => vec4(vec3(0, 1, 0), 0.25), { blend: 'alpha', colorWrite: 'rga' }),
      ],
    },
    expected: [0.75, 0.25, 1, 1, 1, 0, 1, 1],
    tolerance: ONE_STEP,
  },
  {
    name: 'instances, integer attributes, flat varyings and two colour targets',
    scene: sceneOf(instanced, 2, 1, {
      attributes: {
        corner: rectangle(LEFT).flatMap(([x, y]) => [x, y]),
        tag: Array(12).fill(-5),
        code: Array(12).fill(2 ** 32 - 1),
      },
      vertexCount: 6,
      instanceCount: 2,
    }),
    expected: [-5, 65_535, 0, 0, -5, 65_535, 1, 0, ...Array(8).fill(0.25)],
  },
]);
