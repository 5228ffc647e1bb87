/** Kernels with atomics and with storage textures that they read, each with values worked out by hand. */

import * as m from 'mordant';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const clamp = (index, count) => Math.min(Math.max(index, 0), count - 1);
const wordsOf = (numbers) => Array.from(Uint32Array.from(numbers));
const buffer = (name, element, length) => m.storageBuffer(name, { element, length, access: 'read-write' });

const kernelCase = (name, definition, { groups = 1, ...run }, expected, tolerance) => ({
  name,
  run: { shader: m.compute('test', { workgroupSize: [1], ...definition }), workgroups: [groups, 1, 1], ...run },
  expected,
  tolerance,
});

/** Each operation on a cell of its own that holds -6, with what it leaves there for signed and unsigned integers. */
const OPERATIONS = [
  [(cell) => cell.load(), -6],
  [(cell) => cell.add(10), 4],
  [(cell) => cell.sub(3), -9],
  [(cell) => cell.min(5), -6, 5],
  [(cell) => cell.max(5), 5, -6],
  [(cell) => cell.and(15), 10],
  [(cell) => cell.or(5), -1],
  [(cell) => cell.xor(3), -7],
  [(cell) => cell.exchange(8), 8],
  [(cell, held) => cell.compareExchange(held, 9), 9],
  [(cell) => cell.compareExchange(1, 9), -6],
  [(cell, held) => (cell.store(2), held), 2],
];

function eachOperation(scalar, isInWorkgroup) {
  const [type, count] = [m[scalar], OPERATIONS.length];
  const [cells, before] = [buffer('cells', m.atomic(type), count), buffer('before', type, count)];
  function main({ workgroup }) {
    const held = type(scalar === 'i32' ? -6 : 2 ** 32 - 6);
    OPERATIONS.forEach(([operate], index) => {
      const cell = (isInWorkgroup ? workgroup.own : cells).at(index);
      if (isInWorkgroup) cell.set(cells.get(index));
      before.set(index, operate(cell, held));
      if (isInWorkgroup) cells.set(index, cell.get());
    });
  }
  const start = wordsOf(times(count, () => -6));
  return kernelCase(
    `each atomic operation on ${scalar} in ${isInWorkgroup ? 'workgroup memory' : 'a buffer'}`,
    { workgroup: { own: m.arrayOf(m.atomic(type), count) }, main },
    { buffers: { cells: Uint32Array.from(start), before: new Uint32Array(count) } },
    {
      before: start,
      cells: wordsOf(OPERATIONS.map(([, left, unsigned = left]) => (scalar === 'i32' ? left : unsigned))),
    },
  );
}

/** 512 invocations in 8 workgroups meet on each member. The members' signs differ, so one kind is held as the other. */
function contended() {
  const { atomic, i32, u32 } = m;
  const Totals = m.struct('Totals', {
    sum: atomic(u32),
    least: atomic(i32),
    most: atomic(u32),
    bits: atomic(u32),
    winners: atomic(u32),
    lock: atomic(i32),
    groups: atomic(u32),
    retried: atomic(u32),
  });
  const [totals, tickets] = [buffer('totals', Totals, 1), buffer('tickets', atomic(u32), 513)];
  function main({ globalId: { x: id }, localIndex, workgroup }) {
    const field = (name) => totals.at(0).field(name);
    field('sum').add(id);
    field('least').min(i32(100).sub(i32(id)));
    field('most').max(id.shiftLeft(23));
    field('bits').or(u32(1).shiftLeft(id.rem(20)));
    m.when(field('lock').compareExchange(0, -1).eq(0), () => void field('winners').add(1));
    // No two get the same ticket, so each of the first 512 cells is counted once.
    tickets.at(tickets.at(512).add(1)).add(1);
    const seen = m.variable(field('retried').load());
    m.loop(Infinity, (_, { exit }) => {
      const expected = seen.get();
      seen.set(field('retried').compareExchange(expected, expected.add(3)));
      m.when(seen.get().eq(expected), exit);
    });
    workgroup.arrived.add(2);
    m.barrier();
    m.when(localIndex.eq(63), () => void field('groups').add(workgroup.arrived.load()));
  }
  return kernelCase(
    'contended atomics',
    { workgroupSize: [64], workgroup: { arrived: atomic(u32) }, main },
    { groups: 8, buffers: { totals: new Uint32Array(8), tickets: new Uint32Array(513) } },
    {
      totals: wordsOf([(511 * 512) / 2, -411, 511 * 2 ** 23, 2 ** 20 - 1, 1, -1, 1024, 1536]),
      tickets: [...times(512, () => 1), 512],
    },
  );
}

function outOfRange() {
  const [cells, before] = [buffer('cells', m.atomic(m.u32)), buffer('before', m.uvec2, 5)];
  function main({ globalId: { x: id } }) {
    const cell = cells.at(id.mul(id));
    const old = cell.add(cells.count());
    m.barrier();
    before.set(id, m.uvec2(old, cell.load()));
  }
  return kernelCase(
    "an atomic past the host's length is dropped and gives 0, and a load there reads the last",
    { workgroupSize: [5], main },
    { buffers: { cells: Uint32Array.of(10, 20, 30, 40, 50), before: new Uint32Array(10) } },
    { cells: [15, 25, 30, 40, 55], before: [10, 15, 20, 25, 50, 55, 0, 55, 0, 55] },
  );
}

const FORMATS = {
  rgba8unorm: (cell) => cell / 255,
  rgba8snorm: (cell) => (cell - 20) / 127,
  rgba16float: (cell) => cell / 4 - 3,
  rgba32float: (cell) => cell / 8 - 1,
  r32float: (cell) => cell + 0.5,
  r32uint: (cell) => 2 ** 32 - 1 - cell,
  r32sint: (cell) => -(2 ** 31) + cell,
  rgba8uint: (cell) => 255 - cell,
  rgba8sint: (cell) => cell - 128,
  rgba16uint: (cell) => 65_535 - cell,
  rgba16sint: (cell) => cell - 32_768,
  rgba32uint: (cell) => 2 ** 32 - 1 - cell,
  rgba32sint: (cell) => 2 ** 31 - 1 - cell,
};

const DIMENSIONS = ['2d', '2dArray', '3d'];

const addressOf = (dimension, { x, y, z }) =>
  ({ '2d': [m.ivec2(x, y)], '2dArray': [m.ivec2(x, y), z], '3d': [m.ivec3(x, y, z)] })[dimension];

/** Copies each texel from one further along every axis, so the last of each comes from past the edge. */
function copying(formats, dimension) {
  const size = { width: 3, height: 2, layers: dimension === '2d' ? 1 : 2 };
  const count = 6 * size.layers;
  const valueOf = (format, texel, channel) =>
    channel > 0 && format.startsWith('r32') ? Number(channel === 3) : FORMATS[format](4 * texel + channel);
  const texelsOf = (format, sourceOf) =>
    times(count, (texel) => times(4, (channel) => valueOf(format, sourceOf(texel), channel))).flat();
  const further = (texel) => 6 * (size.layers - 1) + 3 + clamp((texel % 3) + 1, 3);
  const declare = (name, format, access) => m[`storageTexture${dimension}`](name + format, { format, access });
  const pairs = formats.map((format) => [declare('from', format, 'read'), declare('to', format, 'write')]);
  function main({ globalId }) {
    const id = m.ivec3(globalId);
    for (const [from, to] of pairs)
      to.store(...addressOf(dimension, id), from.load(...addressOf(dimension, id.add(1))));
  }
  const images = formats.flatMap((format) => [
    [`from${format}`, { ...size, data: texelsOf(format, (texel) => texel) }],
    [`to${format}`, size],
  ]);
  return kernelCase(
    `reads and writes of ${dimension} textures of ${formats.join(' and ')}`,
    { workgroupSize: [3, 2, size.layers], main },
    { images: Object.fromEntries(images) },
    Object.fromEntries(formats.map((format) => [`to${format}`, texelsOf(format, further)])),
    1e-6,
  );
}

function inPlace(format, dimension) {
  const image = m[`storageTexture${dimension}`]('image', { format, access: 'read-write' });
  function main({ globalId }) {
    const at = (x) => addressOf(dimension, m.ivec3(x, 0, 0));
    const own = m.i32(globalId.x);
    image.store(...at(own), image.load(...at(own)).add(10));
    // The channels that the format lacks read as 0, 0 and 1, whatever was stored.
    const again = image.load(...at(own));
    image.store(...at(own), again.add(again.y.add(again.z).add(again.w).mul(100)));
    m.barrier();
    const mirrored = image.load(...at(own.neg().add(3)));
    m.barrier();
    image.store(...at(own), mirrored);
  }
  return kernelCase(
    `a ${dimension} texture of ${format} shows an invocation its own writes, and the others' after a barrier`,
    { workgroupSize: [4], main },
    {
      images: { image: { width: 4, height: 1, layers: 1, data: [1, 2, 3, 4].flatMap((red) => [red, 0, 0, 1]) } },
      profiles: { msl: 'metal-a11' },
    },
    { image: [114, 113, 112, 111].flatMap((red) => [red, 0, 0, 1]) },
  );
}

function saturating() {
  const [bytes, shorts] = [
    m.storageTexture2d('bytes', { format: 'rgba8uint' }),
    m.storageTexture2d('shorts', { format: 'rgba16sint' }),
  ];
  function main({ globalId }) {
    bytes.store(m.ivec2(0), m.uvec4(255, 256, 70_000, 1).add(globalId.x));
    shorts.store(m.ivec2(0), m.ivec4(32_768, -32_769, -1, 1e6).add(m.i32(globalId.x)));
  }
  const size = { width: 1, height: 1, layers: 1 };
  return kernelCase(
    'an integer that its format cannot hold saturates',
    { main },
    { images: { bytes: size, shorts: size } },
    { bytes: [255, 255, 255, 1], shorts: [32_767, -32_768, -1, 32_767] },
  );
}

function gathering() {
  const [image, out] = [m.texture2d('image', { mipmap: 'none' }), buffer('out', m.uvec4, 1)];
  return kernelCase(
    'gather in a kernel, which needs no later profile',
    { main: () => out.set(0, m.uvec4(m.round(image.gather(m.vec2(0.45), { component: 'g' }).mul(255)))) },
    {
      textures: { image: { width: 2, height: 2, levels: [Uint8Array.from(times(16, (cell) => cell))] } },
      buffers: { out: new Uint32Array(4) },
    },
    { out: [9, 13, 5, 1] },
  );
}

const formatPairs = times(7, (pair) => Object.keys(FORMATS).slice(2 * pair, 2 * pair + 2));

export const STORAGE_KERNEL_CASES = [
  ...['u32', 'i32'].flatMap((scalar) => [eachOperation(scalar, false), eachOperation(scalar, true)]),
  contended(),
  outOfRange(),
  ...formatPairs.map((formats, index) => copying(formats, DIMENSIONS[index % 3])),
  ...['r32float', 'r32uint', 'r32sint'].map((format, index) => inPlace(format, DIMENSIONS[index])),
  saturating(),
  gathering(),
];
