/** The images that a preset names, beside its values. */

import { ParameterError } from './parameters.js';
import { childOf } from './presets.js';
import { isRecord } from './value-path.js';

/** For each texture, its image's path from the folder of the preset. A list gives layers or faces. */
export type PresetTextures<Name extends string = string> = { readonly [Key in Name]?: string | readonly string[] };

const isPath = (path: unknown): path is string => typeof path === 'string' && path !== '';

/** The paths under a preset's `$textures`, by texture. What is wrong throws a `ParameterError`. */
export function texturesOfPreset(preset: unknown): Map<string, string[]> {
  const given = childOf(preset, '$textures');
  if (given === undefined) return new Map();
  if (!isRecord(given)) throw new ParameterError(`$textures must be an object, but is ${JSON.stringify(given)}.`);
  const entries = Object.entries(given).filter(([, paths]) => paths !== undefined);
  return new Map(entries.map(([name, paths]) => [name, pathsIn(name, paths)]));
}

function pathsIn(name: string, given: unknown): string[] {
  const paths: unknown[] = Array.isArray(given) ? given : [given];
  // A preset that was saved on Windows must name the same files everywhere.
  if (paths.length > 0 && paths.every(isPath)) return paths.map((path) => path.replaceAll('\\', '/'));
  throw new ParameterError(`$textures.${name} must be a path or a list of paths, but is ${JSON.stringify(given)}.`);
}
