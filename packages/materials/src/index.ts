/**
 * The library of bases, effects, engines, bakes and post passes. It uses only what `mordant` exports.
 * @module mordant/materials
 */

export {
  environmentBakes,
  environmentMaxLevelOf,
  type EnvironmentBakes,
  type EnvironmentOptions,
  type Sky,
} from './bakes/environment.js';
export { gradingTable, type GradingTable, type GradingTableOptions } from './bakes/grading.js';
export {
  bakedMakeup,
  liveMakeup,
  MAX_MAKEUP_LAYERS,
  type MakeupLayer,
  type MakeupLayers,
  type MakeupOptions,
} from './bakes/makeup.js';
export { skinTable } from './bakes/skin.js';
export { splitSumTable } from './bakes/split-sum.js';
export { animeFace, type AnimeFaceOptions } from './bases/anime-face.js';
export { eye, type EyeOptions } from './bases/eye.js';
export { hair, type HairOptions } from './bases/hair.js';
export { pbr, type PbrOptions } from './bases/pbr.js';
export type { AlphaMode, SurfaceOptions } from './bases/surface-options.js';
export { toon, type ToonOptions } from './bases/toon.js';
export { unlit } from './bases/unlit.js';
export { commercialMaster, type CommercialMasterOptions } from './commercial-master.js';
export { clearCoat, type ClearCoatOptions } from './effects/clear-coat.js';
export { dissolve, type DissolveOptions } from './effects/dissolve.js';
export { checkDyeCurve, dyeCurveAt, type DyeCurve, type DyeCurveFall } from './effects/dye-curve-values.js';
export { dyeCurve } from './effects/dye-curve.js';
export { dye, dyeColor, MAX_DYE_REGIONS, shiftColor, type DyeOptions, type DyeShift } from './effects/dye.js';
export { flow } from './effects/flow.js';
export { glow } from './effects/glow.js';
export type { CoveringEffectOptions, MaskedEffectOptions } from './effects/masked-effect.js';
export { matcap, type MatcapOptions } from './effects/matcap.js';
export type { OverlaySpace } from './effects/overlay-coordinates.js';
export {
  MAX_OVERLAY_LAYERS,
  overlays,
  type OverlayLayer,
  type OverlayOptions,
  type OverlayPixel,
} from './effects/overlays.js';
export { shine } from './effects/shine.js';
export { silk } from './effects/silk.js';
export { sway } from './effects/sway.js';
export { INSTANCE_COLORS, MAX_ACTIVE_MORPHS, MAX_INSTANCES, MAX_JOINTS, MAX_POINT_LIGHTS } from './engines/blocks.js';
export { defaultEngine, type DefaultEngineOptions } from './engines/default-engine.js';
export { bakeImageLighting, type ImageLighting, type ImageLightingOptions } from './engines/image-lighting.js';
export { linearDepth } from './engines/linear-depth.js';
export { blend, type BlendMode } from './functions/blend.js';
export {
  colorRamp,
  hsvToRgb,
  largestChannel,
  linearToSrgb,
  luminance,
  oklabToRgb,
  rgbToHsv,
  rgbToOklab,
  shiftHue,
  srgbToLinear,
  type ColorStops,
} from './functions/color.js';
export {
  cellNoise,
  fractalNoise,
  gradientNoise,
  hash,
  valueNoise,
  type FractalOptions,
  type Noise,
  type NoiseOptions,
} from './functions/noise.js';
export {
  cellNoise3d,
  fractalNoise3d,
  gradientNoise3d,
  hash3d,
  valueNoise3d,
  type Fractal3dOptions,
  type Noise3d,
  type Noise3dOptions,
} from './functions/noise-3d.js';
export {
  bendNormal,
  derivedFrame,
  directionOf,
  reorientNormal,
  safeNormalize,
  tangentFrame,
  type TangentFrame,
} from './functions/normals.js';
export { toneMap, type ToneMapping } from './functions/tone-mapping.js';
export { bloom, type BloomOptions } from './post/bloom.js';
export { blur, type BlurOptions } from './post/blur.js';
export type { ColorPassOptions } from './post/color-pass.js';
export { chromaticAberration, splitColors, vignette, type ChromaticAberrationOptions } from './post/lens.js';
export { grading, toneMapping, type GradingOptions, type ToneMappingOptions } from './post/tone.js';
