/** Joins the findings of a shader's variants, and drops those that the author has silenced. */

import type { Parameter } from '@mordant/format';
import type { Diagnostic, Shader } from '@mordant/ir';
import type { Finding, Linted } from './lint-variant.js';
import type { LintName } from './rules.js';

/** The lines of a source file, or undefined if it cannot be read. */
export type ReadLines = (file: string) => readonly string[] | undefined;

export function lintShader(
  shader: Shader,
  variants: readonly Linted[],
  lints: readonly LintName[],
  readLines: ReadLines | undefined,
): (Diagnostic & Finding)[] {
  // A variant that failed may be the one that reads a parameter.
  const isWhole = variants.length === shader.variants.length && lints.includes('unread-parameter');
  const all = [...variants.flatMap(({ findings }) => findings), ...(isWhole ? findUnread(shader, variants) : [])];
  const distinct = new Map<string, Finding>();
  for (const { code, message, position = shader.site.position(), fix } of all) {
    const finding = { code, message, position, fix };
    const key = JSON.stringify([code, position, code === 'unread-parameter' && message]);
    if (!distinct.has(key) && !isSilenced(finding, readLines)) distinct.set(key, finding);
  }
  return [...distinct.values()];
}

function leavesOf(
  parameter: Parameter,
  spelt: string,
  path: readonly string[],
): { spelt: string; path: readonly string[] }[] {
  if (parameter.kind === 'list') return leavesOf(parameter.element, `${spelt}[]`, path);
  if (parameter.kind !== 'group') return [{ spelt, path }];
  return parameter.fields.flatMap(({ name, parameter: field }) =>
    leavesOf(field, spelt ? `${spelt}.${name}` : name, [...path, name]),
  );
}

function findUnread(shader: Shader, variants: readonly Linted[]): Finding[] {
  const read = new Set(variants.flatMap(({ parametersRead }) => parametersRead));
  return leavesOf(shader.parameters, '', [])
    .filter(({ spelt }) => !read.has(spelt))
    .flatMap(({ spelt, path }): Finding[] => {
      const site = shader.siteOfParameter(path);
      // An effect may replace all that a library's parameter leads to, and the author cannot remove that parameter.
      if (!site) return [];
      const message = `Nothing in \`${shader.name}\` reads the parameter \`${spelt}\`, in any variant.`;
      const fix = 'Use it or remove it: it is a control that does nothing.';
      return [{ code: 'unread-parameter', message, position: site.position(), fix }];
    });
}

const SILENCER = /(?:\/\/|\/\*)\s*mordant-ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/;

/** By a comment on the line, or on a line of its own just above. */
export function isSilenced(
  { code, position }: Pick<Diagnostic, 'code' | 'position'>,
  readLines: ReadLines | undefined,
): boolean {
  const lines = position && readLines?.(position.file);
  if (!lines) return false;
  const above = lines[position.line - 2] ?? '';
  const candidates = [lines[position.line - 1] ?? '', /^\s*\/[/*]/.test(above) ? above : ''];
  return candidates.some((line) =>
    SILENCER.exec(line)?.[1]!
      .split(/\s*,\s*/)
      .includes(code),
  );
}
