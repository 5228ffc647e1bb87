import { EvaluationError, runKernel, type Bindings } from '@mordant/evaluator';
import type { Shader } from '@mordant/ir';
import { buildVariant } from '../build-variant.js';
import { checkNames, choose } from './names.js';
import { resourcesFor } from './resources.js';

export interface DispatchOptions extends Bindings {
  /** How many in X, Y and Z. What is left out is 1. */
  readonly workgroups: readonly number[];
  /** As for `pack`. */
  readonly params?: object | undefined;
  /** Default: the first. */
  readonly variant?: string | undefined;
}

/** What every platform allows along one axis. */
const MAX_WORKGROUPS = 65_535;

/** Runs a kernel on the CPU, from the SPIR-V that ships. It writes into the given storage, and throws as `render` does. */
export function dispatch(shader: Shader, options: DispatchOptions): void {
  const { workgroups } = options;
  const fits = (count: number): boolean => Number.isInteger(count) && count >= 0 && count <= MAX_WORKGROUPS;
  if (!Array.isArray(workgroups) || workgroups.length > 3 || !workgroups.every(fits))
    throw new EvaluationError(`\`workgroups\` must be up to three whole numbers, each from 0 to ${MAX_WORKGROUPS}.`);
  const variant = choose('variant', shader.variants, options.variant ?? shader.variants[0]!.name);
  const built = buildVariant(shader, variant, { guarded: false, without: [] });
  const kernel = built.passes.find(({ stages }) => stages.compute);
  if (!kernel) throw new EvaluationError(`${shader.name} has no kernel. Draw it with \`render\`.`);
  checkNames(built, options);
  const [x = 1, y = 1, z = 1] = workgroups;
  runKernel(kernel.stages.compute!.module, resourcesFor(built, kernel, options.params, options), [x, y, z]);
}
