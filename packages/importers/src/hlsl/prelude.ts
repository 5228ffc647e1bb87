/** What Unity's own includes would have defined. A source may define any of these names for itself. */

const TEXTURE_KINDS = {
  '2D': 'Texture2D',
  '2D_ARRAY': 'Texture2DArray',
  '3D': 'Texture3D',
  CUBE: 'TextureCube',
  CUBE_ARRAY: 'TextureCubeArray',
};

const COMPARED: Readonly<Record<string, string>> = {
  '2D': '(uv).xy, (uv).z',
  CUBE: '(uv).xyz, (uv).w',
  CUBE_ARRAY: 'float4((uv).xyz, layer), (uv).w',
};

/** The macros of the scriptable pipelines, in which a texture and its sampler are declared and passed separately. */
function separateMacros([kind, type]: [string, string]): [string, string][] {
  const [place, coordinates] = kind.endsWith('ARRAY')
    ? ['uv, layer', `float${kind === '2D_ARRAY' ? 3 : 4}(uv, layer)`]
    : ['uv', 'uv'];
  const texel = kind === '2D_ARRAY' ? 'int4(uv, layer' : kind === '2D' ? 'int3(uv' : 'int4(uv';
  const stem = `TEXTURE${kind}`;
  const compared = COMPARED[kind] ?? 'float3((uv).xy, layer), (uv).z';
  return Object.entries({
    [`${stem}(t)`]: `${type} t`,
    [`${stem}_FLOAT(t)`]: `${type}<float4> t`,
    [`${stem}_HALF(t)`]: `${type}<half4> t`,
    [`${stem}_SHADOW(t)`]: `${type} t`,
    [`${stem}_PARAM(t, s)`]: `${type} t, SamplerState s`,
    [`${stem}_SHADOW_PARAM(t, s)`]: `${type} t, SamplerComparisonState s`,
    [`${stem}_ARGS(t, s)`]: 't, s',
    [`${stem}_SHADOW_ARGS(t, s)`]: 't, s',
    [`SAMPLE_${stem}(t, s, ${place})`]: `(t).Sample(s, ${coordinates})`,
    [`SAMPLE_${stem}_LOD(t, s, ${place}, lod)`]: `(t).SampleLevel(s, ${coordinates}, lod)`,
    [`SAMPLE_${stem}_BIAS(t, s, ${place}, bias)`]: `(t).SampleBias(s, ${coordinates}, bias)`,
    [`SAMPLE_${stem}_GRAD(t, s, ${place}, dx, dy)`]: `(t).SampleGrad(s, ${coordinates}, dx, dy)`,
    [`SAMPLE_${stem}_SHADOW(t, s, ${place})`]: `(t).SampleCmpLevelZero(s, ${compared})`,
    [`GATHER_${stem}(t, s, ${place})`]: `(t).Gather(s, ${coordinates})`,
    [`LOAD_${stem}(t, ${place})`]: `(t).Load(${texel}, 0))`,
    [`LOAD_${stem}_LOD(t, ${place}, lod)`]: `(t).Load(${texel}, lod))`,
  });
}

/** The macros of the built-in pipeline, in which a sampler is named after its texture. */
const pairedMacros = ([kind, type]: [string, string], stem = `TEX${kind.replace('_', '')}`): [string, string][] =>
  Object.entries({
    [`UNITY_DECLARE_${stem}(t)`]: `${type} t; SamplerState sampler##t`,
    [`UNITY_DECLARE_${stem}_NOSAMPLER(t)`]: `${type} t`,
    [`UNITY_ARGS_${stem}(t)`]: `${type} t, SamplerState sampler##t`,
    [`UNITY_PASS_${stem}(t)`]: 't, sampler##t',
    [`UNITY_SAMPLE_${stem}(t, uv)`]: 't.Sample(sampler##t, uv)',
    [`UNITY_SAMPLE_${stem}_LOD(t, uv, lod)`]: 't.SampleLevel(sampler##t, uv, lod)',
    [`UNITY_SAMPLE_${stem}_SAMPLER(t, s, uv)`]: 't.Sample(sampler##s, uv)',
  });

export const MACROS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    Object.entries(TEXTURE_KINDS).flatMap((kind) => [...separateMacros(kind), ...pairedMacros(kind)]),
  ),
  ...Object.fromEntries(
    ['Red', 'Green', 'Blue', 'Alpha'].map((channel) => [
      `GATHER_${channel.toUpperCase()}_TEXTURE2D(t, s, uv)`,
      `(t).Gather${channel}(s, uv)`,
    ]),
  ),
  'SAMPLER(s)': 'SamplerState s',
  'SAMPLER_CMP(s)': 'SamplerComparisonState s',
  'SAMPLE_DEPTH_TEXTURE(t, s, uv)': '(t).Sample(s, uv).r',
  'TRANSFORM_TEX(uv, t)': '((uv).xy * t##_ST.xy + t##_ST.zw)',
  'CBUFFER_START(name)': 'cbuffer name {',
  CBUFFER_END: '};',
  'ZERO_INITIALIZE(type, name)': 'name = (type)0;',
  'UNITY_INITIALIZE_OUTPUT(type, name)': 'name = (type)0;',
  UNITY_BRANCH: '[branch]',
  UNITY_FLATTEN: '[flatten]',
  UNITY_UNROLL: '[unroll]',
  'UNITY_UNROLLX(count)': '[unroll(count)]',
  UNITY_LOOP: '[loop]',
  UNITY_VERTEX_INPUT_INSTANCE_ID: '',
  UNITY_VERTEX_OUTPUT_STEREO: '',
};

const { PI } = Math;

const ANGLES = {
  PI,
  TWO_PI: 2 * PI,
  FOUR_PI: 4 * PI,
  HALF_PI: PI / 2,
  INV_PI: 1 / PI,
  INV_TWO_PI: 1 / (2 * PI),
  INV_FOUR_PI: 1 / (4 * PI),
  INV_HALF_PI: 2 / PI,
};

/** These are not macros, which would break a source's own `static const float PI`. */
export const CONSTANTS: ReadonlyMap<string, number> = new Map([
  ...Object.entries(ANGLES).flatMap(([name, value]) => [name, `UNITY_${name}`].map((spelt) => [spelt, value] as const)),
  ...Object.entries({
    FLT_EPS: 2 ** -24,
    FLT_MIN: 2 ** -126,
    FLT_MAX: (2 - 2 ** -23) * 2 ** 127,
    HALF_EPS: 2 ** -11,
    HALF_MIN: 2 ** -14,
    HALF_MAX: 65_504,
  }),
]);
