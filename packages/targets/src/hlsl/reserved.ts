import { mayBeMacro, wordSet } from '../text/names.js';

/** Keywords and reserved words of FXC and of DXC, the types of their objects, their macros and their intrinsic functions. */
const WORDS = wordSet(`
  alignas alignof asm_fragment auto break case catch cbuffer centroid char class column_major compile compile_fragment const
  const_cast constexpr continue decltype default defined delete discard do dynamic_cast else enum explicit export extern
  false for friend fxgroup globallycoherent goto groupshared if in indices inline inout interface line lineadj linear long
  main matrix mutable namespace new noexcept nointerpolation noperspective nullptr operator out packoffset payload
  pixelfragment point precise primitives private protected public register reinterpret_cast reordercoherent return row_major sample
  sampler sampler_state shared short signed sizeof snorm stateblock stateblock_state static static_assert static_cast string
  struct switch tbuffer technique10 technique11 template this thread_local throw triangle triangleadj true try typedef typeid
  typename typeof uniform union unorm unsigned using vector vertexfragment vertices virtual void volatile wchar_t while center
  AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader ConstantBuffer
  ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader InputPatch LineStream
  OutputPatch PointStream RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView
  RWBuffer RWByteAddressBuffer RWStructuredBuffer SamplerComparisonState SamplerState StructuredBuffer TextureBuffer
  TriangleStream RasterizerOrderedBuffer RasterizerOrderedByteAddressBuffer RasterizerOrderedStructuredBuffer
  DispatchNodeInputRecord GroupNodeInputRecords GroupNodeOutputRecords NodeOutput NodeOutputArray ThreadNodeInputRecord
  ThreadNodeOutputRecords dx hlsl std vk D3DX DIRECT3D
  abort abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp clip cos cosh
  countbits cross D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dst
  errorf exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac frexp fwidth isfinite isinf
  isnan ldexp length lerp lit log log10 log2 mad max min modf msad4 mul noise normalize or pow printf radians rcp reflect
  refract reversebits round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan tanh transpose trunc
  packHalf2x16 unpackHalf2x16
`);

/** FXC takes these in any mix of cases, as the effects of Direct3D 9 did. */
const IN_ANY_CASE =
  /^(?:asm|decl|pass|technique|dword|float|vector|matrix|string|(?:pixel|vertex)shader|(?:texture|sampler)(?:[123]d|cube)?)$/i;

const TYPES =
  /^(?:(?:bool|u?int|dword|half|float|double|min1[026](?:float|u?int)|(?:float|u?int)(?:16|32|64)_t)(?:[1-4](?:x[1-4])?)?|(?:RW|RasterizerOrdered|Feedback)?Texture(?:[123]D|Cube)(?:MS)?(?:Array)?)$/;

/** Families of intrinsics, and of the functions in `helpers.ts`. No name in them ends in an underscore, so a renamed one is free. */
const FAMILIES =
  /^(?:tex(?:[123]D|CUBE)(?:bias|grad|lod|proj)?|(?:All|Device|Group)MemoryBarrier(?:WithGroupSync)?|(?:select(?:Each)?|precise)(?:Bool|Int|Uint|Half|Float)(?:[2-4](?:x[2-4])?)?|Interlocked(?:Add|And|Compare(?:Exchange|Store)|Exchange|Max|Min|Or|Xor)|(?:size|levels)Of(?:Depth|RW)?(?:Texture[A-Za-z\d]*[A-Za-z]|Buffer))$/;

export const isReservedInHlsl = (name: string): boolean =>
  WORDS.has(name) || IN_ANY_CASE.test(name) || TYPES.test(name) || FAMILIES.test(name) || mayBeMacro(name);
