/** Sets of parameter values, and the checks that a material's effects make on them. */

import { ParameterError, texturesOfPreset, toCells, withDefaults, type GroupParameter } from '@mordant/format';
import { ShaderError, type ParameterFinding } from '@mordant/ir';
import { checkKeys, checkName } from '../declarations.js';
import { describe, diagnose, fail } from '../errors.js';
import { storable } from '../param.js';
import type { Effect } from './effect.js';

/** Sets of parameter values, by name. Each is what a host would give to `pack`, and may name images under `$textures`. */
export type Presets = { readonly [name: string]: object };

type Values = Readonly<Record<string, unknown>>;

/** The values, which must be allowed, with the defaults filled in and in a form that JSON can hold. */
function allowed(parameters: GroupParameter, values: unknown): Values {
  toCells(parameters, values);
  return storable(parameters, withDefaults(parameters, values)) as Values;
}

function storableTextures(preset: unknown): Values {
  const named = Array.from(texturesOfPreset(preset), ([name, paths]) => [name, paths.length > 1 ? paths : paths[0]]);
  return named.length > 0 ? { $textures: Object.fromEntries(named) } : {};
}

export function completePresets(parameters: GroupParameter, presets: Presets): Record<string, object> {
  checkKeys('`presets`', presets, Object.keys(presets));
  const completed = Object.entries(presets).map(([name, values]) => {
    checkName('a preset', name);
    try {
      return [name, { ...allowed(parameters, values), ...storableTextures(values) }];
    } catch (error) {
      if (!(error instanceof ParameterError)) throw error;
      return fail('bad-preset', `Preset \`${name}\`: ${error.message}`, 'Give values that the parameters allow.');
    }
  });
  return Object.fromEntries(completed);
}

export function checkValues(
  parameters: GroupParameter,
  effects: readonly Effect[],
  given: unknown,
): ParameterFinding[] {
  const values = allowed(parameters, given);
  return effects.flatMap((effect) =>
    findingsOf(effect, values[effect.name] as Values).map(({ parameter, message, fix }) => ({
      parameter: parameter ? `${effect.name}.${parameter}` : effect.name,
      message,
      fix,
    })),
  );
}

const isFinding = (found: Partial<ParameterFinding> | undefined): boolean =>
  [found?.parameter, found?.message, found?.fix].every((text) => typeof text === 'string');

function findingsOf({ definition, name, owner }: Effect, values: Values): readonly ParameterFinding[] {
  let found: unknown;
  try {
    found = definition.check ? definition.check(values) : [];
  } catch (thrown) {
    throw new ShaderError(...diagnose(thrown));
  }
  if (Array.isArray(found) && found.every(isFinding)) return found as ParameterFinding[];
  return fail(
    'bad-output',
    `The \`check\` of \`${name}\` returned ${describe(found)}.`,
    'Return a list of `{ parameter, message, fix }`, each a string, or an empty list.',
    { site: owner.site },
  );
}
