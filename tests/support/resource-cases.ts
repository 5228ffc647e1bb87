/** Draws that read storage buffers, or read textures in other ways than by a filter, each with values worked out by hand. */

import * as m from 'mordant';
import { sceneOf } from './conformance.js';
import { drawable, imported, throughTypeScript } from './foreign.js';
import { screen } from './shaders.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const clamp = (index, count) => Math.min(Math.max(index, 0), count - 1);
const repeat = (index, count) => (index + 4 * count) % count;

/** Every channel of every texel differs. `at` gives a texel as a shader sees it. */
function imageOf([width, height, layers, levels = 1], Cells, channels, codeOf, scale, isVolume = false) {
  const sidesAt = (level) =>
    [width >> level, height >> level, isVolume ? layers >> level : layers].map((side) => side || 1);
  const data = times(levels, (level) => {
    const count = sidesAt(level).reduce((product, side) => product * side);
    return Cells.from(times(count * channels, (cell) => codeOf(cell, level)));
  });
  function at(x, y, layer = 0, level = 0) {
    const [across, down] = sidesAt(level);
    const first = channels * ((layer * down + y) * across + x);
    return times(channels, (channel) => Math.fround(data[level][first + channel] / scale));
  }
  return { data: { width, height, layers, levels: data }, at };
}

const colors = (size) => imageOf(size, Uint8Array, 4, (cell, level) => 1 + cell + 50 * level, 255);
const depths = (size) => imageOf(size, Uint16Array, 1, (cell, level) => 1000 * (1 + cell) + 300 * level, 0xffff);
const signed = (size) => imageOf(size, Int32Array, 4, (cell, level) => 1000 * level - 7 * cell, 1);
const unsigned = (size, isVolume) =>
  imageOf(size, Uint32Array, 4, (cell, level) => 70_000 + cell + 1000 * level, 1, isVolume);

const GLES31 = { 'glsl-es': 'gles31' };
const CUBE_ARRAYS = { msl: 'metal-a11', 'glsl-es': 'gles32', wgsl: 'webgpu', spirv: 'vulkan-android-2022' };

/** `color` takes the pixel's column and row. The one texture is called `image`. */
const reading = (name, image, [width, height], color, expected, profiles) => ({
  name,
  scene: {
    ...sceneOf(
      screen(({ fragCoord }) => m.vec4(color(m.i32(fragCoord.x), m.i32(fragCoord.y)))),
      width,
      height,
    ),
    textures: { image: image.data },
    profiles,
  },
  expected,
});

/** For a texture of 4 by 3: a quarter of a texel past the centre of texel (x - 1, y - 1), so that some are outside. */
const uvAt = (x, y) => m.vec2(x, y).sub(0.25).div(m.vec2(4, 3));

/** Lower left, lower right, upper right and upper left, where rows run down. */
const footprint = (x, y, valueAt) => [valueAt(x, y + 1), valueAt(x + 1, y + 1), valueAt(x + 1, y), valueAt(x, y)];

const gathered =
  (image, wrap, channel, [right, down] = [0, 0]) =>
  (x, y, layer = 0) =>
    footprint(x - 1 + right, y - 1 + down, (column, row) => image.at(wrap(column, 4), wrap(row, 3), layer)[channel]);

/** Rows of 5 for each of the layers -1 to 3, of which 0 to 2 exist. */
const inLayers = (color) => (x, y) => color(x, y.rem(5), y.div(5).sub(1));
const byLayers = (expected) => (x, y) => expected(x, y % 5, clamp(Math.floor(y / 5) - 1, 3));

const passes = (values, reference) => values.map((depth) => Number(reference <= depth));

function gathers() {
  const [flat, stack, shadow, cascades] = [
    colors([4, 3, 1, 2]),
    colors([4, 3, 3]),
    depths([4, 3, 1]),
    depths([4, 3, 3]),
  ];
  const [clamped, repeating] = ['clamp-to-edge', 'repeat'].map((wrap) => m.texture2d('image', { wrap }));
  const layered = m.texture2dArray('image', { wrap: 'repeat' });
  const [depth, depthArray] = [m.depthTexture2d('image'), m.depthTexture2dArray('image')];
  const gather = (name, image, size, color, expected) => reading(name, image, size, color, expected, GLES31);
  return [
    ...[...'rgba'].map((component, channel) =>
      gather(
        `gather of ${component}, clamped to the edge`,
        flat,
        [6, 5],
        (x, y) => clamped.gather(uvAt(x, y), { component }),
        gathered(flat, clamp, channel),
      ),
    ),
    gather(
      'gather with an offset, repeating',
      flat,
      [6, 5],
      (x, y) => repeating.gather(uvAt(x, y), { component: 'b', offset: [2, -1] }),
      gathered(flat, repeat, 2, [2, -1]),
    ),
    gather(
      'gather from an array, and past its layers',
      stack,
      [6, 25],
      inLayers((x, y, layer) => layered.gather(uvAt(x, y), layer, { component: 'g' })),
      byLayers(gathered(stack, repeat, 1)),
    ),
    gather('gather of depths', shadow, [6, 5], (x, y) => depth.gather(uvAt(x, y)), gathered(shadow, clamp, 0)),
    gather(
      'gather of comparisons, with an offset',
      shadow,
      [6, 5],
      (x, y) => depth.gatherCompare(uvAt(x, y), 0.1, { offset: [1, 0] }),
      (x, y) => passes(gathered(shadow, clamp, 0, [1, 0])(x, y), 0.1),
    ),
    gather(
      'gather of comparisons from an array',
      cascades,
      [6, 25],
      inLayers((x, y, layer) => depthArray.gatherCompare(uvAt(x, y), layer, 0.28)),
      byLayers((x, y, layer) => passes(gathered(cascades, clamp, 0)(x, y, layer), 0.28)),
    ),
  ];
}

/** Towards the upper right of +X, -X, +Y, -Y, +Z and -Z, `lean` from the middle. */
function towardsFace(face, lean = 0.5) {
  const directions = [
    [1, lean, -lean],
    [-1, lean, lean],
    [lean, 1, -lean],
    [lean, -1, lean],
    [lean, lean, 1],
    [-lean, lean, -1],
  ];
  return m
    .arrayOf(
      m.vec3,
      6,
    )(directions.map((direction) => m.vec3(...direction)))
    .at(face);
}

/** A column is a face. A row is one of the cubes -1 to 2, of which 0 and 1 exist. */
function cubes() {
  const [sky, probes, shadows] = [colors([2, 2, 6]), colors([2, 2, 12, 2]), depths([2, 2, 12])];
  const [array, depth] = [
    m.textureCubeArray('image', { filter: 'nearest', mipmap: 'nearest' }),
    m.depthTextureCubeArray('image'),
  ];
  const ofCubes = (name, image, color, expected) =>
    reading(
      name,
      image,
      [6, 4],
      (face, row) => color(face, row.sub(1)),
      (face, row) => expected(6 * clamp(row - 1, 2) + face),
      CUBE_ARRAYS,
    );
  const steep = m.vec3(4, 4, 4);
  return [
    reading(
      'gather from each face of a cube',
      sky,
      [6, 1],
      (face) => m.textureCube('image').gather(towardsFace(face, 0.2), { component: 'a' }),
      (face) => footprint(0, 0, (x, y) => sky.at(x, y, face)[3]),
      GLES31,
    ),
    ofCubes(
      'each face of each cube of an array',
      probes,
      (face, cube) => array.sampleLevel(towardsFace(face), cube, 0),
      (layer) => probes.at(1, 0, layer),
    ),
    ofCubes(
      'a cube array at a level that gradients choose',
      probes,
      (face, cube) => array.sampleGrad(towardsFace(face), cube, steep, steep.mul(m.vec3(1, -1, 1))),
      (layer) => probes.at(0, 0, layer, 1),
    ),
    ofCubes(
      'gather from a cube array',
      probes,
      (face, cube) => array.gather(towardsFace(face, 0.2), cube, { component: 'g' }),
      (layer) => footprint(0, 0, (x, y) => probes.at(x, y, layer)[1]),
    ),
    ofCubes(
      'the size of a cube array',
      probes,
      () => m.vec4(array.size(1), array.layers(), array.levels()),
      () => [1, 1, 2, 2],
    ),
    ofCubes(
      'comparisons with a cube array',
      shadows,
      (face, cube) => depth.sampleCompare(towardsFace(face), cube, 0.3),
      (layer) => times(4, () => Number(0.3 <= shadows.at(1, 0, layer)[0])),
    ),
    ofCubes(
      'gather of comparisons from a cube array',
      shadows,
      (face, cube) => depth.gatherCompare(towardsFace(face, 0.2), cube, 0.28),
      (layer) =>
        passes(
          footprint(0, 0, (x, y) => shadows.at(x, y, layer)[0]),
          0.28,
        ),
    ),
    ofCubes(
      'raw depths of a cube array',
      shadows,
      (face, cube) => depth.sampleLevel(towardsFace(face), cube, 0),
      (layer) => times(4, () => shadows.at(1, 0, layer)[0]),
    ),
  ];
}

const texelAt = (x, y) => m.ivec2(x, y).sub(1);

function integers() {
  const [ids, stack, volume] = [unsigned([4, 3, 1, 2]), signed([4, 3, 3]), unsigned([4, 3, 3], true)];
  const flat = m.integerTexture2d('image', { type: m.u32 });
  const layered = m.integerTexture2dArray('image', { type: m.i32 });
  const widest = { data: { width: 1, height: 1, levels: [Uint32Array.of(0xffff_ffff, 0x8000_0001, 0x0100_0001, 0)] } };
  const byTexels = (image) => byLayers((x, y, layer) => image.at(clamp(x - 1, 4), clamp(y - 1, 3), layer));
  return [
    reading(
      'unsigned texels, and those past the edges',
      ids,
      [6, 5],
      (x, y) => flat.fetch(texelAt(x, y)),
      (x, y) => ids.at(clamp(x - 1, 4), clamp(y - 1, 3)),
    ),
    reading(
      'levels of integers, and those past the last',
      ids,
      [4, 1],
      (x) => flat.fetch(m.ivec2(1, 0), x.sub(1)),
      (x) => ids.at(1, 0, 0, clamp(x - 1, 2)),
    ),
    reading(
      'all 32 bits of a texel',
      widest,
      [2, 1],
      (x) => flat.fetch(m.ivec2(0)).shiftRight(m.u32(x).mul(16)).bitAnd(0xffff),
      (x) =>
        [
          [0xffff, 1, 1, 0],
          [0xffff, 0x8000, 0x100, 0],
        ][x],
    ),
    reading(
      'signed texels of an array',
      stack,
      [6, 25],
      inLayers((x, y, layer) => layered.fetch(texelAt(x, y), layer)),
      byTexels(stack),
    ),
    reading(
      'unsigned texels of a volume',
      volume,
      [6, 25],
      inLayers((x, y, z) => m.integerTexture3d('image', { type: m.u32 }).fetch(m.ivec3(texelAt(x, y), z))),
      byTexels(volume),
    ),
    reading(
      'gather of signed texels',
      stack,
      [5, 4],
      (x, y) => layered.gather(uvAt(x, y), 2, { component: 'b' }),
      (x, y) => gathered(stack, clamp, 2)(x, y, 2),
      GLES31,
    ),
  ];
}

function rawDepths() {
  const [scene, cascades] = [depths([4, 3, 1]), depths([4, 3, 3])];
  const [flat, layered] = [m.depthTexture2d('image'), m.depthTexture2dArray('image')];
  const nearest = (image) => (x, y, layer) => times(4, () => image.at(clamp(x - 1, 4), clamp(y - 1, 3), layer)[0]);
  const threeWays = (x, y) =>
    m.vec4(
      flat.fetch(texelAt(x, y)),
      flat.sample(uvAt(x, y)),
      flat.sampleLevel(uvAt(x, y), 0),
      flat.fetch(texelAt(x, y), 0),
    );
  const centre = (x, y) => m.vec2(x, y).add(0.5).div(m.vec2(4, 3));
  return [
    reading('raw depths, fetched and sampled', scene, [6, 5], threeWays, nearest(scene)),
    reading(
      'raw depths of an array',
      cascades,
      [6, 25],
      inLayers((x, y, layer) =>
        m.vec4(m.vec2(layered.fetch(texelAt(x, y), layer)), m.vec2(layered.sample(uvAt(x, y), layer))),
      ),
      byLayers(nearest(cascades)),
    ),
    reading(
      'one texture compared and read raw',
      scene,
      [4, 3],
      (x, y) =>
        m.vec4(flat.sampleCompare(centre(x, y), 0.1), flat.fetch(m.ivec2(x, y)), flat.sampleLevel(centre(x, y), 0), 1),
      (x, y) => [Number(0.1 <= scene.at(x, y)[0]), ...scene.at(x, y), ...scene.at(x, y), 1],
      { wgsl: 'webgpu' },
    ),
  ];
}

const levelCounts = () =>
  [1, 2, 4].map((levels) => {
    const image = m.texture2d('image', { mipmap: levels === 1 ? 'none' : 'linear' });
    return reading(
      `a chain of ${levels} levels, of the 4 that fit`,
      colors([8, 2, 1, levels]),
      [1, 1],
      () => m.vec4(image.levels(), image.size(), 0),
      () => [levels, 8, 2, 0],
    );
  });

const bitsOf = (floats) => new Uint32Array(Float32Array.from(floats).buffer);

function buffers() {
  const Light = m.struct('Light', { color: m.vec3, id: m.i32, reach: m.vec2 });
  const lights = m.storageBuffer('lights', { element: Light });
  const lightWords = Uint32Array.from(
    times(3, (index) => [
      ...bitsOf([index, index + 0.25, index + 0.5]),
      -index - 1,
      ...bitsOf([10 + index, 20 + index, 0, 0]),
    ]).flat(),
  );
  const lit = screen(({ fragCoord }) => {
    const { color, id, reach } = lights.get(m.i32(fragCoord.x));
    return m.vec4(color.z, id, reach.y, lights.count());
  });

  const places = m.storageBuffer('places', { element: m.vec2, length: 3 });
  const tints = m.storageBuffer('tints', { element: m.vec4 });
  // Each instance covers the picture from its own column on.
  const instanced = m.program('test', {
    state: { cull: 'none', depth: { compare: 'always', write: false } },
    vertex: ({ vertexIndex, instanceIndex }) => ({
      position: m.vec4(places.get(vertexIndex).add(m.vec2(m.f32(instanceIndex).mul(0.5), 0)), 0, 1),
      varyings: { tint: m.flat(tints.get(instanceIndex).add(m.f32(tints.count()))) },
    }),
    fragment: ({ varyings }) => varyings.tint.add(tints.get(1).mul(100)),
  });
  return [
    {
      name: "structs in a fragment stage, in a buffer of the host's length, and past its end",
      scene: { ...sceneOf(lit, 5), buffers: { lights: lightWords }, profiles: { 'glsl-es': 'gles32' } },
      expected: (x) => [clamp(x, 3) + 0.5, -clamp(x, 3) - 1, 20 + clamp(x, 3), 3],
    },
    {
      name: 'buffers in a vertex stage, one of which both stages read',
      scene: {
        ...sceneOf(instanced, 4, 1, { instanceCount: 4 }),
        buffers: { places: bitsOf([-1, -4, -1, 4, 9, 0]), tints: bitsOf(times(12, (index) => index)) },
        profiles: { 'glsl-es': 'gles32-vertex-storage', wgsl: 'webgpu' },
      },
      expected: (x) => times(4, (channel) => 4 * clamp(x, 3) + channel + 3 + 100 * (4 + channel)),
    },
  ];
}

const fragmentOf = (declarations, body) =>
  imported('a.frag', `#version 450\n${declarations}\nlayout(location = 0) out vec4 color;\nvoid main() { ${body} }`);

/** As Slang writes `SV_VertexID` and `SV_InstanceID`. */
const FROM_ZERO = `#version 460
layout(location = 0) flat out ivec2 ids;
void main() {
  int corner = gl_VertexIndex - gl_BaseVertex;
  ids = ivec2(corner / 3, gl_InstanceIndex - gl_BaseInstance);
  gl_Position = vec4(ivec2(corner & 1, corner >> 1) * 4 - 1, 0.5, 1.0);
}`;

function drawBases(source, profiles) {
  const shader = drawable(
    fragmentOf('layout(location = 0) flat in ivec2 ids;', 'color = vec4(ids, 1, 1);'),
    imported('a.vert', FROM_ZERO),
  );
  return {
    name: `indices less the base vertex and base instance, from ${source}`,
    scene: { ...sceneOf(shader, 2, 2, { bases: [5, 7] }), profiles },
    suitsEveryProfile: true,
    expected: () => [0, 0, 1, 1],
  };
}

/** The first draw writes its depth where it discards too, so the second, which is behind it, shows nowhere. */
function earlyTests(name, statement, first) {
  const tested = (shader, shaderName) => ({
    ...drawable(shader),
    name: shaderName,
    passes: shader.passes.map((pass) => ({
      ...pass,
      state: { ...pass.state, depth: { compare: 'less', write: true } },
    })),
  });
  const early = tested(fragmentOf('layout(early_fragment_tests) in;', `color = vec4(1); ${statement}`), 'early');
  const behind = tested(fragmentOf('', 'color = vec4(0.5); gl_FragDepth = 0.9;'), 'behind');
  return {
    name,
    scene: {
      width: 2,
      height: 1,
      draws: [{ shader: early }, { shader: behind }],
      profiles: first === 0 ? GLES31 : undefined,
    },
    expected: (x) => times(4, () => (x === 0 ? first : 1)),
  };
}

async function throughTheDsl() {
  const ids = unsigned([4, 3, 1, 2]);
  const shader = fragmentOf(
    'layout(binding = 0) uniform usampler2D image; layout(binding = 1) readonly buffer Weights { float weights[]; };',
    'color = vec4(textureGatherOffset(image, vec2(0.3, 0.3), ivec2(1, 1), 2).xy, textureQueryLevels(image), weights[int(gl_FragCoord.x)] + float(weights.length()));',
  );
  const converted = await throughTypeScript(shader);
  const buffer = bitsOf([0.5, 0.25]);
  return {
    name: 'GLSL with a gather, integers, levels and a buffer, written as TypeScript',
    scene: {
      ...sceneOf(converted, 2),
      textures: { image: ids.data },
      buffers: { Weights: buffer, weights: buffer },
      profiles: { 'glsl-es': 'gles32' },
    },
    expected: (x) => [ids.at(1, 2)[2], ids.at(2, 2)[2], 2, [2.5, 2.25][x]],
  };
}

export const RESOURCE_CASES = [
  ...gathers(),
  ...cubes(),
  ...integers(),
  ...rawDepths(),
  ...levelCounts(),
  ...buffers(),
  drawBases('the draw', { spirv: 'vulkan-android-2022' }),
  drawBases('the host', { msl: 'metal-a8' }),
  earlyTests('early tests with nothing that they change', '', 1),
  earlyTests('early tests write depth where a pixel is discarded', 'if (gl_FragCoord.x < 1.0) discard;', 0),
  earlyTests("early tests ignore the stage's own depth", 'gl_FragDepth = 1.0;', 1),
  await throughTheDsl(),
];
