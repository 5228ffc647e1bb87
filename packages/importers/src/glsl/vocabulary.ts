/**
 * WebGL's GLSL is compiled as version 4.50, which has more keywords and built-ins. So each word that the source's own
 * version does not know is marked as the author's, and cannot collide with them.
 */

import type { Token } from '../text/tokens.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

const COMMON = words(`
  const uniform break continue do for while if else in out inout float int void bool true false lowp mediump highp
  precision invariant discard return mat2 mat3 mat4 vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 sampler2D
  samplerCube struct main
  radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract mod min max
  clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract matrixCompMult lessThan
  lessThanEqual greaterThan greaterThanEqual equal notEqual any all not dFdx dFdy fwidth`);

const SINCE_300 = words(`
  layout centroid flat smooth switch case default uint uvec2 uvec3 uvec4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2
  mat4x3 mat4x4 sampler3D sampler2DShadow samplerCubeShadow sampler2DArray sampler2DArrayShadow isampler2D isampler3D
  isamplerCube isampler2DArray usampler2D usampler3D usamplerCube usampler2DArray
  sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat
  uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 outerProduct
  transpose determinant inverse textureSize texture textureProj textureLod textureOffset texelFetch texelFetchOffset
  textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGrad textureGradOffset textureProjGrad
  textureProjGradOffset`);

const SINCE_310 = words(`
  buffer sample precise fma frexp ldexp bitfieldExtract bitfieldInsert bitfieldReverse bitCount findLSB
  findMSB packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 textureGather textureGatherOffset
  shared coherent volatile restrict readonly writeonly barrier memoryBarrier memoryBarrierShared memoryBarrierBuffer
  memoryBarrierImage groupMemoryBarrier imageLoad imageStore imageSize atomicAdd atomicMin atomicMax atomicAnd atomicOr
  atomicXor atomicExchange atomicCompSwap`);

const SINCE_400 = words(`
  textureGatherOffsets textureQueryLod imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr
  imageAtomicXor imageAtomicExchange imageAtomicCompSwap`);

/** The extensions that version 4.50 needs too, or whose words an earlier version lacks. */
const EXTENSIONS: readonly (readonly [name: RegExp, words: RegExp])[] = [
  [
    /^GL_(?:EXT_shader_(?:explicit_arithmetic_types\w*|(?:8|16)bit_storage)|AMD_gpu_shader_(?:half_float|int16))$/,
    /^(?:(?:float|u?int)(?:8|16|32|64)_t|[fiu](?:8|16|32|64)(?:vec|mat)[234x]+|(?:un)?pack(?:8|16|32|(?:Float|Int|Uint)2x16)|(?:half|float16|u?int16)BitsTo\w+)$/,
  ],
  [/^GL_EXT_nonuniform_qualifier$/, /^nonuniformEXT$/],
  [/^GL_ARB_shader_draw_parameters$/, /^gl_\w+ARB$/],
  [/^GL_ARB_texture_gather$/, /^textureGather(?:Offset)?$/],
  [/^GL_ARB_texture_query_levels$/, /^textureQueryLevels$/],
];

export const isKeptExtension = (name: string): boolean => EXTENSIONS.some(([pattern]) => pattern.test(name));

/** Words of desktop GL and ES 3.10, which glslang or the SPIR-V reader then takes or refuses by name. */
const FURTHER =
  /^(?:noperspective|double|d(?:vec|mat)[234x]+|[iu]?(?:sampler|image)(?:[123]D|Cube|Buffer)(?:Rect|MS)?(?:Array)?(?:Shadow)?)$/;

/** The texture functions of version 1.00 and its extensions, as in `texture2DProjLodEXT`. */
const OLD_SAMPLE = /^texture(?:2D|Cube|1D)((?:Proj)?(?:Lod|Grad)?)(?:EXT)?$/;

/** The number of draw buffers that WebGL guarantees. */
export const DRAW_BUFFERS = 4;

const SPELLINGS = new Map([
  ['gl_VertexID', 'gl_VertexIndex'],
  ['gl_InstanceID', 'gl_InstanceIndex'],
  ['gl_FragDepthEXT', 'gl_FragDepth'],
  ['gl_MaxDrawBuffers', String(DRAW_BUFFERS)],
]);

/** These may be swizzles, and none is a keyword in any version. */
const SWIZZLE = /^(?:[xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4})$/;

const MARK = 'mordant0';

export const marked = (name: string): string => (SWIZZLE.test(name) ? name : MARK + name);

export const unmarked = (text: string): string => text.replaceAll(MARK, '');

/** `version` is a number such as 100, 300 or 330. Words inside `layout(…)` are left alone. */
export function markWords(tokens: readonly Token[], version: number, extensions: readonly string[]): Token[] {
  const isOld = version < 130;
  const isLate = version === 310 || version === 320 || version >= 400;
  const hasOldWords = version < 300 || version > 320;
  const known = new Set([
    ...COMMON,
    ...(isOld ? [] : SINCE_300),
    ...(isLate ? SINCE_310 : []),
    ...(version >= 400 || version === 320 ? SINCE_400 : []),
    ...(version >= 430 ? ['textureQueryLevels'] : []),
    ...(hasOldWords ? ['attribute', 'varying'] : []),
  ]);
  const added = EXTENSIONS.filter(([name]) => extensions.some((asked) => name.test(asked)));
  let isInLayout = false;
  return tokens.map((token, index) => {
    const { kind, text } = token;
    isInLayout = isInLayout ? text !== ')' : text === 'layout' && !isOld;
    if (kind !== 'word' || isInLayout || known.has(text)) return token;
    if (added.some(([, pattern]) => pattern.test(text))) return token;
    // Before version 3.10 it needs an extension, or else is a name, which no type follows.
    if (text === 'precise' && tokens[index + 1]?.kind === 'word') return token;
    if (isOld ? version > 100 && text === 'sampler1D' : version !== 300 && FURTHER.test(text)) return token;
    const sample =
      hasOldWords && (version > 100 || !text.startsWith('texture1D')) && tokens[index + 1]?.text === '('
        ? OLD_SAMPLE.exec(text)
        : null;
    if (sample) return { ...token, text: `texture${sample[1]}` };
    return { ...token, text: text.startsWith('gl_') ? (SPELLINGS.get(text) ?? text) : marked(text) };
  });
}
