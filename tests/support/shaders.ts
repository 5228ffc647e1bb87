/** Short ways to make, record and build shaders in tests. */

import { mapBodies, printModule, validate } from '@mordant/ir';
import { fullscreen, param } from 'mordant';
import { analyse, compile } from 'mordant/compiler';

const PARAMS = {
  on: param.toggle(true),
  other: param.toggle(true),
  amount: param.float(0.5),
  count: param.int(2, { min: 0, max: 4 }),
  any: param.int(2),
};

/** A fullscreen shader with a few parameters at hand. */
export const screen = (fragment, params = PARAMS, name = 'test') => fullscreen(name, { params, fragment });

export function record(shader, stage = 'fragment') {
  const module = shader.record({
    variant: shader.variants[0],
    pass: shader.passes[0],
    without: [],
    allSites: false,
    instrumented: true,
  })[stage];
  validate(module);
  return module;
}

/** The IR of a fragment after passes on its bodies, each of which must leave it valid. */
export function printAfter(passes, fragment) {
  let module = record(screen(fragment));
  for (const pass of [passes].flat()) {
    module = mapBodies(module, pass);
    validate(module);
  }
  return printModule(module);
}

export function leavesAlone(pass, fragment) {
  const module = record(screen(fragment));
  return mapBodies(module, pass) === module;
}

/** The diagnostics of a shader, or of declaring it. */
export function faultsOf(declare, options = {}) {
  try {
    return analyse(declare(), { instrumented: true, verify: true, ...options }).diagnostics;
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics;
  }
}

export const codesOf = (declare, options) => faultsOf(declare, options).map(({ code }) => code);

export const variantOf = (shader, options) =>
  analyse(shader, { instrumented: true, verify: true, ...options }).shaders[0].variants[0];

export async function bundleOf(shaders, target) {
  const { report, bundles } = await compile(shaders, { targets: [target], instrumented: true, verify: true });
  if (!report.ok) throw new Error(report.diagnostics.map(({ message }) => message).join('\n'));
  return bundles[target];
}

export async function codeOf(shader, target, stage = 'fragment') {
  const { manifest, files } = await bundleOf(shader, target);
  return files.get(manifest.shaders[0].variants[0].passes[0].stages[stage].file);
}
