/** The manifest's words, which are WebGPU's, as GL's constants. */

import type { BlendComponent, PassManifest, SamplerState } from '@mordant/format';

type Gl = WebGL2RenderingContext;

/** The rest differ only in case and punctuation. */
const RENAMED: Readonly<Record<string, string>> = {
  'less-equal': 'LEQUAL',
  'greater-equal': 'GEQUAL',
  'not-equal': 'NOTEQUAL',
  'mirror-repeat': 'MIRRORED_REPEAT',
  add: 'FUNC_ADD',
  subtract: 'FUNC_SUBTRACT',
  'reverse-subtract': 'FUNC_REVERSE_SUBTRACT',
  'src-alpha-saturated': 'SRC_ALPHA_SATURATE',
  'increment-clamp': 'INCR',
  'decrement-clamp': 'DECR',
  'increment-wrap': 'INCR_WRAP',
  'decrement-wrap': 'DECR_WRAP',
};

function constantOf(gl: Gl, word: string): number {
  const name =
    RENAMED[word] ??
    word
      .replace(/(src|dst)$/, '$1-color')
      .toUpperCase()
      .replaceAll('-', '_');
  return gl[name as keyof Gl] as number;
}

const SIDES = ['front', 'back'] as const;

/** Looks the constants up once. The result sets all the state that a pass depends on, since the context is shared. */
export function stateSetterOf(gl: Gl, { state, colorTargets }: PassManifest): (toTexture: boolean) => void {
  const { cull, blend, colorWrite, depth, depthBias, stencil, alphaToCoverage } = state;
  const constant = (word: string): number => constantOf(gl, word);
  const [red, green, blue, alpha] = [...'rgba'].map(
    (channel) => colorTargets.length > 0 && colorWrite.includes(channel),
  );
  const blending = (key: keyof BlendComponent): number[] =>
    blend ? [blend.color[key], blend.alpha[key]].map(constant) : [];
  const [colorEquation, alphaEquation] = blending('operation');
  const [colorSource, alphaSource] = blending('srcFactor');
  const [colorDestination, alphaDestination] = blending('dstFactor');
  const faceSetters = (stencil ? SIDES : []).map((name) => {
    const { compare, failOp, depthFailOp, passOp } = stencil![name];
    const [side, test, fail, depthFail, pass] = [name, compare, failOp, depthFailOp, passOp].map(constant);
    return () => {
      gl.stencilFuncSeparate(side!, test!, stencil!.reference, stencil!.readMask);
      gl.stencilOpSeparate(side!, fail!, depthFail!, pass!);
    };
  });
  const depthCompare = constant(depth.compare);
  const toggle = (feature: number, isOn: unknown): void => (isOn ? gl.enable(feature) : gl.disable(feature));

  return (toTexture) => {
    // Drawing upside down reverses the winding.
    gl.frontFace(toTexture ? gl.CW : gl.CCW);
    toggle(gl.CULL_FACE, cull !== 'none');
    gl.cullFace(cull === 'front' ? gl.FRONT : gl.BACK);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(depthCompare);
    gl.depthMask(depth.write);
    toggle(gl.POLYGON_OFFSET_FILL, depthBias.slope || depthBias.constant);
    gl.polygonOffset(depthBias.slope, depthBias.constant);
    gl.colorMask(red!, green!, blue!, alpha!);
    toggle(gl.SAMPLE_ALPHA_TO_COVERAGE, alphaToCoverage);
    toggle(gl.BLEND, blend);
    if (blend) {
      gl.blendEquationSeparate(colorEquation!, alphaEquation!);
      gl.blendFuncSeparate(colorSource!, colorDestination!, alphaSource!, alphaDestination!);
    }
    toggle(gl.STENCIL_TEST, stencil);
    if (stencil) gl.stencilMask(stencil.writeMask);
    for (const setFace of faceSetters) setFace();
  };
}

export function createSampler(gl: Gl, { filter, mipmap, wrap, anisotropy, compare }: SamplerState): WebGLSampler {
  const sampler = gl.createSampler();
  const set = (name: number, word: string): void => gl.samplerParameteri(sampler, name, constantOf(gl, word));
  set(gl.TEXTURE_MAG_FILTER, filter);
  set(gl.TEXTURE_MIN_FILTER, mipmap === 'none' ? filter : `${filter}-mipmap-${mipmap}`);
  [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R].forEach((axis, index) => set(axis, wrap[index]!));
  if (compare) {
    set(gl.TEXTURE_COMPARE_MODE, 'compare-ref-to-texture');
    set(gl.TEXTURE_COMPARE_FUNC, compare);
  }
  const extension = anisotropy > 1 && gl.getExtension('EXT_texture_filter_anisotropic');
  if (extension) gl.samplerParameterf(sampler, extension.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
  return sampler;
}
