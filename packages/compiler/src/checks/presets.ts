import type { Diagnostic, MaterialShader } from '@mordant/ir';

/** What the effects' own checks say of one set of values. `source` says whose they are, as in "Preset `red`". */
export function warnOfValues(shader: MaterialShader, source: string, values: unknown): Diagnostic[] {
  return shader.check(values).map(({ parameter, message, fix }) => ({
    code: 'parameter-check',
    message: `${source} of \`${shader.name}\`, at ${parameter}: ${message}`,
    position: shader.site.position(),
    fix,
  }));
}

export const checkPresets = (shader: MaterialShader): Diagnostic[] => [
  ...warnOfValues(shader, 'The defaults', undefined),
  ...Object.entries(shader.presets).flatMap(([name, values]) => warnOfValues(shader, `Preset \`${name}\``, values)),
];
