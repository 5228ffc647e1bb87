/** Render and sampler states as constants. Initialisers follow the order of the members in `declarations.ts`. */

import type { BlendComponent, BlendState, RenderState, SamplerState, StencilFace, StencilState } from '@mordant/format';
import type { Constants } from './constants.js';
import { ENUMS } from './enums.js';
import { braced, cFloat } from './literals.js';

export function samplerState(
  constants: Constants,
  { filter, mipmap, wrap, anisotropy, compare }: SamplerState,
): string {
  const initialiser = braced(
    ENUMS.filter.constants[filter],
    ENUMS.mipmap.constants[mipmap],
    braced(...wrap.map((axis) => ENUMS.wrap.constants[axis])),
    anisotropy,
    compare !== undefined,
    ENUMS.compare.constants[compare ?? 'never'],
  );
  return constants.one('MordantSamplerState', 'sampler_state', initialiser);
}

export function renderState(constants: Constants, state: RenderState): string {
  const { cull, blend, colorWrite, depth, depthBias, stencil, alphaToCoverage } = state;
  const initialiser = braced(
    ENUMS.cull.constants[cull],
    blend ? constants.one('MordantBlendState', 'blend', blendState(blend)) : 'NULL',
    braced(...['r', 'g', 'b', 'a'].map((channel) => colorWrite.includes(channel))),
    ENUMS.compare.constants[depth.compare],
    depth.write,
    depthBias.constant,
    cFloat(depthBias.slope),
    stencil ? constants.one('MordantStencilState', 'stencil', stencilState(stencil)) : 'NULL',
    alphaToCoverage,
  );
  return constants.one('MordantRenderState', 'state', initialiser);
}

const blendState = ({ color, alpha }: BlendState): string => braced(blendComponent(color), blendComponent(alpha));

const blendComponent = ({ operation, srcFactor, dstFactor }: BlendComponent): string =>
  braced(
    ENUMS.blendOperation.constants[operation],
    ENUMS.blendFactor.constants[srcFactor],
    ENUMS.blendFactor.constants[dstFactor],
  );

const stencilState = ({ front, back, reference, readMask, writeMask }: StencilState): string =>
  braced(stencilFace(front), stencilFace(back), reference, readMask, writeMask);

const stencilFace = ({ compare, failOp, depthFailOp, passOp }: StencilFace): string =>
  braced(
    ENUMS.compare.constants[compare],
    ...[failOp, depthFailOp, passOp].map((word) => ENUMS.stencil.constants[word]),
  );
