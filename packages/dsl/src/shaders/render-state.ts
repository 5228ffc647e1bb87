import type {
  BlendComponent,
  BlendFactor,
  BlendState,
  RenderState,
  StencilFace,
  StencilOperation,
  StencilState,
} from '@mordant/format';
import { checkChoice, checkInteger, checkKeys } from '../declarations.js';
import { fail } from '../errors.js';
import { COMPARE_FUNCTIONS } from '../sampler.js';

/** The stencil test of a pass. It holds for both faces, except as `back` says. */
export interface StencilOptions extends Partial<StencilFace>, Partial<Omit<StencilState, 'front' | 'back'>> {
  /** Where back faces differ from front faces. */
  readonly back?: Partial<StencilFace>;
}

/** The render state of a pass. */
export interface StateOptions {
  /** Default: `back`. */
  readonly cull?: RenderState['cull'];
  readonly blend?: keyof typeof BLENDS | BlendState;
  /** Letters of `rgba`. Default: all four. */
  readonly colorWrite?: string;
  /** Default: `less-equal`, written unless there is blending. */
  readonly depth?: Partial<RenderState['depth']>;
  readonly depthBias?: Partial<RenderState['depthBias']>;
  readonly stencil?: StencilOptions;
  readonly alphaToCoverage?: boolean;
}

const adding = (srcFactor: BlendFactor, dstFactor: BlendFactor): BlendComponent => ({
  operation: 'add',
  srcFactor,
  dstFactor,
});

const BLENDS = {
  none: null,
  alpha: { color: adding('src-alpha', 'one-minus-src-alpha'), alpha: adding('one', 'one-minus-src-alpha') },
  premultiplied: { color: adding('one', 'one-minus-src-alpha'), alpha: adding('one', 'one-minus-src-alpha') },
  additive: { color: adding('one', 'one'), alpha: adding('zero', 'one') },
  multiply: { color: adding('dst', 'zero'), alpha: adding('zero', 'one') },
};

// prettier-ignore
const BLEND_FACTORS: readonly BlendFactor[] = [
  'zero', 'one', 'src', 'one-minus-src', 'src-alpha', 'one-minus-src-alpha',
  'dst', 'one-minus-dst', 'dst-alpha', 'one-minus-dst-alpha', 'src-alpha-saturated',
];

// prettier-ignore
const STENCIL_OPERATIONS: readonly StencilOperation[] = [
  'keep', 'zero', 'replace', 'invert', 'increment-clamp', 'decrement-clamp', 'increment-wrap', 'decrement-wrap',
];

const FACE_KEYS = ['compare', 'failOp', 'depthFailOp', 'passOp'];

export function resolveRenderState(options: StateOptions = {}, defaultCull: RenderState['cull'] = 'back'): RenderState {
  checkKeys('`state`', options, ['cull', 'blend', 'colorWrite', 'depth', 'depthBias', 'stencil', 'alphaToCoverage']);
  const { depth = {}, depthBias = {}, colorWrite = 'rgba' } = options;
  checkKeys('`depth`', depth, ['compare', 'write']);
  checkKeys('`depthBias`', depthBias, ['constant', 'slope']);
  if (!/^r?g?b?a?$/.test(colorWrite))
    fail(
      'bad-option',
      `\`colorWrite\` cannot be ${JSON.stringify(colorWrite)}.`,
      'Use letters of `rgba`, in that order.',
    );
  if (!Number.isFinite(depthBias.slope ?? 0))
    fail('bad-option', 'The slope of `depthBias` is not a finite number.', 'Use one such as 1.5.');
  const blend = resolveBlend(options.blend ?? 'none');
  return {
    cull: checkChoice('`cull`', options.cull ?? defaultCull, ['none', 'front', 'back'] as const),
    blend,
    colorWrite,
    depth: {
      compare: checkChoice('`compare`', depth.compare ?? 'less-equal', COMPARE_FUNCTIONS),
      write: checkChoice('`write`', depth.write ?? !blend, [true, false]),
    },
    depthBias: {
      constant: checkInteger('`constant`', depthBias.constant ?? 0, -(2 ** 24), 2 ** 24),
      slope: depthBias.slope ?? 0,
    },
    stencil: options.stencil ? resolveStencil(options.stencil) : null,
    alphaToCoverage: checkChoice('`alphaToCoverage`', options.alphaToCoverage ?? false, [true, false]),
  };
}

function resolveBlend(blend: NonNullable<StateOptions['blend']>): BlendState | null {
  if (typeof blend === 'string') return BLENDS[checkChoice('`blend`', blend, Object.keys(BLENDS) as (typeof blend)[])];
  checkKeys('`blend`', blend, ['color', 'alpha'], ['color', 'alpha']);
  return { color: resolveBlendComponent(blend.color), alpha: resolveBlendComponent(blend.alpha) };
}

function resolveBlendComponent(component: BlendComponent): BlendComponent {
  checkKeys('A blend', component, ['operation', 'srcFactor', 'dstFactor']);
  const operation = checkChoice('`operation`', component.operation, [
    'add',
    'subtract',
    'reverse-subtract',
    'min',
    'max',
  ] as const);
  // GL and Metal ignore the factors of min and max, and WebGPU refuses any but one.
  const factors = operation === 'min' || operation === 'max' ? (['one'] as const) : BLEND_FACTORS;
  return {
    operation,
    srcFactor: checkChoice('`srcFactor`', component.srcFactor, factors),
    dstFactor: checkChoice(
      '`dstFactor`',
      component.dstFactor,
      factors.filter((factor) => factor !== 'src-alpha-saturated'),
    ),
  };
}

function resolveStencil(options: StencilOptions): StencilState {
  checkKeys('`stencil`', options, [...FACE_KEYS, 'back', 'reference', 'readMask', 'writeMask']);
  checkKeys('`back`', options.back ?? {}, FACE_KEYS);
  return {
    front: resolveFace(options),
    back: resolveFace({ ...options, ...options.back }),
    reference: checkInteger('`reference`', options.reference ?? 0, 0, 255),
    readMask: checkInteger('`readMask`', options.readMask ?? 255, 0, 255),
    writeMask: checkInteger('`writeMask`', options.writeMask ?? 255, 0, 255),
  };
}

const resolveFace = ({
  compare = 'always',
  failOp = 'keep',
  depthFailOp = 'keep',
  passOp = 'keep',
}: Partial<StencilFace>): StencilFace => ({
  compare: checkChoice('`compare`', compare, COMPARE_FUNCTIONS),
  failOp: checkChoice('`failOp`', failOp, STENCIL_OPERATIONS),
  depthFailOp: checkChoice('`depthFailOp`', depthFailOp, STENCIL_OPERATIONS),
  passOp: checkChoice('`passOp`', passOp, STENCIL_OPERATIONS),
});
