/** Kernels, each with what plain JavaScript says that it must leave in its storage. */

import * as m from 'mordant';
import { importShaders } from 'mordant/import';
import { meanLuminance, moveSparks } from '../../examples/kernels.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const bitsOf = (floats) => new Uint32Array(Float32Array.from(floats).buffer);
const words = (name, length, access = 'read-write') => m.storageBuffer(name, { element: m.u32, length, access });
const cellsOf = ([width, height, depth]) =>
  times(depth, (z) => times(height, (y) => times(width, (x) => [x, y, z]))).flat(2);

/** A kernel of one row of workgroups, whose result is the buffer `out`. */
function rowCase(name, { groups = 1, params, start = [], ...definition }, expected) {
  const out = words('out', expected.length);
  const shader = m.compute('test', {
    params: { count: m.param.int(3), on: m.param.toggle(true) },
    ...definition,
    main: (inputs) => definition.main({ ...inputs, out }),
  });
  const buffers = { out: Uint32Array.from(expected, (_, index) => start[index] ?? 0) };
  return { name, run: { shader, params, workgroups: [groups, 1, 1], buffers }, expected: { out: expected } };
}

function ids() {
  const [size, groups] = [
    [2, 3, 2],
    [3, 1, 2],
  ];
  const rows = m.storageBuffer('rows', { element: m.uvec4, length: 4 * 72, access: 'read-write' });
  const shader = m.compute('ids', {
    workgroupSize: size,
    main({ globalId: id, localId, localIndex, workgroupId, workgroupCount }) {
      const first = id.z.mul(3).add(id.y).mul(6).add(id.x).mul(4);
      [id, localId, workgroupId, workgroupCount].forEach((value, row) =>
        rows.set(first.add(row), m.uvec4(value, localIndex)),
      );
    },
  });
  const expected = cellsOf([6, 3, 4]).flatMap((id) => {
    const local = id.map((place, axis) => place % size[axis]);
    const index = (local[2] * 3 + local[1]) * 2 + local[0];
    return [id, local, id.map((place, axis) => Math.floor(place / size[axis])), groups].flatMap((row) => [
      ...row,
      index,
    ]);
  });
  return {
    name: 'the built-in inputs',
    run: { shader, workgroups: groups, buffers: { rows: new Uint32Array(16 * 72) } },
    expected: { rows: expected },
  };
}

function imageCase(declare, format, layers) {
  const image = declare('image', { format });
  const isVolume = declare === m.storageTexture3d;
  const shader = m.compute('image', {
    workgroupSize: [4, 4],
    main({ globalId }) {
      // The grid starts one texel before the texture, and runs past its end.
      const at = m.ivec3(globalId).sub(m.ivec3(1, 1, 0));
      const color = m.vec4(
        m.vec3(at).div(5),
        m.f32(isVolume ? image.size().z : layers > 1 ? image.layers() : image.size().x).div(15),
      );
      image.store(...(isVolume ? [at] : layers > 1 ? [at.xy, at.z] : [at.xy]), color);
    },
  });
  const texels = cellsOf([5, 3, layers]).map((at) => [...at.map((place) => place / 5), (layers > 1 ? layers : 5) / 15]);
  return {
    name: `${declare.name} in ${format}`,
    run: {
      shader,
      workgroups: [2, 2, layers + Number(layers > 1)],
      images: { image: { width: 5, height: 3, layers } },
    },
    expected: {
      image: texels.flat().map((value, index) => (format === 'r32float' && index % 4 > 0 ? undefined : value)),
    },
    tolerance: format.includes('32') ? 1e-6 : 1 / 250,
  };
}

function nestedLayout() {
  const Inner = m.struct('Inner', { pair: m.ivec2, last: m.f32 });
  const Item = m.struct('Item', { first: m.u32, turn: m.mat3, inner: m.arrayOf(Inner, 2), direction: m.vec3 });
  const items = m.storageBuffer('items', { element: Item, length: 2 });
  const out = m.storageBuffer('out', { element: m.vec2, length: 4, access: 'read-write' });
  const shader = m.compute('layout', {
    workgroupSize: [2],
    main({ localIndex }) {
      const { turn, inner, direction } = items.get(localIndex);
      out.set(localIndex.mul(2), m.vec2(turn.at(2).y, inner.at(1).last));
      out.set(localIndex.mul(2).add(1), m.vec2(m.intBitsToFloat(inner.at(1).pair.y), direction.z));
    },
  });
  // In words: the matrix's columns are at 4, 8 and 12, the inner structs at 16 and 20, and the direction at 24 of 28.
  const expected = bitsOf([13, 22, 21, 26, 41, 50, 49, 54]);
  const buffers = { items: bitsOf(times(56, (index) => index)), out: new Uint32Array(8) };
  return {
    name: 'std430 of nested structs, arrays and matrices',
    run: { shader, workgroups: [1, 1, 1], buffers },
    expected: { out: [...expected] },
  };
}

function luminance() {
  const codes = Uint8Array.from({ length: 16 * 8 * 4 }, (_, index) => (index * 37 + (index >> 5) * 11) % 256);
  const meanOf = (tile) =>
    cellsOf([8, 8, 1]).reduce(
      (sum, [x, y]) =>
        sum +
        [0.2126, 0.7152, 0.0722].reduce(
          (dot, weight, channel) => dot + weight * codes[4 * (16 * y + 8 * tile + x) + channel],
          0,
        ),
      0,
    ) /
    64 /
    255;
  return {
    name: 'the example that finds mean luminance',
    run: {
      shader: meanLuminance,
      workgroups: [2, 1, 1],
      textures: { frame: { width: 16, height: 8, levels: [codes] } },
      images: { brightness: { width: 2, height: 1, layers: 1 } },
    },
    expected: { brightness: [0, 1].flatMap((tile) => times(4, () => meanOf(tile))) },
    tolerance: 1e-3,
  };
}

function sparks() {
  const before = times(1000, (index) => [index, 2, 3, 4, 1, 8, -2, 77]);
  const after = before.map(([x]) => [x + 0.5, 5, 2, 4.5, 1, 6, -2, 77]);
  const run = {
    shader: moveSparks,
    params: { seconds: 0.5, gravity: 4 },
    workgroups: [16, 1, 1],
    buffers: { sparks: bitsOf(before.flat()) },
  };
  return { name: 'the example that moves sparks', run, expected: { sparks: [...bitsOf(after.flat())] } };
}

const foreign = (file, content, options) => importShaders(file, { content, ...options })[0];

/** Each reverses eight items through workgroup memory, and scales them. An item is a vec3 and an int, after a header of four words. */
export const REVERSERS = {
  'vulkan.comp': `#version 450
    layout(local_size_x_id = 0) in;
    struct Item { vec3 at; int id; };
    layout(set = 0, binding = 2) uniform Settings { float scale; };
    layout(set = 0, binding = 1, std430) buffer Items { uint header; Item items[]; };
    shared Item held[8];
    void wait() { memoryBarrierShared(); barrier(); }
    void main() {
      uint own = gl_LocalInvocationID.x;
      held[own] = items[own];
      held[own].at[own % 3u] *= scale;
      wait();
      items[own] = held[gl_WorkGroupSize.x - 1u - own];
      if (own == 0u) header += 1u;
    }`,
  'es.comp': `#version 310 es
    layout(local_size_x = 8) in;
    struct Item { vec3 at; int id; };
    uniform float scale;
    layout(binding = 3, std140) buffer Items { uint header; Item items[8]; };
    shared Item held[8];
    void main() {
      uint own = gl_LocalInvocationIndex;
      Item item = items[own];
      item.at[own % 3u] *= scale;
      held[7u - own] = item;
      barrier();
      items[own] = held[own];
      if (own == 0u) header++;
    }`,
  'web.wgsl': `struct Item { at: vec3f, id: i32 }
    struct All { header: u32, items: array<Item> }
    struct Settings { scale: f32 }
    @group(0) @binding(0) var<uniform> settings: Settings;
    @group(0) @binding(1) var<storage, read_write> Items: All;
    var<workgroup> held: array<Item, 8>;
    var<workgroup> zero: u32;
    @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) own: u32) {
      held[own] = Items.items[own];
      held[own].at[own % 3u] *= settings.scale;
      workgroupBarrier();
      Items.items[own] = held[7u - own];
      if own == 0u { Items.header += zero + 1u; }
    }`,
};

function reverser([file, content]) {
  const shader = foreign(file, content, file === 'vulkan.comp' ? { constants: { 0: 8 } } : {});
  const itemAt = (index, scale) => [
    ...bitsOf(times(3, (axis) => (index + axis) * (axis === index % 3 ? scale : 1))),
    100 + index,
  ];
  const buffers = { Items: Uint32Array.from([6, 0, 0, 0, ...times(8, (index) => itemAt(index, 1)).flat()]) };
  const blocks = { [file === 'es.comp' ? 'Uniforms' : 'Settings']: new Uint8Array(Float32Array.of(3, 0, 0, 0).buffer) };
  return {
    name: file,
    run: { shader, workgroups: [1, 1, 1], buffers, blocks },
    expected: { Items: [7, 0, 0, 0, ...times(8, (index) => itemAt(7 - index, 3)).flat()] },
  };
}

function foreignImage() {
  const shader = foreign(
    'image.comp',
    `#version 310 es
    layout(local_size_x = 4, local_size_y = 2) in;
    layout(rgba32f, binding = 2) writeonly uniform highp image2D image;
    void main() { imageStore(image, ivec2(gl_GlobalInvocationID), vec4(gl_GlobalInvocationID.xy, imageSize(image))); }`,
  );
  const run = { shader, workgroups: [1, 1, 1], images: { image: { width: 3, height: 2, layers: 1 } } };
  return { name: 'image.comp', run, expected: { image: cellsOf([3, 2, 1]).flatMap(([x, y]) => [x, y, 3, 2]) } };
}

function foreignLayers() {
  const shader = foreign(
    'layers.comp',
    `#version 310 es
    layout(local_size_z = 4) in;
    layout(rgba32f, binding = 0) writeonly uniform highp image2DArray image;
    void main() { int z = int(gl_LocalInvocationIndex); imageStore(image, ivec3(0, 0, z - 1), vec4(imageSize(image), z)); }`,
  );
  const run = { shader, workgroups: [1, 1, 1], images: { image: { width: 1, height: 1, layers: 2 } } };
  return { name: 'layers.comp', run, expected: { image: [1, 1, 2, 1, 1, 1, 2, 2] } };
}

function nestedArrays() {
  const shader = foreign(
    'grid.wgsl',
    `struct Tile { cells: array<array<u32, 2>, 2> }
    var<workgroup> grid: array<array<u32, 2>, 2>;
    var<workgroup> tiles: array<array<Tile, 2>, 1>;
    @group(0) @binding(0) var<storage, read_write> sums: array<array<u32, 2>, 2>;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) own: u32) {
      grid[own][own] = own + 1;
      workgroupBarrier();
      tiles[0][own].cells = grid;
      tiles[0][own].cells[own] = array(10u, 20u);
      workgroupBarrier();
      sums[own] = array(grid[1 - own][0] + grid[1 - own][1], tiles[0][1 - own].cells[1][1]);
    }`,
  );
  const run = { shader, workgroups: [1, 1, 1], buffers: { sums: new Uint32Array(4) } };
  return { name: 'arrays of arrays in workgroup memory', run, expected: { sums: [2, 20, 1, 2] } };
}

/** Invocation 1 writes the first texel, and after the barrier invocation 0 writes over it. */
function overwrittenTexel() {
  const image = m.storageTexture2d('image', { format: 'rgba32float' });
  const shader = m.compute('overwrite', {
    workgroupSize: [2],
    main({ localIndex }) {
      m.when(localIndex.eq(1), () => image.store(m.ivec2(0), m.vec4(1)));
      m.barrier();
      m.when(localIndex.eq(0), () => image.store(m.ivec2(0), m.vec4(2)));
    },
  });
  const run = { shader, workgroups: [1, 1, 1], images: { image: { width: 1, height: 1, layers: 1 } } };
  return { name: 'a barrier orders two stores to one texel', run, expected: { image: [2, 2, 2, 2] } };
}

/** All but the first workgroup leave before the barrier. */
function foreignEarlyReturn() {
  const shader = foreign(
    'first.comp',
    `#version 310 es
    layout(local_size_x = 2) in;
    layout(binding = 0, std430) buffer Out { uint words[4]; };
    shared uint held[2];
    void main() {
      if (gl_WorkGroupID.x > 0u) return;
      held[gl_LocalInvocationIndex] = gl_LocalInvocationIndex + 7u;
      barrier();
      words[gl_GlobalInvocationID.x] = held[1u - gl_LocalInvocationIndex];
    }`,
  );
  const run = { shader, workgroups: [2, 1, 1], buffers: { Out: new Uint32Array(4) } };
  return { name: 'a barrier after a return that the workgroup decides', run, expected: { Out: [8, 7, 0, 0] } };
}

const Pair = m.struct('Pair', { count: m.u32, flags: m.bvec2 });
const Joint = m.struct('Joint', { turns: m.arrayOf(m.mat2, 2), isLoose: m.bool });

export const KERNEL_CASES = [
  ids(),
  nestedLayout(),
  luminance(),
  sparks(),
  ...Object.entries(REVERSERS).map(reverser),
  foreignImage(),
  foreignLayers(),
  nestedArrays(),
  overwrittenTexel(),
  foreignEarlyReturn(),
  rowCase(
    "barriers under a test and a count of the workgroup's id",
    {
      workgroupSize: [4],
      groups: 4,
      workgroup: { ring: m.arrayOf(m.u32, 4) },
      main({ globalId, localIndex, workgroupId, workgroupCount, workgroup: { ring }, out }) {
        ring.at(localIndex).set(localIndex);
        // Each workgroup but the last rotates the ring as many places as its id says.
        m.when(workgroupId.x.add(1).lt(workgroupCount.x), () =>
          m.loop(workgroupId.x, () => {
            m.barrier();
            const neighbour = ring.at(localIndex.add(1).bitAnd(3)).get();
            m.barrier();
            ring.at(localIndex).set(neighbour);
          }),
        );
        out.set(globalId.x, ring.at(localIndex).get());
      },
    },
    [0, 1, 2, 3, 1, 2, 3, 0, 2, 3, 0, 1, 0, 1, 2, 3],
  ),
  ...['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba32float', 'r32float'].map((format) =>
    imageCase(m.storageTexture2d, format, 1),
  ),
  imageCase(m.storageTexture2dArray, 'rgba16float', 2),
  imageCase(m.storageTexture3d, 'rgba32float', 2),
  rowCase(
    'a prefix sum, with two barriers in a loop',
    {
      workgroupSize: [32],
      groups: 2,
      workgroup: { sums: m.arrayOf(m.u32, 32) },
      zeroWorkgroup: false,
      main({ globalId, localIndex, workgroup: { sums }, out }) {
        sums.at(localIndex).set(globalId.x);
        m.loop(m.u32(5), (round) => {
          const step = m.u32(1).shiftLeft(round);
          m.barrier();
          const added = m.select(localIndex.ge(step), sums.at(localIndex.sub(step)).get(), 0);
          m.barrier();
          sums.at(localIndex).set(sums.at(localIndex).get().add(added));
        });
        out.set(globalId.x, sums.at(localIndex).get());
      },
    },
    times(64, (index) => times((index % 32) + 1, (back) => index - back).reduce((a, b) => a + b)),
  ),
  rowCase(
    'workgroup memory starts at zero in every workgroup',
    {
      workgroupSize: [4],
      groups: 3,
      workgroup: { long: m.arrayOf(m.u32, 10), pair: Pair },
      main({ globalId, localIndex, workgroup: { long, pair }, out }) {
        const total = m.variable(
          pair
            .get()
            .count.add(m.u32(pair.field('flags').get().y))
            .add(1),
        );
        m.loop(10, (index) => total.set(total.get().add(long.at(index).get())));
        out.set(globalId.x, total.get());
        m.barrier();
        long.at(localIndex.add(6)).set(50);
        m.when(localIndex.eq(0), () => pair.set(Pair({ count: 9, flags: m.bvec2(true) })));
      },
    },
    times(12, () => 1),
  ),
  rowCase(
    'matrices and bools in workgroup memory, whole and in parts',
    {
      workgroupSize: [2],
      workgroup: { joints: m.arrayOf(Joint, 2), turn: m.mat3x2, seen: m.bvec3 },
      main({ localIndex, workgroup: { joints, turn, seen }, out }) {
        const own = m.f32(localIndex);
        const turns = m.array([m.mat2(1, 2, 3, own), m.mat2(own, 6, 7, 8)]);
        joints.at(localIndex).set(Joint({ turns, isLoose: localIndex.eq(0) }));
        m.when(localIndex.eq(1), () => {
          turn.at(localIndex).set(m.vec2(10, 20));
          seen.set(m.bvec3(false, true, false));
        });
        m.barrier();
        const other = joints.at(localIndex.bitXor(1));
        out.set(localIndex, m.u32(m.determinant(other.get().turns.at(1)).add(50)));
        out.set(localIndex.add(2), m.u32(other.field('isLoose').get()).add(m.u32(seen.get().at(localIndex))));
        out.set(
          localIndex.add(4),
          m.u32(
            turn
              .get()
              .mul(m.vec3(1, 2, 3))
              .at(localIndex),
          ),
        );
      },
    },
    [16, 8, 0, 2, 20, 40],
  ),
  rowCase(
    'a barrier orders two writes to one word',
    {
      workgroupSize: [2],
      main({ localIndex, out }) {
        out.set(localIndex, 1);
        m.barrier();
        out.set(localIndex.bitXor(1), 2);
      },
    },
    [2, 2],
  ),
  rowCase(
    'values pass through a buffer, under tests and exits that parameters decide',
    {
      workgroupSize: [8],
      start: times(8, (index) => index),
      main({ params, localIndex, out }) {
        m.loop(10, (turn, { next, exit }) => {
          m.when(turn.eq(1), next);
          m.uniformIf(params.on, () => {
            const neighbour = out.get(localIndex.add(1).bitAnd(7));
            m.barrier();
            out.set(localIndex, neighbour);
            m.barrier();
          });
          m.when(turn.ge(params.count), exit);
        });
      },
    },
    times(8, (index) => (index + 3) % 8),
  ),
  rowCase(
    'reads keep their place among writes, in a function and in a loop',
    {
      workgroupSize: [1],
      start: [5],
      main({ out }) {
        const bump = m.fn('bump', {
          params: { by: m.u32 },
          returns: m.u32,
          body: ({ by }) => (out.set(0, out.get(0).add(by)), out.get(0)),
        });
        const before = out.get(0);
        bump({ by: 1 });
        out.set(1, bump({ by: 1 }).add(bump({ by: 1 })));
        m.loop(3, () => out.set(0, out.get(0).mul(2)));
        out.set(2, before);
        out.set(3, out.get(0));
      },
    },
    [64, 15, 5, 64],
  ),
  rowCase(
    'writes out of range are dropped, and reads are clamped',
    {
      workgroupSize: [8],
      start: [10, 20, 30, 40],
      main({ localIndex, out }) {
        const index = m.i32(localIndex).sub(2);
        const ends = out.get(index.sub(100)).add(out.get(index.add(100)));
        m.barrier();
        out.set(index, ends.add(localIndex));
      },
    },
    [52, 53, 54, 55],
  ),
];
