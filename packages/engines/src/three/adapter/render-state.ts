/** A pass's render state, in the terms of three.js where it has them and of WebGL where it does not. */

import type {
  BlendComponent,
  BlendFactor,
  BlendState,
  CompareFunction,
  PassManifest,
  RenderState,
  StencilFace,
  StencilOperation,
  StencilState,
} from '@mordant/format';
import * as three from 'three';
import type { Host } from './draw.js';

const DEPTH_TESTS: Record<CompareFunction, three.DepthModes> = {
  never: three.NeverDepth,
  less: three.LessDepth,
  equal: three.EqualDepth,
  'less-equal': three.LessEqualDepth,
  greater: three.GreaterDepth,
  'not-equal': three.NotEqualDepth,
  'greater-equal': three.GreaterEqualDepth,
  always: three.AlwaysDepth,
};

/** These and the operations have the values of WebGL's own constants. */
const STENCIL_TESTS: Record<CompareFunction, three.StencilFunc> = {
  never: three.NeverStencilFunc,
  less: three.LessStencilFunc,
  equal: three.EqualStencilFunc,
  'less-equal': three.LessEqualStencilFunc,
  greater: three.GreaterStencilFunc,
  'not-equal': three.NotEqualStencilFunc,
  'greater-equal': three.GreaterEqualStencilFunc,
  always: three.AlwaysStencilFunc,
};

const STENCIL_OPERATIONS: Record<StencilOperation, three.StencilOp> = {
  keep: three.KeepStencilOp,
  zero: three.ZeroStencilOp,
  replace: three.ReplaceStencilOp,
  invert: three.InvertStencilOp,
  'increment-clamp': three.IncrementStencilOp,
  'decrement-clamp': three.DecrementStencilOp,
  'increment-wrap': three.IncrementWrapStencilOp,
  'decrement-wrap': three.DecrementWrapStencilOp,
};

const EQUATIONS: Record<BlendComponent['operation'], three.BlendingEquation> = {
  add: three.AddEquation,
  subtract: three.SubtractEquation,
  'reverse-subtract': three.ReverseSubtractEquation,
  min: three.MinEquation,
  max: three.MaxEquation,
};

const FACTORS: Record<BlendFactor, three.BlendingSrcFactor> = {
  zero: three.ZeroFactor,
  one: three.OneFactor,
  src: three.SrcColorFactor,
  'one-minus-src': three.OneMinusSrcColorFactor,
  'src-alpha': three.SrcAlphaFactor,
  'one-minus-src-alpha': three.OneMinusSrcAlphaFactor,
  dst: three.DstColorFactor,
  'one-minus-dst': three.OneMinusDstColorFactor,
  'dst-alpha': three.DstAlphaFactor,
  'one-minus-dst-alpha': three.OneMinusDstAlphaFactor,
  'src-alpha-saturated': three.SrcAlphaSaturateFactor,
};

/** `BackSide` would swap the winding, and so invert `frontFacing`. `overrideState` culls front faces instead. */
const sideOf = ({ cull }: RenderState): three.Side => (cull === 'none' ? three.DoubleSide : three.FrontSide);

/** three.js casts shadows from back faces. Its lights therefore have no bias by default, and front faces would speckle. */
export function chooseShadowSide(material: three.Material, state: RenderState, wanted: three.Side | null): void {
  material.side = wanted ?? (state.cull === 'back' ? three.BackSide : sideOf(state));
  // A bias keeps lit faces from shading themselves. On back faces it would only let light under a caster.
  material.polygonOffset = isBiased(state) && material.side !== three.BackSide;
}

const isBiased = ({ depthBias }: RenderState): boolean => depthBias.constant !== 0 || depthBias.slope !== 0;

export function materialState({ state, colorTargets }: PassManifest): three.ShaderMaterialParameters {
  const { blend, depth, depthBias, stencil } = state;
  return {
    side: sideOf(state),
    colorWrite: colorTargets.length > 0 && state.colorWrite !== '',
    depthFunc: DEPTH_TESTS[depth.compare],
    depthWrite: depth.write,
    polygonOffset: isBiased(state),
    polygonOffsetFactor: depthBias.slope,
    polygonOffsetUnits: depthBias.constant,
    alphaToCoverage: state.alphaToCoverage,
    ...(blend ? blending(blend) : { blending: three.NoBlending }),
    ...(stencil && stencilling(stencil)),
  };
}

const blending = ({ color, alpha }: BlendState): three.ShaderMaterialParameters => ({
  blending: three.CustomBlending,
  blendEquation: EQUATIONS[color.operation],
  blendSrc: FACTORS[color.srcFactor],
  blendDst: FACTORS[color.dstFactor] as three.BlendingDstFactor,
  blendEquationAlpha: EQUATIONS[alpha.operation],
  blendSrcAlpha: FACTORS[alpha.srcFactor],
  blendDstAlpha: FACTORS[alpha.dstFactor] as three.BlendingDstFactor,
});

const stencilling = ({ front, reference, readMask, writeMask }: StencilState): three.ShaderMaterialParameters => ({
  stencilWrite: true,
  stencilFunc: STENCIL_TESTS[front.compare],
  stencilRef: reference,
  stencilFuncMask: readMask,
  stencilWriteMask: writeMask,
  stencilFail: STENCIL_OPERATIONS[front.failOp],
  stencilZFail: STENCIL_OPERATIONS[front.depthFailOp],
  stencilZPass: STENCIL_OPERATIONS[front.passOp],
});

const masksSomeChannels = ({ colorWrite }: RenderState, material: three.Material): boolean =>
  material.colorWrite && colorWrite !== 'rgba';

/** Sets the state that a three.js material cannot express. The renderer's state cache skips it, so it stays set. */
export function overrideState({ renderer, gl }: Host, state: RenderState, material: three.Material): void {
  const { cull, colorWrite, stencil } = state;
  if (cull === 'front') renderer.state.setCullFace(three.CullFaceFront);
  if (masksSomeChannels(state, material)) {
    renderer.state.buffers.color.setMask(true);
    gl.colorMask(
      colorWrite.includes('r'),
      colorWrite.includes('g'),
      colorWrite.includes('b'),
      colorWrite.includes('a'),
    );
  }
  if (!stencil) return;
  renderer.state.buffers.stencil.setFunc(material.stencilFunc, material.stencilRef, material.stencilFuncMask);
  renderer.state.buffers.stencil.setOp(material.stencilFail, material.stencilZFail, material.stencilZPass);
  setBackStencil(gl, stencil, stencil.back);
}

/** Restores the GL state that the renderer has cached. */
export function restoreState({ renderer, gl }: Host, state: RenderState, material: three.Material): void {
  if (state.cull === 'front') renderer.state.setCullFace(three.CullFaceBack);
  if (masksSomeChannels(state, material)) gl.colorMask(true, true, true, true);
  if (state.stencil) setBackStencil(gl, state.stencil, state.stencil.front);
}

function setBackStencil(gl: WebGL2RenderingContext, { reference, readMask }: StencilState, face: StencilFace): void {
  const { compare, failOp, depthFailOp, passOp } = face;
  gl.stencilFuncSeparate(gl.BACK, STENCIL_TESTS[compare], reference, readMask);
  gl.stencilOpSeparate(
    gl.BACK,
    STENCIL_OPERATIONS[failOp],
    STENCIL_OPERATIONS[depthFailOp],
    STENCIL_OPERATIONS[passOp],
  );
}
