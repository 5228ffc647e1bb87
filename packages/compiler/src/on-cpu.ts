/** Builds a variant, and hands it to the evaluator. */

import {
  checkBuffers,
  choose,
  drawScene,
  drawSteps,
  EvaluationError,
  resourcesFor,
  runKernel,
  type Bindings,
  type Rendering,
  type RenderOptions,
} from '@mordant/evaluator';
import type { BuiltVariant, RecordableShader, Shader, Variant } from '@mordant/ir';
import { buildVariant } from './build-variant.js';
import { lowerChain } from './post/lower.js';

/** The options of `dispatch`. */
export interface DispatchOptions extends Bindings {
  /** The number of workgroups in X, Y and Z. An axis that is left out has 1. */
  readonly workgroups: readonly number[];
  /** Parameter values, as for `pack`. */
  readonly params?: object | undefined;
  /** The name of a variant. Default: the first. */
  readonly variant?: string | undefined;
}

const DEFAULT_RENDER_SIZE = 512;
const MAX_RENDER_SIZE = 4096;

/**
 * Draws a shader on the CPU, from the SPIR-V that ships. It throws a `ShaderError` for a faulty shader, and another
 * error, which names the option, for a faulty option. Budgets and proofs play no part.
 */
export function render(shader: Shader, options: RenderOptions = {}): Rendering {
  const { width = DEFAULT_RENDER_SIZE, height = width, instrumented = false } = options;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_RENDER_SIZE))
    throw new EvaluationError(
      `A picture's width and height must be from 1 to ${MAX_RENDER_SIZE}, not ${width} and ${height}.`,
    );
  const variant = variantOf(shader, options);
  if (shader.kind === 'post') {
    if (options.passes) throw new EvaluationError(`${shader.name} is a post chain, so its passes are drawn together.`);
    const { shader: steps, plan } = lowerChain(shader, variant, { instrumented, targets: [] })[0]!;
    return drawSteps(buildFor(steps, variant, options), plan, options, { width, height });
  }
  const built = buildFor(shader, variant, options);
  // This throws for a misspelt surface field, as a build would. Warnings are left for `build` to print.
  if (shader.kind === 'material') shader.findUnreadFields(instrumented);
  return drawScene(built, options, { width, height });
}

/** What every platform allows along one axis. */
const MAX_WORKGROUPS = 65_535;

/** Runs a kernel on the CPU, from the SPIR-V that ships. It writes into the given storage, and throws as `render` does. */
export function dispatch(shader: Shader, options: DispatchOptions): void {
  const { workgroups } = options;
  const fits = (count: number): boolean => Number.isInteger(count) && count >= 0 && count <= MAX_WORKGROUPS;
  if (!Array.isArray(workgroups) || workgroups.length > 3 || !workgroups.every(fits))
    throw new EvaluationError(`\`workgroups\` must be up to three whole numbers, each from 0 to ${MAX_WORKGROUPS}.`);
  if (shader.kind === 'post') throw new EvaluationError(`${shader.name} has no kernel. Draw it with \`render\`.`);
  const built = buildFor(shader, variantOf(shader, options), options);
  const kernel = built.passes.find(({ stages }) => stages.compute);
  if (!kernel) throw new EvaluationError(`${shader.name} has no kernel. Draw it with \`render\`.`);
  const [x = 1, y = 1, z = 1] = workgroups;
  runKernel(kernel.stages.compute!.module, resourcesFor(built, kernel, options.params, options), [x, y, z]);
}

const variantOf = ({ variants }: Shader, { variant }: Pick<RenderOptions, 'variant'>): Variant =>
  choose('variant', variants, variant ?? variants[0]!.name);

/** A misspelt name would leave a neutral texture in the picture. One that only another variant uses is no fault. */
function buildFor(shader: RecordableShader, variant: Variant, options: RenderOptions): BuiltVariant {
  const { instrumented = false, textures = {}, uniforms = {} } = options;
  const build = (chosen: Variant): BuiltVariant => buildVariant(shader, chosen, { instrumented, without: [] });
  const built = build(variant);
  for (const [kind, label, names] of [
    ['textures', 'texture', Object.keys(textures)],
    ['blocks', 'uniform block', Object.keys(uniforms)],
  ] as const) {
    const usedBy = ({ passes }: BuiltVariant): { name: string }[] =>
      passes.flatMap(({ resources }) => [...resources[kind]]);
    const strays = names.filter((name) => !usedBy(built).some((used) => used.name === name));
    const everywhere = strays.length === 0 ? [] : shader.variants.map(build).flatMap(usedBy);
    for (const name of strays) choose(label, everywhere, name);
  }
  const buffers = built.passes.flatMap(({ resources }) => resources.storageBuffers.map(({ resource }) => resource));
  checkBuffers(buffers, options);
  return built;
}
