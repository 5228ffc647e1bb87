import { checkValues } from '@mordant/analysis';
import type { Diagnostic, MaterialShader } from '@mordant/ir';

/** What the effects' own checks say of the defaults, and of each preset. */
export function checkPresets(shader: MaterialShader): Diagnostic[] {
  const presets = Object.entries(shader.presets).map(([name, values]) => [`Preset \`${name}\``, values] as const);
  return [['The defaults', undefined] as const, ...presets].flatMap(([source, values]) =>
    checkValues(shader, values).map(({ code, message, fix }) => ({
      code,
      message: `${source} of \`${shader.name}\`, ${message.replace(/^At /, 'at ')}`,
      position: shader.site.position(),
      fix,
    })),
  );
}
