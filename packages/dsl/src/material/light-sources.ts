/** Checks the lights that an engine hands to a base. `tsc` cannot see the size of a formula, so a wrong one is caught here. */

import { F32, VEC2, VEC3, type Type } from '@mordant/ir';
import { checkSpelling } from '../declarations.js';
import { toType } from '../recording/operands.js';
import { termOf } from '../recording/term.js';
import { wrap } from '../values/objects.js';
import { unassignable } from '../values/read-only.js';
import { forThisCall } from './engine-calls.js';
import type { Environment, GivenEnvironment, GivenLight, Light } from './surface.js';

/** What a response is to: one light, the environment or nothing. */
export interface Source {
  readonly light?: Light;
  readonly environment?: Environment;
}

export interface GivenSource {
  readonly light?: GivenLight;
  readonly environment?: GivenEnvironment;
}

/** A value of the right type stays as it is, so a uniform is still loaded only where it is used. */
export const typed = <T>(value: unknown, type: Type, subject: string): T =>
  termOf(value)?.type === type ? (value as T) : wrap(toType(value, type, subject));

const LIGHT_FIX = 'Change `response.color`, or in a base give another light to `inherited({ light })`.';

export const checkSource = (given: GivenSource): Source => ({
  ...('light' in given && { light: unassignable('light', checkLight(given.light!), LIGHT_FIX) }),
  ...('environment' in given && { environment: checkEnvironment(given.environment!) }),
});

/** An engine may add fields of its own, and leave out what its bases never read. */
function withTypes<T>(subject: string, given: object, types: Readonly<Record<string, Type>>): T {
  const known = Object.entries(types).filter(([name]) => Reflect.get(given, name) !== undefined);
  const wrong = known.filter(([name, type]) => termOf(Reflect.get(given, name))?.type !== type);
  if (wrong.length === 0) return given as T;
  const converted = wrong.map(([name, type]) => [
    name,
    typed(Reflect.get(given, name), type, `${subject}'s \`${name}\``),
  ]);
  return { ...given, ...Object.fromEntries(converted) } as T;
}

function checkLight(given: GivenLight): Light {
  checkSpelling('A light', given, ['direction', 'color', 'shadow']);
  const light = withTypes<Light>('A light', Object(given) as object, { direction: VEC3, color: VEC3 });
  if (!light.shadow) return light;
  return { ...light, shadow: withTypes<Light['shadow']>('A shadow', light.shadow, { color: VEC3, visibility: F32 }) };
}

function checkEnvironment(given: GivenEnvironment): Environment {
  checkSpelling('An environment', given, ['diffuse', 'specular', 'splitSum']);
  const checked =
    (name: keyof Environment, result: Type, ...parameters: Type[]) =>
    (...args: unknown[]): never => {
      const values = parameters.map((type, index) => typed(args[index], type, `Argument ${index + 1} of \`${name}\``));
      const answer: unknown = forThisCall(() => Reflect.apply(given[name]!, given, values));
      return typed(answer, result, `The result of \`${name}\``);
    };
  return {
    ...(given as object),
    diffuse: checked('diffuse', VEC3, VEC3),
    specular: checked('specular', VEC3, VEC3, F32),
    ...(given.splitSum && { splitSum: checked('splitSum', VEC2, F32, F32) }),
  };
}
