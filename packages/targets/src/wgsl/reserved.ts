import { wordSet } from '../text/names.js';

/** WGSL's keywords and reserved words, which nothing may be called. */
const KEYWORDS = wordSet(`
  alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if let loop
  override requires return struct switch true var while
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array cast catch
  class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast consteval
  constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends
  extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import
  inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new
  nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset
  partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless register
  reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert static_cast std
  subroutine super target template this thread_local throw trait try type typedef typeid typename typeof union unless
  unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield
`);

/** The predeclared names that we print. WGSL lets a declaration hide them, after which they cannot be reached. */
const PREDECLARED = wordSet(`
  array atomic bool f32 i32 u32 sampler sampler_comparison uniform storage workgroup read read_write write
  r32float r32sint r32uint rgba8sint rgba8snorm rgba8uint rgba8unorm rgba16float rgba16sint rgba16uint rgba32float
  rgba32sint rgba32uint
  atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore
  atomicSub atomicXor textureGather textureGatherCompare textureNumLevels
  abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos cosh cross degrees determinant
  distance dot dpdx dpdy exp exp2 faceForward floor fract fwidth inverseSqrt length log log2 max min mix normalize pow
  radians reflect refract round saturate select sign sin sinh smoothstep sqrt step tan tanh transpose trunc
  storageBarrier textureBarrier workgroupBarrier textureDimensions textureLoad textureNumLayers textureSample
  textureSampleBias textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore
`);

const FAMILIES =
  /^(?:vec[234][fiu]?|mat[234]x[234]f|texture_(?:depth_|storage_)?(?:2d|2d_array|3d|cube|cube_array)|(?:un)?pack2x16(?:snorm|unorm|float))$/;

/** A struct's member shadows nothing, so it has to avoid only the keywords. */
export const isWgslKeyword = (name: string): boolean => KEYWORDS.has(name);

export const isReservedInWgsl = (name: string): boolean =>
  KEYWORDS.has(name) || PREDECLARED.has(name) || FAMILIES.test(name);
