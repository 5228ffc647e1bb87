import { wordSet } from '../text/names.js';

/** Keywords, reserved words and built-in functions of GLSL ES 3.00 to 3.20, and the macros that it predefines. */
const WORDS = wordSet(`
  active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue default
  discard do double else enum extern external false filter fixed flat float for goto half highp if in inline inout input
  int interface invariant layout long lowp main mediump namespace noinline noperspective out output packed partition
  patch precise precision public readonly resource restrict return sample shared short sizeof smooth static struct
  subroutine superp switch template this true typedef uint uniform union unsigned using varying void volatile while
  writeonly defined
  abs acos acosh all any asin asinh atan atanh barrier bitCount ceil clamp cos cosh cross degrees determinant dFdx dFdy
  distance dot equal exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp fwidth
  greaterThan greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log
  log2 matrixCompMult max min mix mod modf normalize not notEqual outerProduct pow radians reflect refract round
  roundEven sign sin sinh smoothstep sqrt step tan tanh transpose trunc uintBitsToFloat
  bitfieldExtract bitfieldInsert bitfieldReverse imulExtended umulExtended uaddCarry usubBorrow memoryBarrier
  groupMemoryBarrier memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage memoryBarrierShared
  atomicAdd atomicAnd atomicCompSwap atomicCounter atomicExchange atomicMax atomicMin atomicOr atomicXor
  imageLoad imageSize imageStore interpolateAtCentroid interpolateAtOffset interpolateAtSample
`);

const FAMILIES =
  /^(?:[bdfhiu]?vec[234]|d?mat[234](?:x[234])?|[iu]?(?:sampler|image)(?:[123]D|Cube|Buffer|External)[A-Za-z\d]*(?<!\d)|texture(?:[123]D|Cube)?(?:Proj)?(?:Lod|Grad|Gather|Size)?(?:Offsets?)?|texelFetch(?:Offset)?|(?:un)?pack(?:Snorm|Unorm|Half)(?:2x16|4x8))$/;

export const isReservedInGlsl = (name: string): boolean => WORDS.has(name) || FAMILIES.test(name);
