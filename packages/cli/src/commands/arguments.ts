/** The options that `render` and `bake` share. */

import { readFileSync } from 'node:fs';
import { append, type Shader } from '@mordant/ir';
import { noteInput } from '@mordant/project/load/inputs';
import { UsageError } from '@mordant/project/usage-error';

export function chooseShader<S extends Shader>(shaders: readonly S[], name: string | undefined): S {
  const matches = shaders.filter((shader) => shader.name === (name ?? shader.name));
  if (matches.length === 1) return matches[0]!;
  throw new UsageError(
    `Choose a shader with --shader. The choices are: ${shaders.map((shader) => shader.name).join(', ')}.`,
  );
}

export function groupTextures(assignments: readonly string[]): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const assignment of assignments) append(files, ...splitAssignment('--texture', 'FILE', assignment));
  return files;
}

export const isInline = (argument: string): boolean => argument.trimStart().startsWith('{');

/** An object written in place, or the name of a file that holds one. */
export function parseJson(option: string, argument: string | undefined): Record<string, object> | undefined {
  if (argument === undefined) return undefined;
  try {
    return JSON.parse(
      isInline(argument) ? argument : new TextDecoder().decode(readFileSync(noteInput(argument))),
    ) as Record<string, object>;
  } catch (error) {
    throw new UsageError(
      `${option} takes a JSON object or a UTF-8 file with one, but ${argument} is neither: ${(error as Error).message}`,
    );
  }
}

export function splitAssignment(option: string, what: 'FILE' | 'VALUE', assignment: string): [string, string] {
  const [, name, text] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
  if (!name || !text) throw new UsageError(`${option} takes NAME=${what}, not ${assignment}.`);
  return [name, text];
}
