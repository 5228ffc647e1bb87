/** What the tests of the runtime's storage and kinds of texture run. */

import * as dsl from 'mordant';

const {
  arrayOf,
  atomic,
  compute,
  f32,
  fullscreen,
  i32,
  ivec2,
  mat2,
  mat3,
  param,
  program,
  storageBuffer,
  struct,
  u32,
} = dsl;
const { storageTexture2d, storageTexture2dArray, storageTexture3d, uniformBlock, vec2, vec3, vec4, when } = dsl;

const recent = { platforms: ['webgpu', 'metal-a11'] };
const writable = (name, element, length?) => storageBuffer(name, { element, length, access: 'read-write' });

/** Each member lies differently in std430 than in std140, or than it would with no padding. */
const Awkward = struct('Awkward', {
  tag: u32,
  at: vec3,
  turn: mat2,
  weights: arrayOf(f32, 3),
  basis: mat3,
  pairs: arrayOf(struct('Pair', { low: i32, range: vec2 }), 2),
  hits: atomic(i32),
});
const awkward = writable('awkward', Awkward, 3);
const picked = writable('picked', f32, 6);

const pick = compute('pick', {
  workgroupSize: [1],
  main() {
    const { tag, at, turn, weights, basis, pairs } = awkward.get(1);
    const values = [
      f32(tag),
      at.z,
      turn.mul(vec2(0, 1)).x,
      weights.at(2),
      basis.mul(vec3(0, 0, 1)).y,
      pairs.at(1).range.y,
    ];
    values.forEach((value, index) => picked.set(index, value));
    awkward.set(2, awkward.get(1));
    awkward.at(2).field('hits').sub(10);
  },
});

/** Several builds of one kernel, which adds to each element. */
function adder(name, element, length, add) {
  const items = writable('items', element, length);
  return compute(name, {
    params: { step: param.float(1) },
    workgroupSize: [4],
    main: ({ params, globalId }) => items.set(globalId.x, add(items.get(globalId.x), params.step)),
  });
}
const plus = (value, step) => value.add(step);

const [from, to] = [storageBuffer('from', { element: f32 }), writable('to', f32)];
const weather = uniformBlock('Weather', { fields: { rain: f32 } });
const rain = compute('rain', {
  workgroupSize: [4],
  main: ({ globalId }) => to.set(globalId.x, from.get(globalId.x).add(weather.rain).add(f32(from.count()).mul(100))),
});

const counts = writable('counts', dsl.DispatchArguments, 2);
const plan = compute('plan', {
  workgroupSize: [1],
  main: () => counts.set(1, dsl.DispatchArguments({ x: 2, y: 1, z: 1 })),
});

/** The columns of the screen whose flags are set are appended to a list, and each is drawn in its colour. */
const flags = storageBuffer('flags', { element: u32, length: 4 });
const [columns, draws] = [writable('columns', u32, 4), writable('draws', dsl.DrawArguments, 1)];
const colors = storageBuffer('colors', { element: vec3 });
const choose = compute('choose', {
  workgroupSize: [4],
  main: ({ globalId: { x } }) =>
    when(flags.get(x).ne(0), () => columns.set(draws.at(0).field('instanceCount').add(1), x)),
});
const stripes = program('stripes', {
  ...recent,
  state: { cull: 'none' },
  vertex({ vertexIndex, instanceIndex }) {
    const bit = (pattern) => f32(u32(pattern).shiftRight(vertexIndex).bitAnd(1));
    const column = columns.get(instanceIndex);
    return {
      position: vec4(f32(column).add(bit(0b110010)).div(2).sub(1), bit(0b101100).mul(2).sub(1), 0, 1),
      varyings: { column },
    };
  },
  fragment: ({ varyings }) => vec4(colors.get(varyings.column), 1),
});
const flat = program('flat', {
  attributes: { position: vec2 },
  vertex: ({ attributes }) => ({ position: vec4(attributes.position, 0, 1) }),
  fragment: () => vec4(weather.rain, 0, 0, 1),
});

function itemShower(name, element, redOf) {
  const items = storageBuffer('items', { element, length: 4 });
  return fullscreen(name, { ...recent, fragment: () => vec4(redOf(items.get(0)).div(255), 0, 0, 1) });
}

const heat = storageTexture2d('heat', { format: 'r32float', access: 'read-write' });
const steps = storageTexture2dArray('steps', { format: 'rgba8sint', access: 'read' });
const glow = storageTexture3d('glow', { format: 'rgba16float' });
const warm = compute('warm', {
  ...recent,
  workgroupSize: [2, 2],
  main({ globalId }) {
    const texel = ivec2(globalId.xy);
    const warmer = heat.load(texel).x.add(f32(steps.load(texel, 1).y));
    heat.store(texel, vec4(warmer));
    glow.store(dsl.ivec3(texel, 1), vec4(warmer, 0.5, 0, 1));
  },
});
const map = dsl.texture2d('map', { colorSpace: 'linear' });
const stamp = compute('stamp', {
  workgroupSize: [1],
  main: () => storageTexture2d('stamp', { format: 'rgba8unorm' }).store(ivec2(0), map.fetch(ivec2(0)).bgra),
});

const exposure = storageBuffer('exposure', { element: f32 });
const exposed = dsl.postChain('exposed', {
  ...recent,
  build: ({ scene }) =>
    dsl.postPass('expose', { inputs: { scene }, fragment: ({ inputs }) => inputs.scene.color.mul(exposure.get(0)) }),
});

export const STORAGE_SHADERS = [
  exposed,
  pick,
  adder('add', f32, 4, plus),
  adder('addTwice', f32, 8, (value, step) => value.add(step.mul(2))),
  adder('addPairs', vec2, 4, plus),
  rain,
  plan,
  choose,
  stripes,
  flat,
  itemShower('showItem', f32, (item) => item),
  itemShower('showPair', vec2, (item) => item.y),
  warm,
  stamp,
  fullscreen('showMap', { fragment: () => map.fetch(ivec2(0)) }),
];

const ids = dsl.integerTexture2d('ids', { type: u32 });
const offsets = dsl.integerTexture2dArray('offsets', { type: i32 });
const depth = dsl.depthTexture2d('depth');
const probes = dsl.textureCubeArray('probes', { colorSpace: 'linear', neutral: [0.2, 0.4, 0.6, 1] });

export const TEXTURE_SHADERS = [
  fullscreen('integers', {
    fragment() {
      const id = ids.fetch(ivec2(0)).x;
      const bytes = vec3(f32(id.bitAnd(255)), f32(id.shiftRight(24)), f32(offsets.fetch(ivec2(0), 1).y.neg()));
      return vec4(bytes.div(255), 1);
    },
  }),
  fullscreen('fetchedDepth', { fragment: () => vec4(depth.fetch(ivec2(1, 0)), 0, 0, 1) }),
  fullscreen('sampledDepth', { fragment: () => vec4(depth.sample(vec2(0.6, 0.1)), 0, 0, 1) }),
  fullscreen('levels', { fragment: () => vec4(f32(map.levels()).div(255), 0, 0, 1) }),
  fullscreen('probes', {
    platforms: ['webgpu', 'gles32', 'metal-a11'],
    fragment: () => probes.sample(vec3(0, 1, 0), 1),
  }),
  flat,
];
