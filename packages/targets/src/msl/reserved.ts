import { mayBeMacro, wordSet } from '../text/names.js';

/** Keywords of C++ and Metal, what `using namespace metal` brings into scope, and macros of its own. */
const WORDS = wordSet(`
  alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t char8_t class co_await co_return
  co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do dynamic_cast
  else enum explicit export extern false final for friend goto if inline main mutable namespace new noexcept not not_eq
  nullptr operator or or_eq override private protected public register reinterpret_cast requires restrict return signed
  sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename
  typeof union unsigned using virtual void volatile wchar_t while xor xor_eq assert defined linux unix offsetof
  compute constant device fragment kernel mesh object object_data ray_data thread threadgroup threadgroup_imageblock
  vertex visible patch stage_in metal std fast precise raytracing simd size_t ptrdiff_t nullptr_t
  access address array array_ref atomic bias border_color compare_func component coord filter gradient2d gradient3d
  gradientcube imageblock interpolant level lod_clamp mag_filter matrix max_anisotropy mem_flags memory_order memory_order_relaxed min_filter
  min_lod_clamp mip_filter numeric_limits packed_vec quad reduction sampler uniform vec
  abs absdiff acos acosh addsat all any as_type asin asinh atan atan2 atanh ceil clamp clz copysign cos cosh cospi cross
  ctz determinant dfdx dfdy discard_fragment distance distance_squared divide dot exp exp10 exp2 extract_bits fabs
  faceforward fdim floor fma fmax fmax3 fmedian3 fmin fmin3 fmod fract frexp fwidth hadd ilogb insert_bits isfinite isinf
  isnan isnormal isordered isunordered ldexp length length_squared log log10 log2 mad24 madhi madsat max max3 median3 min
  min3 mix modf mul24 mulhi nextafter normalize popcount pow powr reflect refract reverse_bits rhadd rint rotate round
  rsqrt saturate select sign signbit sin sincos sinh sinpi smoothstep sqrt step subsat tan tanh tanpi transpose trunc
  r_address s_address t_address thread_scope sparse_color texture_component primitive_type topology cull_mode winding
  conditional declval enable_if false_type integral_constant true_type make_signed make_unsigned remove_cv
  MAXBFLOAT MAXHALF
`);

const TYPES =
  /^(?:(?:packed_)?(?:bool|u?char|u?short|u?int|u?long|half|bfloat|float|double)(?:[234](?:x[234])?|8|16)?|u?int(?:8|16|32|64|ptr)_t|(?:texture|depth)(?:[123]d|cube|_buffer)(?:_ms)?(?:_array)?)$/;

/** Families of functions. No name in them ends in an underscore or a bare number, so a renamed name never clashes. */
const FAMILIES = /^(?:(?:un)?pack|atomic|simd|quad|is|get|threadgroup)_\w*(?:[A-Za-z]|[A-Za-z]x\d+)$/;

export const isReservedInMsl = (name: string): boolean =>
  WORDS.has(name) || TYPES.test(name) || FAMILIES.test(name) || mayBeMacro(name);
