export type { Budget, MaterialShader, ParameterFinding, PlainShader, PostChainShader, Shader } from '@mordant/ir';
export type { Bindings, ImageData } from '@mordant/evaluator';
export type { ColorValue } from '@mordant/format';

export * from './bake/index.js';
export * from './builtins.js';
export { compute, type ComputeDefinition, type KernelInputs } from './compute/kernel.js';
export * from './compute/storage-buffer.js';
export * from './compute/storage-texture.js';
export { barrier, type WorkgroupVariables } from './compute/workgroup-memory.js';
export * from './control.js';
export { checkChoice, checkInteger, checkKeys, checkList } from './declarations.js';
export * from './evaluate.js';
export * from './evaluate-effect.js';
export { fn, type FunctionDefinition, type ShaderFn } from './fn.js';
export * from './half.js';
export * from './import-hooks.js';
export * from './loader-hooks.js';
export {
  base,
  type Base,
  type BaseDefinition,
  type PassContext,
  type PassDefinition,
  type PixelContext,
  type SurfaceContext,
  type VertexContext,
} from './material/base.js';
export type { MaskPin, MaskPins } from './material/channel-map.js';
export { effect, type Effect, type EffectContext, type EffectDefinition } from './material/effect.js';
export {
  engine,
  type Engine,
  type EngineDefinition,
  type EnginePixel,
  type Lighting,
  type RowOrder,
} from './material/engine.js';
export * from './material/material.js';
export type {
  BuildContext,
  Environment,
  FrameContext,
  Geometry,
  InstanceColor,
  Light,
  PlacedVertex,
  Surface,
  Vertex,
} from './material/surface.js';
export type { Tier } from './material/variants.js';
export {
  param,
  type ByRate,
  type Leaf,
  type CompleteValues,
  type HostValues,
  type ListValue,
  type Param,
  type Params,
  type ParamValues,
} from './param.js';
export * from './post/chain.js';
export { checkImage, postPass } from './post/pass.js';
export type { ImageReader, PostImage, PostPassContext, PostPassDefinition, PostPassOptions } from './post/pass.js';
export type { SamplerOptions } from './sampler.js';
export { fullscreen, type FullscreenDefinition, type FullscreenInputs } from './shaders/fullscreen.js';
export { program, type None, type ProgramDefinition } from './shaders/program.js';
export type { StateOptions, StencilOptions } from './shaders/render-state.js';
export { flat, type Flat, type FragmentOutputs } from './shaders/stages.js';
export * from './tabulate.js';
export * from './texture.js';
export * from './uniform-block.js';
export { array, arrayOf, struct, type ArrayConstructor, type StructConstructor } from './values/aggregates.js';
export type * from './values/aliases.js';
export * from './values/constructors.js';
export type { Infer, InputsOf, Schema, ShapeIn, ShapesIn, ValuesOf } from './values/schema.js';
export type * from './values/types.js';
export { variable, type Variable, type VariableOf } from './variable.js';
