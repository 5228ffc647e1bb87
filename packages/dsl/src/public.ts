/**
 * The shader language: values, built-ins, resources, and the parts of a material.
 * @module mordant
 */

export type { Bindings, ImageData, StorageImage } from '@mordant/evaluator';
export type { ColorValue } from '@mordant/format';
export type {
  BakeShader,
  BandwidthBudget,
  Budget,
  MaterialShader,
  ParameterFinding,
  PlainShader,
  PostChainShader,
  Shader,
} from '@mordant/ir';
export { bake, type BakeDefinition } from './bake/bake.js';
export type { Bake } from './bake/baked.js';
export { lookupTable, type LookupTable, type LookupTableDefinition } from './bake/lookup-table.js';
export type { BakeInputs } from './bake/on-cpu.js';
export type { TableInput } from './bake/table-axes.js';
export type { BakeTexel } from './bake/texel.js';
export {
  modf,
  matrixCompMult,
  radians,
  degrees,
  sin,
  cos,
  tan,
  asin,
  acos,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  atan,
  pow,
  exp,
  log,
  exp2,
  log2,
  sqrt,
  inversesqrt,
  abs,
  sign,
  floor,
  ceil,
  trunc,
  fract,
  roundEven,
  round,
  mod,
  rem,
  min,
  max,
  clamp,
  mix,
  step,
  smoothstep,
  isnan,
  isinf,
  saturate,
  floatBitsToInt,
  floatBitsToUint,
  intBitsToFloat,
  uintBitsToFloat,
  packSnorm2x16,
  packUnorm2x16,
  packHalf2x16,
  unpackSnorm2x16,
  unpackUnorm2x16,
  unpackHalf2x16,
  length,
  distance,
  dot,
  normalize,
  cross,
  reflect,
  refract,
  faceforward,
  transpose,
  determinant,
  inverse,
  outerProduct,
  lessThan,
  lessThanEqual,
  greaterThan,
  greaterThanEqual,
  equal,
  notEqual,
  any,
  all,
  and,
  or,
  not,
  dFdx,
  dFdy,
  fwidth,
} from './builtins.js';
export { atomic, type Atomic, type AtomicShape } from './compute/atomic.js';
export { DispatchArguments, DrawArguments, DrawIndexedArguments } from './compute/indirect.js';
export { compute, type ComputeDefinition, type KernelInputs } from './compute/kernel.js';
export type { Place, ReadonlyPlace, WritablePlace } from './compute/place.js';
export {
  storageBuffer,
  type ReadonlyStorageBuffer,
  type StorageBuffer,
  type StorageBufferOptions,
} from './compute/storage-buffer.js';
export {
  storageTexture2d,
  storageTexture2dArray,
  storageTexture3d,
  type StorageTexture2d,
  type StorageTexture2dArray,
  type StorageTexture3d,
  type StorageTextureOptions,
} from './compute/storage-texture.js';
export { barrier, type WorkgroupVariables } from './compute/workgroup-memory.js';
export { discard, loop, select, uniformIf, when, type LoopControls } from './control.js';
export type { PlatformOption } from './platforms.js';
export { checkChoice, checkInteger, checkKeys, checkList } from './declarations.js';
export type { Evaluable } from './evaluable.js';
export { evaluateEffect, type EffectInputs, type EffectResult } from './evaluate-effect.js';
export { evaluate, type Plain } from './evaluate.js';
export { fn, type FunctionDefinition, type ShaderFn } from './fn.js';
export { full, half } from './half.js';
export { isShaderValue } from './javascript/decisions.js';
export { loaderHooks } from './loader-hooks.js';
export {
  base,
  type Base,
  type BaseDefinition,
  type InheritedChanges,
  type PassContext,
  type PassDefinition,
  type PixelContext,
  type ResponseContext,
  type SurfaceContext,
  type VaryingsIn,
  type VaryingsOut,
  type VertexContext,
} from './material/base.js';
export type { MaskPin, MaskPins } from './material/channel-map.js';
export {
  effect,
  type ColorRecord,
  type Effect,
  type EffectContext,
  type EffectDefinition,
  type EffectPixelContext,
} from './material/effect.js';
export {
  engine,
  type Engine,
  type EngineDefinition,
  type EnginePixel,
  type Lighting,
  type RowOrder,
} from './material/engine.js';
export { material, type MaterialDefinition } from './material/material.js';
export type { Presets } from './material/presets.js';
export type {
  BuildContext,
  Environment,
  ExtendedSurface,
  FrameContext,
  Formulas,
  Geometry,
  GivenEnvironment,
  GivenLight,
  InstanceColor,
  Light,
  ObjectGeometry,
  PlacedVertex,
  ScreenContext,
  Surface,
  SurfaceFields,
  Vertex,
} from './material/surface.js';
export type { Tier } from './material/variants.js';
export {
  param,
  type ByRate,
  type ColorOptions,
  type CompleteValues,
  type HostValues,
  type Leaf,
  type ListValue,
  type Param,
  type Params,
  type ParamValues,
  type Range,
} from './param.js';
export { postChain, type PostChainDefinition } from './post/chain.js';
export {
  checkImage,
  postPass,
  type ImageReader,
  type PostImage,
  type PostPassContext,
  type PostPassDefinition,
  type PostPassOptions,
} from './post/pass.js';
export type { SamplerOptions } from './sampler.js';
export { fullscreen, type FullscreenDefinition, type FullscreenInputs } from './shaders/fullscreen.js';
export { program, type None, type ProgramDefinition } from './shaders/program.js';
export type { StateOptions, StencilOptions } from './shaders/render-state.js';
export {
  flat,
  type Attributes,
  type Flat,
  type FragmentInputs,
  type FragmentOutputs,
  type Interpolated,
  type Varyings,
  type VertexInputs,
  type VertexOutputs,
} from './shaders/stages.js';
export { tabulate, type Table, type TableSize, type Texel } from './tabulate.js';
export {
  checkTexture,
  depthTexture2d,
  depthTexture2dArray,
  depthTextureCube,
  depthTextureCubeArray,
  integerTexture2d,
  integerTexture2dArray,
  integerTexture3d,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
  textureCubeArray,
  withNeutral,
  type AnyTexture,
  type DepthTexture2d,
  type DepthTexture2dArray,
  type DepthTextureCube,
  type DepthTextureCubeArray,
  type DepthTextureOptions,
  type IntegerTexture2d,
  type IntegerTexture2dArray,
  type IntegerTexture3d,
  type IntegerTextureOptions,
  type Texture2d,
  type Texture2dArray,
  type Texture3d,
  type TextureCube,
  type TextureCubeArray,
  type TextureOptions,
} from './texture.js';
export { uniformBlock, type UniformBlockDefinition } from './uniform-block.js';
export { array, arrayOf, struct, type ArrayConstructor, type StructConstructor } from './values/aggregates.js';
export {
  f32,
  vec2,
  vec3,
  vec4,
  i32,
  ivec2,
  ivec3,
  ivec4,
  u32,
  uvec2,
  uvec3,
  uvec4,
  bool,
  bvec2,
  bvec3,
  bvec4,
  mat2,
  mat2x3,
  mat2x4,
  mat3x2,
  mat3,
  mat3x4,
  mat4x2,
  mat4x3,
  mat4,
  type VectorConstructor,
  type MatrixConstructor,
} from './values/constructors.js';
export { checkValue } from './values/check-value.js';
export type { Infer, InputsOf, Schema, Schemas, ShapeIn, ShapesIn, ValuesOf } from './values/schema.js';
export type {
  AnyMembers,
  AnyVector,
  ArrayShape,
  ArrayValue,
  Bool,
  BVec2,
  BVec3,
  BVec4,
  CommonScalar,
  Components,
  F32,
  Factor,
  Fitting,
  Formula,
  I32,
  Index,
  Input,
  IntegerScalar,
  IVec2,
  IVec3,
  IVec4,
  Joined,
  Literal,
  Mat2,
  Mat3,
  Mat4,
  Matching,
  Matrix,
  MatrixOperators,
  MatrixShape,
  Mismatch,
  NumericScalar,
  Operand,
  Operators,
  Rate,
  RateOf,
  Scalar,
  ScalarOf,
  ScalarValue,
  Shape,
  Shaped,
  ShapeOf,
  Size,
  SizeOf,
  StructShape,
  StructValue,
  Typed,
  U32,
  UVec2,
  UVec3,
  UVec4,
  ValueOf,
  Vec2,
  Vec3,
  Vec4,
  Vector,
  Vector2,
  Vector3,
  Vector4,
  VectorShape,
  VectorSize,
  VectorValue,
  Widest,
} from './values/types.js';
export { variable, type Variable, type VariableOf } from './variable.js';
