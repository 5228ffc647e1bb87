import { isQuery, walkModule } from '@mordant/ir';
import {
  compute,
  depthTexture2d,
  i32,
  storageBuffer,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
  vec4,
} from 'mordant';
import { dispatch } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { TEXTURED } from '../../../../../tests/support/hlsl-cases.js';
import { callerOf, rounded, run } from '../../../../../tests/support/hlsl.js';
import { record, screen, variantOf } from '../../../../../tests/support/shaders.js';
import { INTRINSICS } from './table.js';

/** With x = 0.5, n = -6, a = (1, 2, 2) and b = (0, 3, -4). */
// prettier-ignore
const VALUES = {
  'sin(x)': 0.4794, 'cos(x)': 0.8776, 'tan(x)': 0.5463, 'asin(x)': 0.5236, 'acos(x)': 1.0472, 'atan(x)': 0.4636,
  'sinh(x)': 0.5211, 'cosh(x)': 1.1276, 'tanh(x)': 0.4621, 'atan2(x, -x)': 2.3562,
  'exp(x)': 1.6487, 'exp2(n)': 0.0156, 'log(x * 6)': 1.0986, 'log2(x)': -1, 'log10(x * 2000)': 3,
  'sqrt(x * 6)': 1.7321, 'rsqrt(x * 6)': 0.5774, 'rcp(n)': -0.1667, 'ldexp(x, 3)': 4,
  'pow(x, 2.5)': 0.1768, 'pow(n, 3)': -216, 'pow(x, 8)': 0.0039, 'pow(a, float3(1, 2, 3))': [1, 4, 8],
  'floor(-x)': -1, 'ceil(x)': 1, 'trunc(-x - 1)': -1, 'frac(-x / 2)': 0.75, 'round(a + x)': [2, 2, 2],
  'radians(x * 90)': 0.7854, 'degrees(x)': 28.6479, 'fmod(b, 2.5)': [0, 0.5, -1.5],
  'abs(n) / 4': 1, 'abs(b)': [0, 3, 4], 'abs(3u)': 3, 'sign(b) * 3 / 2': [0, 1, -1], 'sign(n) + sign(7u)': 0,
  'min(n, 1) / 4': -1, 'max(a, b)': [1, 3, 2], 'clamp(b, -1, x)': [0, 0.5, -1], 'clamp(n, -2, 2)': -2,
  'saturate(b + x)': [0.5, 1, 0], 'mad(a, x, 1)': [1.5, 2, 2], 'lerp(a, b, x / 2)': [0.75, 2.25, 0.5],
  'step(a, 1)': [1, 0, 0], 'smoothstep(0, 4, a)': [0.1563, 0.5, 0.5], 'smoothstep(4, 0, a.x)': 0.8438,
  'asint16(half(-x))': -18432, 'asuint16(int16_t(n))': 65530, 'asfloat16(0x3e00)': 1.5, 'NonUniformResourceIndex(n)': -6,
  'isnan(x)': 0, 'isinf(x)': 0, 'isfinite(x)': 1,
  'and(b, a > 1)': [0, 1, 1], 'or(b > 0, a < 2)': [1, 1, 0], 'select(b > 0, a, -1)': [-1, 2, -1],
  'any(b)': 1, 'all(b)': 0, 'all(n)': 1, 'any(float2x2(0, 0, 0, x))': 1, 'all(float2x2(1, 1, 0, x))': 0,
  '(sincos(x, o.x, o.y), o)': [0.4794, 0.8776], 'float2(modf(-x * 5, o.x), o.x)': [-0.5, -2],
  'float2(frexp(x * 24, o.x), o.x)': [0.75, 4], 'float2(frexp(b.x, o.x), o.x)': [0, 0],
  'dot(a, b)': -2, 'dot(a, 1)': 5, 'dot(x, n)': -3, 'dot(int2(n, 1), int2(1, 1)) / 2': -2, 'dot(a, b.xy)': 6,
  'length(a)': 3, 'length(n)': 6, 'distance(a.yz, b.yz - float2(1, 0))': 6, 'distance(x, n)': 6.5,
  'normalize(b)': [0, 0.6, -0.8], 'normalize(-x)': -1, 'cross(a, b)': [-14, 4, 3],
  'reflect(a, float3(0, 1, 0))': [1, -2, 2], 'reflect(x, 1)': -0.5,
  'refract(float2(0.6, -0.8), float2(0, 1), x)': [0.3, -0.9539],
  'faceforward(a, a, a)': [-1, -2, -2], 'faceforward(x, n, 1)': 0.5,
  'lit(x, x, 2)': [1, 0.5, 0.25, 1], 'lit(-x, x, 2)': [1, 0, 0, 1], 'dst(a.xyzx, b.xyzz)': [1, 6, 2, -4],
  'mul(a, b)': -2, 'mul(x, a)': [0.5, 1, 1], 'mul(float2x3(a, b), a)': [9, -2], 'mul(a, float2x3(a, b))': [1, 8, -6],
  'mul(float2x3(a, b), transpose(float2x3(a, b)))[1]': [-2, 25], 'determinant(float2x2(a.xy, b.yz))': -10,
  'abs(float2x2(b, n))[1]': [4, 6],
  'asuint(x) >> 23': 126, 'asint(-x) < 0': 1, 'asfloat(0x40400000)': 3, 'asfloat(asuint(b))': [0, 3, -4],
  'asuint(n) >> 28': 15, 'asint(0xffffffff)': -1,
  'countbits(n)': 30, 'reversebits(n) >> 28': 5, 'firstbithigh(n)': 2, 'firstbithigh(uint2(1, n))': [0, 31],
  'firstbithigh(n + 6)': -1, 'firstbitlow(int2(n, 0))': [1, -1], 'firstbitlow(1u << 31)': 31,
  'f32tof16(a.xy)': [0x3c00, 0x4000], 'f16tof32(0xc000 - n + n)': -2,
};

test.each(Object.entries(VALUES))('%s is %s', (expression, expected) => {
  const source = `float${expected.length ?? ''} f(float x, int n, float3 a, float3 b) { float2 o; return ${expression}; }`;
  expect(rounded(run(source, { x: 0.5, n: -6, a: [1, 2, 2], b: [0, 3, -4] }))).toEqual(expected);
});

test('`clip` discards where any component is negative', () => {
  const source = 'float f(float2 v) { clip(v); clip(float2x2(v, v + 1)); clip(v.x); return 1; }';
  expect([run(source, { v: [0, 1] }), run(source, { v: [1, -0.1] })]).toEqual([1, undefined]);
});

function applied(source, args) {
  const found = [];
  const shader = screen(({ uv }) => vec4(callerOf(source)({ x: uv.x, ...args })));
  walkModule(record(shader), (instruction) => found.push(instruction));
  return found;
}

const DERIVATIVES = {
  fwidth: 'fwidth',
  ddx: 'dFdx',
  ddx_coarse: 'dFdx',
  ddy: 'dFdy',
  ddy_coarse: 'dFdy',
};

test.each(Object.entries(DERIVATIVES))('%s is %s', (name, builtin) => {
  expect(applied(`float f(float x) { return ${name}(x); }`).flatMap((found) => found.builtin ?? [])).toContain(builtin);
});

const TEXTURES = {
  sampler1D: texture2d('row'),
  Texture1DArray: texture2dArray('rows'),
  sampler2D: texture2d('flat'),
  Texture2D: texture2d('flat'),
  UnityTexture2D: texture2d('flat'),
  sampler3D: texture3d('volume'),
  Texture3D: texture3d('volume'),
  samplerCUBE: textureCube('cube'),
  TextureCube: textureCube('cube'),
  Texture2DArray: texture2dArray('layers'),
  'Texture2D<float>': depthTexture2d('shadows'),
};

/** The mode of the read, and its operands. */
const READS = [
  ...[
    ['sampler1D', 'tex1D', '2,0.5', '1,0 3,0', '0.25,0.5'],
    ['sampler2D', 'tex2D', '2,4', '1,1 3,3', '0.25,0.5'],
    ['sampler3D', 'tex3D', '2,4,6', '1,1,1 3,3,3', '0.25,0.5,0.75'],
    ['samplerCUBE', 'texCUBE', '2,4,6', '1,1,1 3,3,3', '0.25,0.5,0.75'],
  ].flatMap(([type, stem, place, gradients, projected]) => [
    [type, `${stem}(t, p)`, `implicit ${place}`],
    [type, `${stem}(t, p, 1, 3)`, `gradient ${place} ${gradients}`],
    [type, `${stem}grad(t, p, 1, 3)`, `gradient ${place} ${gradients}`],
    [type, `${stem}lod(t, p)`, `level ${place} 8`],
    [type, `${stem}bias(t, p)`, `bias ${place} 8`],
    [type, `${stem}proj(t, p)`, `implicit ${projected}`],
  ]),
  ['Texture2D', 't.Sample(s, p, int2(1, -2))', 'implicit 2,4 by 1,-2'],
  ['Texture1DArray', 't.Sample(s, p, -2)', 'implicit 2,0.5 4 by -2,0'],
  ['Texture1DArray', 't.Load(p)', 'fetch 2,0 4 6'],
  ['Texture2D', 't.GatherAlpha(s, p, int2(1, 0))', 'gather 2,4 3 by 1,0'],
  ['Texture2D', 'GATHER_BLUE_TEXTURE2D(t, s, p)', 'gather 2,4 2'],
  ['Texture2D', 't.SampleBias(s, p, -1)', 'bias 2,4 -1'],
  ['Texture2D', 't.Load(p, int2(1, 1))', 'fetch 3,5 6'],
  ['Texture2D', 't[p.xy]', 'fetch 2,4 0'],
  ['Texture2D', 'LOAD_TEXTURE2D_LOD(t, p.xy, 1)', 'fetch 2,4 1'],
  ['Texture3D', 'SAMPLE_TEXTURE3D_LOD(t, s, p, 1)', 'level 2,4,6 1'],
  ['TextureCube', 't.SampleGrad(s, p, 1, 3)', 'gradient 2,4,6 1,1,1 3,3,3'],
  ['Texture2DArray', 'SAMPLE_TEXTURE2D_ARRAY(t, s, p.xy, 1.75)', 'implicit 2,4 2'],
  ['Texture2DArray', 't.Load(p)', 'fetch 2,4 6 8'],
  ['Texture2D<float>', 't.SampleCmpLevelZero(s, p, 0.5)', 'compare 2,4 0.5'],
  ['Texture2D<float>', 'SAMPLE_TEXTURE2D_SHADOW(t, s, p)', 'compare 2,4 6'],
  ['UnityTexture2D', 'SAMPLE_TEXTURE2D(t.tex, t.samplerstate, p)', 'implicit 2,4'],
];

test.each(READS)('%s: %s', (type, expression, expected) => {
  const source = `SamplerState s; static const float4 p = { 2, 4, 6, 8 }; float4 f(${type} t) { return ${expression}; }`;
  const reads = applied(source, { t: TEXTURES[type] }).filter(({ op, mode }) => op === 'texture' && !isQuery(mode));
  expect(
    reads.map(({ mode, operands, offset }) =>
      [mode, ...operands.map(({ components }) => components), ...(offset ? ['by', offset] : [])].join(' '),
    ),
  ).toEqual([expected]);
});

test('a texture gives its texels and its size', () => {
  const source = `float4 f(UnityTexture2D t) {
    Texture2D<float2> pair = t.tex; float w; uint h; pair.GetDimensions(w, h);
    return float4(pair[uint2(3, 0)], w + h, t.texelSize.x);
  }`;
  const textures = { flat: { width: 4, height: 2, data: Array.from({ length: 32 }, (_, index) => index) } };
  expect(run(source, { t: TEXTURES.Texture2D }, { textures })).toEqual([12, 13, 6, 0.25]);
});

test('a function in the style of Unity reads its uniforms, and takes one sample for each unrolled iteration', () => {
  const [_MainTex, _Mask, detail] = ['main', 'mask', 'detail'].map((name) => texture2d(name));
  const args = { _MainTex, _Mask, detail, _MainTex_ST: 1, _Color: 1 };
  const shader = screen(({ uv }) => callerOf(TEXTURED)({ ...args, uv }));
  expect(variantOf(shader).samples).toMatchObject({ max: 6 });
});

/** On a word that holds 6. */
const ATOMICS = [
  ['InterlockedAdd(words[0], -8, words[1])', -2],
  ['InterlockedMin(words[0], -1, words[1])', -1],
  ['InterlockedMax(words[0], -1, words[1])', 6],
  ['InterlockedAnd(words[0], 3, words[1])', 2],
  ['InterlockedOr(words[0], 3, words[1])', 7],
  ['InterlockedXor(words[0], 3, words[1])', 5],
  ['InterlockedExchange(words[0], 3, words[1])', 3],
  ['InterlockedCompareExchange(words[0], 3, 6, words[1])', 6],
  ['words[1] = 6; InterlockedCompareStore(words[0], 6, 3)', 3],
];

test.each(ATOMICS)('%s leaves %d, and gives the old value', (statement, expected) => {
  const words = storageBuffer('words', { element: i32, access: 'read-write' });
  const call = callerOf(`void f(RWStructuredBuffer<int> words) { ${statement}; }`);
  const storageBuffers = { words: Int32Array.of(6, 0) };
  dispatch(compute('atomic', { workgroupSize: [1], main: () => call({ words }) }), { workgroups: [1], storageBuffers });
  expect([...storageBuffers.words]).toEqual([expected, 6]);
});

test('every intrinsic has a case', () => {
  const tested = new Set([Object.keys(VALUES), Object.keys(DERIVATIVES), READS, ATOMICS, 'clip'].join().match(/\w+/g));
  expect([...INTRINSICS.keys()].filter((name) => !tested.has(name))).toEqual([]);
});
