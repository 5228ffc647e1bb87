/** Render state as Godot's `render_mode` and `stencil_mode`, and which passes share one of its materials. */

import {
  SHADOW_PASS,
  type BlendState,
  type CompareFunction,
  type RenderState,
  type StencilState,
} from '@mordant/format';
import type { Pass } from '@mordant/ir';

interface Blend {
  readonly mode: string;
  /** Godot weighs what it adds by `ALPHA`, which is 1 unless it is written. */
  readonly readsAlpha: boolean;
}

/** By the operation and factors for colour. */
const BLENDS: Readonly<Record<string, Blend>> = {
  'add src-alpha one-minus-src-alpha': { mode: 'blend_mix', readsAlpha: true },
  'add one one-minus-src-alpha': { mode: 'blend_premul_alpha', readsAlpha: true },
  'add src-alpha one': { mode: 'blend_add', readsAlpha: true },
  'add one one': { mode: 'blend_add', readsAlpha: false },
  'add dst zero': { mode: 'blend_mul', readsAlpha: false },
  'add zero src': { mode: 'blend_mul', readsAlpha: false },
  'reverse-subtract src-alpha one': { mode: 'blend_sub', readsAlpha: true },
  'reverse-subtract one one': { mode: 'blend_sub', readsAlpha: false },
};

export const godotBlendOf = ({ color }: BlendState): Blend | undefined =>
  BLENDS[`${color.operation} ${color.srcFactor} ${color.dstFactor}`];

/** Godot's default test passes equal depths, and its inverted one does not. */
const DEPTH_TESTS: { readonly [Compare in CompareFunction]?: readonly string[] } = {
  'less-equal': [],
  less: [],
  greater: ['depth_test_inverted'],
  always: ['depth_test_disabled'],
};

const CULL_MODES = { back: 'cull_back', front: 'cull_front', none: 'cull_disabled' };

/** One material of a `next_pass` chain. */
export interface GodotLayer {
  readonly pass: Pass;
  /** Godot has no test for equal depth, so a pass that lays depth for one runs inside it, for its discards. */
  readonly prepass: Pass | undefined;
  readonly state: RenderState;
}

function isPrepassOf(first: Pass | undefined, second: Pass | undefined): boolean {
  if (!first || !second) return false;
  const { colorWrite, depth, cull, stencil } = first.state;
  const laysDepth = colorWrite === '' && depth.write && depth.compare.startsWith('less') && !stencil;
  return laysDepth && second.state.depth.compare === 'equal' && second.state.cull === cull && !second.state.blend;
}

export function godotLayersOf(passes: readonly Pass[]): GodotLayer[] {
  const drawn = passes.filter(({ name }) => name !== SHADOW_PASS);
  return drawn.flatMap((pass, index) => {
    if (isPrepassOf(pass, drawn[index + 1])) return [];
    const prepass = isPrepassOf(drawn[index - 1], pass) ? drawn[index - 1] : undefined;
    return { pass, prepass, state: prepass ? { ...pass.state, depth: prepass.state.depth } : pass.state };
  });
}

export function godotRenderModesOf(state: RenderState, isTransparent: boolean, hasShadow: boolean): string[] {
  const { cull, blend, depth } = state;
  // A transparent material casts a shadow only with a depth pre-pass, which `depth_draw_never` would turn off.
  const needsPrepass = isTransparent && hasShadow;
  const depthDraw = depth.write ? (isTransparent ? 'always' : 'opaque') : needsPrepass ? 'opaque' : 'never';
  return [
    blend ? godotBlendOf(blend)!.mode : 'blend_mix',
    `depth_draw_${depthDraw}`,
    ...(needsPrepass ? ['depth_prepass_alpha'] : []),
    ...DEPTH_TESTS[depth.compare]!,
    CULL_MODES[cull],
  ];
}

export function godotStencilModesOf({ front, reference }: StencilState): string[] {
  const compare = front.compare.replace(/^(less|greater)-/, '$1_or_').replace('-', '_');
  return [
    ...(front.compare === 'always' ? [] : ['read']),
    ...(front.passOp === 'replace' ? ['write'] : []),
    ...(front.depthFailOp === 'replace' ? ['write_depth_fail'] : []),
    `compare_${compare}`,
    String(reference),
  ];
}

function lackedByStencil({ front, back, readMask, writeMask }: StencilState): string | undefined {
  if (JSON.stringify(front) !== JSON.stringify(back)) return 'a stencil test that differs between the faces';
  if (readMask !== 0xff || writeMask !== 0xff) return 'stencil masks';
  if (front.compare === 'never') return 'the stencil test `never`';
  if (front.failOp !== 'keep') return 'a write where the stencil test fails';
  const operation = [front.passOp, front.depthFailOp].find((one) => one !== 'keep' && one !== 'replace');
  return operation && `the stencil operation \`${operation}\``;
}

export function godotLacksForPass(pass: Pass, passes: readonly Pass[]): string | undefined {
  const layers = godotLayersOf(passes);
  // The state of a shadow, with its bias, is the light's own.
  if (pass.name === SHADOW_PASS) return layers.length === 0 ? 'a material that draws only a shadow' : undefined;
  const { blend, colorWrite, depth, depthBias, stencil, alphaToCoverage } =
    layers.find((layer) => layer.pass.name === pass.name)?.state ?? pass.state;
  if (blend && !godotBlendOf(blend))
    return `the blend \`${blend.color.operation}\` of \`${blend.color.srcFactor}\` and \`${blend.color.dstFactor}\``;
  if (colorWrite !== 'rgba' && colorWrite !== '') return 'a write to only some colour channels';
  if (!DEPTH_TESTS[depth.compare]) return `the depth test \`${depth.compare}\``;
  if (depthBias.constant !== 0 || depthBias.slope !== 0) return 'a depth bias';
  if (alphaToCoverage) return 'alpha to coverage';
  return stencil ? lackedByStencil(stencil) : undefined;
}
