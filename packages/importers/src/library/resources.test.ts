/** Imported functions that take each kind of texture and of storage. */

import {
  compute,
  depthTexture2d,
  evaluate,
  f32,
  i32,
  integerTexture2d,
  ivec4,
  storageBuffer,
  storageTexture2d,
  struct,
  texture2d,
  texture2dArray,
  textureCube,
  textureCubeArray,
  u32,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { compile, dispatch } from 'mordant/compiler';
import { glsl, hlsl } from 'mordant/import';
import { describe, expect, test } from 'vitest';
import { faultsIn, run } from '../../../../tests/support/hlsl.js';
import { screen } from '../../../../tests/support/shaders.js';
import { judge } from '../../../../tools/conformance/judges.js';

/** From the red of each texel. Green is ten times that. */
const imageOf = (width, height, reds, layers = 1) => ({
  width,
  height,
  layers,
  data: Float32Array.from(reds.flatMap((red) => [red, 10 * red, 0, 1])),
});

const SQUARE = imageOf(2, 2, [1, 2, 3, 4]);

async function expectValidEverywhere(shader) {
  const profiles = { 'glsl-es': 'gles32', msl: 'metal-a11', wgsl: 'webgpu', spirv: 'vulkan-android-2022' };
  const { report, bundles } = await compile([shader], {
    profiles,
    targets: ['msl', 'glsl-es', 'wgsl', 'spirv', 'hlsl'],
    verify: true,
  });
  expect(report.diagnostics).toEqual([]);
  const files = [bundles.spirv, bundles['glsl-es'], bundles.wgsl].flatMap((bundle) => [...bundle.files]);
  const code = files.filter(([name]) => /\.(?:spv|glsl|wgsl)$/.test(name));
  expect(code.length).toBeGreaterThanOrEqual(3);
  for (const [name, content] of code) expect(await judge(name, content), name).toBe('');
}

describe.each([
  {
    name: 'a gather',
    hlsl: 'Texture2D t; SamplerState s; float4 f(float x) { return t.GatherGreen(s, x); }',
    glsl: 'uniform sampler2D t; vec4 f(float x) { return textureGather(t, vec2(x), 1); }',
    given: { t: [texture2d, SQUARE] },
    expected: [30, 40, 20, 10],
  },
  {
    name: 'a texture of integers',
    hlsl: 'Texture2D<int2> t; float4 f(float x) { return float4(t.Load(int3(1, 2 * x, 0)) / 3, t[int2(2, 0)]); }',
    glsl: 'uniform isampler2D t; vec4 f(float x) { return vec4(texelFetch(t, ivec2(1, 2.0 * x), 0).xy / 3, 0, 0); }',
    given: { t: [integerTexture2d, SQUARE, { type: i32 }] },
    expected: [1, 13, 0, 0],
  },
  {
    name: 'a depth texture, read as it is',
    hlsl: 'Texture2D t; SamplerState s; float4 f(float x) { return t.Sample(s, float2(0.75, x / 2)); }',
    glsl: 'uniform sampler2D t; vec4 f(float x) { return texture(t, vec2(0.75, x / 2.0)); }',
    given: { t: [depthTexture2d, imageOf(2, 1, [0.25, 0.5])] },
    expected: [0.5, 0, 0, 1],
  },
  {
    name: 'an array of cubes',
    hlsl: 'TEXTURECUBE_ARRAY(t); SAMPLER(s); float4 f(float x) { return SAMPLE_TEXTURECUBE_ARRAY_LOD(t, s, float3(0, x, 0), 1, 0); }',
    glsl: 'uniform samplerCubeArray t; vec4 f(float x) { return textureLod(t, vec4(0, x, 0, 1), 0.0); }',
    given: { t: [textureCubeArray, imageOf(1, 1, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], 12)] },
    expected: [8, 80, 0, 1],
  },
  {
    name: 'a 1D texture',
    hlsl: 'sampler1D t; float4 f(float x) { Texture1D u = t; uint w; u.GetDimensions(w); return float4(tex1D(t, x).r, u.Load(int2(0, 0)).r, u[1].r, w); }',
    glsl: 'uniform sampler1D t; vec4 f(float x) { return vec4(texture(t, x).r, texelFetch(t, 0, 0).r, texelFetch(t, 1, 0).r, textureSize(t, 0)); }',
    given: { t: [texture2d, imageOf(2, 1, [1, 4])] },
    expected: [2.5, 1, 4, 2],
  },
  {
    name: 'an array of textures',
    hlsl: 'Texture2D t[2]; SamplerState s[2]; float4 g(Texture2D u[2], int i) { return u[NonUniformResourceIndex(i)].Sample(s[i], 0.5); } float4 f(float x) { return g(t, 2 * x) - t[0][int2(0, 0)]; }',
    glsl: 'uniform sampler2D t[2]; vec4 f(float x) { return texture(t[int(2.0 * x)], vec2(0.5)) - texelFetch(t[0], ivec2(0), 0); }',
    given: { t_0: [texture2d, imageOf(1, 1, [1])], t_1: [texture2d, imageOf(1, 1, [5])] },
    expected: [4, 40, 0, 0],
  },
])('$name', ({ given, expected, ...sources }) => {
  const each = (make) => Object.fromEntries(Object.entries(given).map(([name, parts]) => [name, make(name, ...parts)]));
  test.each(Object.entries({ hlsl, glsl }))('in %s', async (language, { source }) => {
    const f = source(sources[language]).fn('f', { params: { x: f32, ...each((_, kind) => kind) }, returns: vec4 });
    const args = each((name, kind, _, options) => kind(name, options));
    expect(evaluate(f, { x: 0.5, ...args }, { textures: each((_, __, image) => image) })).toEqual(expected);
    await expectValidEverywhere(screen(({ uv }) => f({ x: uv.x, ...args })));
  });
});

test.each([
  [
    hlsl,
    `[[vk::input_attachment_index(0)]] [[vk::binding(4, 0)]] SubpassInput albedo; SubpassInput<int> id;
    float3 rgb(SubpassInput input) { return input.SubpassLoad().rgb; }
    float3 f([[vk::location(0)]] float x) { return x * rgb(albedo) + id.SubpassLoad() / 2; }`,
    [i32, 5],
  ],
  [
    glsl,
    `layout(input_attachment_index = 0, binding = 4) uniform subpassInput albedo; uniform highp isubpassInput id;
    vec3 rgb(subpassInput source) { return subpassLoad(source).rgb; }
    vec3 f(float x) { return x * rgb(albedo) + float(subpassLoad(id).x / 2); }`,
    [ivec4, [5, 0, 0, 0]],
  ],
])("a subpass input is the pixel's colour: %#", ({ source }, text, [type, id]) => {
  const f = source(text).fn('f', { params: { x: f32, albedo: vec4, id: type }, returns: vec3 });
  expect(evaluate(f, { x: 10, albedo: [1, 2, 3, 4], id })).toEqual([12, 22, 32]);
});

const Light = struct('Light', { color: vec3, hits: u32 });

describe.each(
  Object.entries({
    hlsl: `struct Light { float3 color; uint hits; };
      RWStructuredBuffer<Light> lights; RWStructuredBuffer<float4> sums; RWTexture2D<uint> tally;
      float3 Last() { uint count, stride; lights.GetDimensions(count, stride); return lights[count - 1].color; }
      void Hit(uint i) { uint old; InterlockedAdd(lights[0].hits, 2, old); lights[1].color[i] += 10; sums[0][i] = i + 1; tally[int2(i, 0)] += 7; }`,
    glsl: `struct Light { vec3 color; uint hits; };
      layout(std430) buffer Lights { Light lights[]; }; buffer Sums { vec4 sums[]; }; layout(r32ui) uniform uimage2D tally;
      vec3 Last() { return lights[lights.length() - 1].color; }
      void Hit(uint i) { atomicAdd(lights[0].hits, 2u); lights[1].color[i] += 10.0; sums[0][i] = float(i + 1u); imageStore(tally, ivec2(i, 0), imageLoad(tally, ivec2(i, 0)) + 7u); }`,
  }),
)('storage in %s', (language, text) => {
  const library = { hlsl, glsl }[language].source(text);
  const last = library.fn('Last', { params: { lights: storageBuffer }, returns: vec3 });
  const hit = library.fn('Hit', {
    params: { i: u32, lights: storageBuffer, sums: storageBuffer, tally: storageTexture2d },
  });
  const storage = {
    lights: storageBuffer('lights', { element: Light, access: 'read-write' }),
    sums: storageBuffer('sums', { element: vec4, length: 1, access: 'read-write' }),
    tally: storageTexture2d('tally', { format: 'r32uint', access: 'read-write' }),
  };
  const kernelOf = (args) =>
    compute('hits', { workgroupSize: [2], main: ({ localIndex }) => hit({ i: localIndex, ...args }) });

  test('a draw reads a buffer', async () => {
    const storageBuffers = { lights: Float32Array.of(1, 2, 3, 0, 4, 5, 6, 0) };
    expect(evaluate(last, { lights: storage.lights }, { storageBuffers })).toEqual([4, 5, 6]);
    await expectValidEverywhere(screen(() => vec4(last({ lights: storage.lights }), 1)));
  });

  test('a kernel updates parts of elements, and texels', async () => {
    const storageBuffers = { lights: Float32Array.of(1, 2, 3, 0, 4, 5, 6, 0), sums: new Float32Array(4) };
    const tally = { width: 2, height: 1, data: Uint32Array.of(1, 0, 0, 1, 2, 0, 0, 1) };
    dispatch(kernelOf(storage), { workgroups: [1, 1, 1], storageBuffers, storageTextures: { tally } });
    expect(new Uint32Array(storageBuffers.lights.buffer)[3]).toBe(4);
    expect([...storageBuffers.lights.slice(4, 7), ...storageBuffers.sums]).toEqual([14, 15, 6, 1, 2, 0, 0]);
    expect([tally.data[0], tally.data[4]]).toEqual([8, 9]);
    await expectValidEverywhere(kernelOf(storage));
  });

  test.each([
    ["must hold the source's Light", () => kernelOf({ ...storage, lights: storage.sums })],
    ['`lights` cannot be written', () => kernelOf({ ...storage, lights: storageBuffer('lights', { element: Light }) })],
    ['`tally` cannot be read', () => kernelOf({ ...storage, tally: storageTexture2d('tally', { format: 'r32uint' }) })],
    ['Only a kernel', () => screen(() => (hit({ i: 0, ...storage }), vec4(0)))],
  ])('%s', async (message, shaderOf) => {
    const { report } = await compile([shaderOf()]);
    expect(report.diagnostics).toMatchObject([{ message: expect.stringContaining(message) }]);
  });
});

test("HLSL's GetDimensions gives a level's size and the number of levels, and zeros for a level that is not there", () => {
  const f = hlsl
    .source(
      'Texture2D t; float3 f(int level) { float3 size; t.GetDimensions(level, size.x, size.y, size.z); return size; }',
    )
    .fn('f', { params: { level: i32, t: texture2d }, returns: vec3 });
  const textures = { t: { ...imageOf(4, 2, Array(8).fill(0)), mipmaps: [new Float32Array(8), new Float32Array(4)] } };
  const sizes = [0, 1, 2, 3].map((level) => evaluate(f, { level, t: texture2d('t') }, { textures }));
  expect(sizes).toEqual([
    [4, 2, 3],
    [2, 1, 3],
    [1, 1, 3],
    [0, 0, 3],
  ]);
});

test.each([
  ['Texture1D', 'size.x', 'size.x, size.w', texture2d, 1],
  ['Texture1DArray', 'size.x, size.z', 'size.x, size.z, size.w', texture2dArray, 3],
  ['Texture2DArray', 'size.x, size.y, size.z', 'size.x, size.y, size.z, size.w', texture2dArray, 3],
  ['TextureCube', 'size.x, size.y', 'size.x, size.y, size.w', textureCube, 6],
  ['TextureCubeArray', 'size.x, size.y, size.z', 'size.x, size.y, size.z, size.w', textureCubeArray, 18],
])('GetDimensions of a %s, without a level and with one', (type, short, long, kind, layers) => {
  const [height, count] = [type.includes('1D') ? 1 : 2, type.endsWith('Array') ? 3 : 0];
  const image = imageOf(2, height, Array(2 * height * layers).fill(0), layers);
  const textures = { t: { ...image, mipmaps: [new Float32Array(4 * layers)] } };
  const sizes = [short, `1, ${long}`].map((args) => {
    const { fn } = hlsl.source(`${type} t; float4 f() { uint4 size = 0; t.GetDimensions(${args}); return size; }`);
    return evaluate(fn('f', { params: { t: kind }, returns: vec4 }), { t: kind('t') }, { textures });
  });
  expect(sizes).toEqual([
    [2, 2 * (height - 1), count, 0],
    [1, height - 1, count, 2],
  ]);
});

test('HLSL reads one depth texture both ways', () => {
  const f = hlsl
    .source(
      'Texture2D t; SamplerState s; SamplerComparisonState c; float4 f() { return t.GatherCmp(c, 0.5, 0.5) + t.Load(0).r; }',
    )
    .fn('f', { params: { t: depthTexture2d }, returns: vec4 });
  const textures = { t: imageOf(2, 2, [0.25, 0.75, 1, 0]) };
  expect(evaluate(f, { t: depthTexture2d('t') }, { textures })).toEqual([1.25, 0.25, 1.25, 0.25]);
});

test("an assignment to a uniform of HLSL lasts for the call, and does not reach the caller's value", () => {
  const library = hlsl.source(`cbuffer C { float2 gain; }; void Boost() { gain.y *= 2; }
    float f() { Boost(); gain.x += 1; return gain.x + gain.y; }`);
  const f = library.fn('f', { params: { gain: vec2 }, returns: f32 });
  expect(evaluate(() => vec2(f({ gain: vec2(1, 5) }), f({ gain: vec2(1, 5) })))).toEqual([12, 12]);
  const boost = library.fn('Boost', { params: { gain: vec2 } });
  expect(() => evaluate(() => (boost({ gain: 1 }), f32(0)))).toThrow('`Boost` only sets variables of its source');
  expect(faultsIn('const float k; float f() { k = 1; return k; }')).toEqual([expect.stringContaining('read-only')]);
});

test.each([
  ['float g(float x) { gain += x; return gain; } float f() { return g(1) + 10 * g(2) + 100 * gain; }', 886],
  [
    'void g(inout float x) { x *= 2; } float f() { for (int i = 0; i < 3; i++) if (gain < 15) g(gain); return gain; }',
    20,
  ],
  ['static float first = gain; float f() { gain = 1; return first + gain; }', 6],
  ['float g() { return gain++; } float f() { float before = gain; return before + 10 * g() + 100 * gain; }', 655],
])('the functions of one call share an assigned uniform: %s', (text, expected) => {
  expect(run(`float gain; ${text}`, { gain: 5 })).toBe(expected);
});

test.each([
  ['int16_t a = x; a += 32767; return a;', -32768],
  ['uint16_t a = x; return (a - 2) >> 4;', 4095],
  ['int16_t a = 300 * x; return a * a / 7;', 3494],
  ['int16_t a = 300 * x; return a * (300 * x);', 90_000],
  ['uint16_t a = x; return int16_t(-a) < 0 ? -a : 0;', 65_535],
  ['return asuint16(float16_t(1.5 * x)) + asfloat16(uint16_t(0xc000 * x)) * 1.0;', 15_870],
  ['uint16_t a = 65535 * x, b = x; return (a + b ? 1 : 0) + 2 * !(a + b) + 4 * any(a + b) + 8 * (a + b && x);', 2],
  ['uint16_t a = 65535 * x, b = x; if (a + b) return 1; switch (a + b) { case 0: return 2; } return 3;', 2],
  ['uint16_t a = 65535 * x, b = 2; int list[3] = { 4, 5, 6 }; return list[a + b] + 10 * int2(a + b, 0).x;', 15],
  ['int16_t a = 32767 * x; int before = a++; return 2 * before + ++a;', 32_767],
  ['int16_t a = -32768 * x, b = -5 * x; return abs(a) + (b >> 1) + max(a + b, b);', -8],
  ['uint16_t a = x; return ~a / 2 + (a << 15 << 1);', 32_767],
  ['uint16_t a = x, n = 17; return a << n;', 2],
  ['int16_t2 a = 300 * x; return dot(a, a);', -16_608],
  [
    'int16_t a[2] = { 40000 * x, 0 }; uint16_t b = a[0]; return (a[0] < 0) + 2 * (b > 32767) + 4 * sign(a[0] + a[0]);',
    7,
  ],
  ['int16_t a = 32767 * x, b = x; return asint(float(a + b)) == asint(-32768.0);', 1],
  ['int16_t a = 200 * x; return mad(a, a, a) + (int)lerp(0, a * a, 1.0);', -50_872],
])('16-bit integers in HLSL: %s', (body, expected) => {
  expect(run(`int f(int x) { ${body} }`, { x: 1 })).toBe(expected);
});

test('16-bit numbers in a GLSL library', () => {
  const f = glsl
    .source(
      '#extension GL_EXT_shader_explicit_arithmetic_types : require\nint f(int x) { return int(int16_t(x) + 32767s); }',
    )
    .fn('f', { params: { x: i32 }, returns: i32 });
  expect(evaluate(f, { x: 1 })).toBe(-32_768);
});
