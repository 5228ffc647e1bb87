/** From one tier of a post chain to ordinary shaders with a pass for each step, their plans and their bandwidth. */

import { megabytes, percentage, type BandwidthReport, type Display, type Traffic } from '@mordant/analysis';
import { FETCH_OPTION, type PostFormat, type PostPlan } from '@mordant/format';
import {
  FUSIONS,
  ShaderError,
  type Diagnostic,
  type Fusion,
  type PostChainShader,
  type PostSteps,
  type Variant,
} from '@mordant/ir';
import { descriptorOf, TARGETS, type Target } from '@mordant/targets';
import { adviseOnBandwidth } from './advice.js';
import { bytesOf, displayOf, trafficByStep, trafficOf } from './bandwidth.js';
import { fuse, type Group } from './fuse.js';
import { passNameOf, planOf } from './plan.js';
import { schedule, type Step } from './schedule.js';
import { surveyChain, type Survey } from './survey.js';

export interface LoweredChain {
  /** It has one variant. */
  readonly shader: PostSteps;
  readonly targets: readonly Target[];
  readonly plan: PostPlan;
  readonly bandwidth: BandwidthReport;
}

export interface LoweringOptions {
  readonly instrumented: boolean;
  readonly targets: readonly Target[];
  readonly display?: Partial<Display> | undefined;
}

/** More than half is a bottleneck, since the scene's own textures and vertices need the bus too. */
const DEFAULT_BUS_SHARE = 0.5;

/** The tier's own variant, and then one with framebuffer fetch where a target has that and a step can use it. */
export function lowerChain(shader: PostChainShader, variant: Variant, options: LoweringOptions): LoweredChain[] {
  const { fusion, graphs } = shader.chain;
  const display = displayOf(options.display);
  const survey = surveyChain(shader, variant, options.instrumented);
  const groups = forEachFusion((level): Group[] => fuse(survey, level, shader.parameterBlock));
  const byFusion = forEachFusion((level): Traffic => trafficOf(schedule(survey, groups[level], false), display));
  const lower = (made: Variant, steps: readonly Step[], targets: readonly Target[]): LoweredChain => {
    const plan = planOf(steps);
    const intermediates = plan.targets.filter(({ role }) => role === 'intermediate');
    const images = steps.slice(0, -1).map(({ node }) => node);
    const bandwidth: BandwidthReport = {
      ...trafficOf(steps, display),
      display,
      budget: { busShare: DEFAULT_BUS_SHARE, ...graphs.get(variant.tier)!.budget },
      steps: trafficByStep(steps, display),
      fusion,
      byFusion,
      targetBytes: { reused: bytesOf(intermediates, display), separate: bytesOf(images, display) },
      deadPasses: survey.dead,
      advice: adviseOnBandwidth(steps, display, byFusion[fusion].bytes - byFusion.full.bytes),
    };
    return { shader: shaderOf(shader, made, survey, steps), targets, plan, bandwidth };
  };
  const plain = lower(variant, schedule(survey, groups[fusion], false), options.targets);
  const fetchTargets = fetchTargetsOf(shader).filter((target) => options.targets.includes(target));
  const fetching = schedule(survey, groups[fusion], fetchTargets.length > 0);
  if (!fetching.some(({ fetched }) => fetched)) return [plain];
  const withFetch = { ...variant, name: `${variant.name}-${FETCH_OPTION}`, options: [FETCH_OPTION] };
  return [plain, lower(withFetch, fetching, fetchTargets)];
}

function fetchTargetsOf({ chain: { fetchOn }, site }: PostChainShader): Target[] {
  const able = TARGETS.filter((target) => descriptorOf(target).framebufferFetch);
  const stray = fetchOn?.find((name) => !able.some((target) => target === name));
  if (stray === undefined)
    return able.filter((target) => fetchOn?.includes(target) ?? descriptorOf(target).framebufferFetch === 'by default');
  throw new ShaderError({
    code: 'bad-option',
    message: `\`framebufferFetch\` names \`${stray}\`, which is not a target with framebuffer fetch.`,
    position: site.position(),
    fix: `Use one of: ${able.join(', ')}.`,
  });
}

const forEachFusion = <T>(make: (level: Fusion) => T): Record<Fusion, T> =>
  Object.fromEntries(FUSIONS.map((level) => [level, make(level)])) as Record<Fusion, T>;

function shaderOf(
  { chain, ...shader }: PostChainShader,
  variant: Variant,
  { opaque }: Survey,
  steps: readonly Step[],
): PostSteps {
  const passes = steps.map((step) => ({ name: passNameOf(step, steps), state: chain.state }));
  return {
    ...shader,
    kind: 'post-steps',
    variants: [variant],
    passes,
    record(request) {
      const { node, inlined, fetched } = steps[passes.findIndex(({ name }) => name === request.pass.name)]!;
      const step = { draws: node.name, inlined: inlined.map(({ name }) => name), opaque, fetched: fetched?.name };
      return chain.record(step, request).program;
    },
  };
}

/** The colour formats of the render pass that a step is drawn in. */
export function colorFormatsOf({ steps, targets }: PostPlan, index: number): PostFormat[] {
  const { fetches, target } = steps[index + 1]?.fetches ? steps[index + 1]! : steps[index]!;
  const names = fetches ? [fetches.target, target] : [target];
  return names.map((name) => targets.find((candidate) => candidate.name === name)!.format);
}

export function checkBandwidth({ shader, bandwidth }: LoweredChain): Diagnostic[] {
  const { bytes, busShare, budget, display, advice } = bandwidth;
  const excesses = [
    bytes > 1e6 * (budget.megabytes ?? Infinity) && `${budget.megabytes} MB`,
    busShare > (budget.busShare ?? Infinity) && `${percentage(budget.busShare!)} of the bus`,
  ].filter((excess) => excess !== false);
  if (excesses.length === 0) return [];
  const { width, height, fps, bus } = display;
  return [
    {
      code: 'bandwidth-budget',
      message:
        `\`${shader.name}\` (${shader.variants[0]!.name}) moves ${megabytes(bytes)} a frame at ${width}×${height}, ` +
        `which at ${fps} fps is ${percentage(busShare)} of ${bus} GB/s. Its budget is ${excesses.join(' and ')}.`,
      position: shader.site.position(),
      advice,
      fix: "Use smaller formats or sizes, drop a pass from this tier, or raise the chain's `budget`.",
    },
  ];
}
