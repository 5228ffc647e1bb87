/**
 * A baseline is the material without its parasitic effects only if they leave nothing behind. The DSL's hooks name the line
 * of a change, but not every module has them and not all state is JavaScript's. So the baseline is also recorded before and
 * after the effects have run.
 */

import { eachStage, printModule, ShaderError, type RecordableShader, type Variant } from '@mordant/ir';

/** `build` records the variant with all its effects. */
export function checkingPurity<T>(shader: RecordableShader, variant: Variant, build: () => T): T {
  if (!variant.effects.some(({ parasitic }) => parasitic)) return build();
  const before = describeBaseline(shader, variant);
  const built = build();
  if (describeBaseline(shader, variant) === before) return built;
  throw new ShaderError({
    code: 'impure-callback',
    message: `\`${shader.name}\` records different code each time, so its callbacks are not pure, and nothing can be proved about it.`,
    position: shader.site.position(),
    fix: 'Find the state that a parasitic effect changes, and that outlives its callback. Share values through the surface instead.',
  });
}

function describeBaseline(shader: RecordableShader, variant: Variant): string {
  const without = variant.effects.filter(({ parasitic }) => parasitic).map(({ name }) => name);
  // It does not look for unused conditions, which the build itself reports with their lines.
  const programs = shader.passes.map((pass) =>
    shader.record({ variant, pass, without, instrumented: true, allSites: false }),
  );
  return programs.flatMap((program) => eachStage(program).map(printModule)).join('\n');
}
