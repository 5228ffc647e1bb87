/**
 * A baseline is the material without its parasitic effects only if they leave nothing behind in JavaScript. In instrumented
 * modules the DSL sees each change, and names its line. In others the baseline is recorded before and after, and compared.
 */

import { eachStage, printModule, ShaderError, type Shader, type Variant } from '@mordant/ir';

/** `build` records the variant with all its effects. */
export function checkingPurity<T>(shader: Shader, variant: Variant, guarded: boolean, build: () => T): T {
  if (guarded || !variant.effects.some(({ parasitic }) => parasitic)) return build();
  const before = describeBaseline(shader, variant);
  const built = build();
  if (describeBaseline(shader, variant) === before) return built;
  throw new ShaderError({
    code: 'impure-callback',
    message: `\`${shader.name}\` records other code each time, so its callbacks are not pure, and nothing can be proved of it.`,
    position: shader.site.position(),
    fix: 'Find the JavaScript state that a callback changes, and that outlives it. The command line and `mordant/vite` show its line.',
  });
}

function describeBaseline(shader: Shader, variant: Variant): string {
  const without = variant.effects.filter(({ parasitic }) => parasitic).map(({ name }) => name);
  // It does not look for unused conditions, which the build itself reports with their lines.
  const programs = shader.passes.map((pass) =>
    shader.record({ variant, pass, without, guarded: true, allSites: false }),
  );
  return programs.flatMap((program) => eachStage(program).map(printModule)).join('\n');
}
