import { POST_FORMATS, type PostFormat, type RenderState } from '@mordant/format';
import {
  FUSIONS,
  type BandwidthBudget,
  type DeclaredShader,
  type Fusion,
  type PostChain,
  type PostChainShader,
} from '@mordant/ir';
import { checkChoice, checkFileName, checkKeys, checkList } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { describeParams } from '../param.js';
import { coverScreen, SCREEN_STATE } from '../shaders/fullscreen.js';
import { layOutParameters } from '../shaders/parameter-block.js';
import { declarePlatforms, type PlatformOption } from '../platforms.js';
import { declareShader, DEFAULT_TIER, plainVariant } from '../shaders/plain-shader.js';
import { resolveRenderState } from '../shaders/render-state.js';
import { recordStages } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import type { Vec2 } from '../values/types.js';
import { gatherParams, placeImages, type PlacedImage } from './graph.js';
import { checkFormat, checkImage, PostImage } from './pass.js';
import { declareScreen, StepRecorder } from './step.js';

/** What `postChain` takes. */
export interface PostChainDefinition<Input extends string, Tier extends string> extends PlatformOption {
  /** The format of each image that states none. Default: `rgba16float`. */
  readonly format?: PostFormat;
  /** What the host draws first, at the size of the screen. Default: `scene`, in the chain's format. */
  readonly inputs?: { readonly [Name in Input]: PostFormat };
  /** Default: `rgba8unorm`, with an alpha of 1. */
  readonly output?: { readonly format?: PostFormat; readonly alpha?: boolean };
  /** Default: `full`. */
  readonly fusion?: Fusion;
  /** The targets that also get a variant with framebuffer fetch, where that saves anything. Default: `msl`. */
  readonly framebufferFetch?: readonly string[];
  readonly budget?: BandwidthBudget;
  /** Default: one, named `default`. */
  readonly tiers?: { readonly [Name in Tier]: { readonly budget?: BandwidthBudget } };
  /** Runs once for each tier, and returns the output. */
  build(inputs: { readonly [Name in NoInfer<Input>]: PostImage }, tier: NoInfer<Tier>): PostImage;
}

const OPTIONS = ['format', 'inputs', 'output', 'fusion', 'framebufferFetch', 'budget', 'tiers', 'platforms', 'build'];

/** Passes over the whole screen, which the compiler makes into shaders and a plan. */
export function postChain<Input extends string = 'scene', Tier extends string = 'default'>(
  name: string,
  given: PostChainDefinition<Input, Tier>,
): PostChainShader {
  checkFileName('a shader', name, { dashes: true });
  checkKeys('`postChain`', given, OPTIONS, ['build']);
  const definition = given as PostChainDefinition<string, string>;
  const { output = {}, fusion = 'full', framebufferFetch, tiers = { [DEFAULT_TIER]: {} } } = definition;
  checkKeys('`output`', output, ['format', 'alpha']);
  const images = buildTiers(definition, Object.keys(tiers));
  const parameters = describeParams(gatherParams([...images.values()].flatMap((ofTier) => [...ofTier.values()])));
  const shader = declareShader({ name, site: captureSite(), parameters, parameterBlock: layOutParameters(parameters) });
  const state = resolveRenderState(SCREEN_STATE);
  const graphs = Object.entries(tiers).map(([tier, settings]) => {
    checkKeys(`Tier \`${tier}\``, settings, ['budget']);
    const budget = { ...checkBudget(definition.budget), ...checkBudget(settings.budget) };
    return [tier, { nodes: [...images.get(tier)!.values()].map(({ node }) => node), budget }] as const;
  });
  return {
    ...shader,
    ...declarePlatforms(definition),
    kind: 'post',
    variants: graphs.map(([tier]) => plainVariant(tier)),
    chain: {
      fusion: checkChoice('`fusion`', fusion, FUSIONS),
      fetchOn: framebufferFetch && checkList('`framebufferFetch`', framebufferFetch).map(String),
      state,
      keepsAlpha: checkChoice('`alpha`', output.alpha ?? false, [false, true]),
      graphs: new Map(graphs),
      record: stepRecorderOf(shader, images, state),
    },
  };
}

type ImagesByTier = ReadonlyMap<string, ReadonlyMap<string, PlacedImage>>;

function buildTiers(definition: PostChainDefinition<string, string>, tiers: readonly string[]): ImagesByTier {
  if (tiers.length === 0) fail('bad-option', '`tiers` is empty.', 'Name a tier, or leave `tiers` out.');
  const format = checkFormat('`format`', definition.format ?? 'rgba16float');
  const outputFormat = checkFormat("The output's `format`", definition.output?.format ?? 'rgba8unorm');
  if (definition.output?.alpha && POST_FORMATS[outputFormat].channels < 4)
    fail('bad-option', `An output of ${outputFormat} has no room for alpha.`, 'Choose a format with four channels.');
  const inputs = Object.entries(definition.inputs ?? { scene: format }).map(([name, ofInput]) => {
    checkFileName('an input', name);
    return new PostImage(name, 1, checkFormat(`The format of input \`${name}\``, ofInput));
  });
  const byName = Object.fromEntries(inputs.map((input) => [input.name, input]));
  return new Map(
    tiers.map((tier) => {
      checkFileName('a tier', tier);
      const output = checkImage('The result of `build`', definition.build(byName, tier));
      return [tier, placeImages(output, { inputs, format, outputFormat })];
    }),
  );
}

function checkBudget(budget: BandwidthBudget = {}): BandwidthBudget {
  checkKeys("A chain's `budget`", budget, ['megabytes', 'busShare']);
  const limits = Object.entries(budget).filter(([, limit]) => limit !== undefined);
  for (const [key, limit] of limits) {
    if (Number.isFinite(limit) && limit > 0 && (key === 'megabytes' || limit <= 1)) continue;
    const fix = key === 'megabytes' ? 'Use a number above 0.' : 'Use a share above 0 and up to 1, such as 0.25.';
    fail('bad-option', `\`${key}\` cannot be ${describe(limit)}.`, fix);
  }
  return Object.fromEntries(limits);
}

function stepRecorderOf(
  { name, site, parameterBlock }: DeclaredShader & { readonly parameterBlock: ReturnType<typeof layOutParameters> },
  byTier: ImagesByTier,
  state: RenderState,
): PostChain['record'] {
  const screen = declareScreen();
  return (step, request) => {
    const images = byTier.get(request.variant.tier)!;
    let recorded!: StepRecorder;
    const program = recordStages<Record<never, never>, { uv: Vec2 }>(
      {
        owner: { kind: 'shader', name, site },
        attributes: [],
        invariant: false,
        vertex: coverScreen,
        fragment({ varyings }, recorder) {
          recorded = new StepRecorder(recorder, { images, screen, params: parameterBlock.read() }, step);
          recorded.record(varyings.uv);
          return {};
        },
      },
      { ...request, pass: { name: step.draws, state } },
    );
    return { program, taps: recorded.taps };
  };
}
