import { checkPresetTextures, checkValues, ownTexturesOf, type VariantReport } from '@mordant/analysis';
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

export function checkTexturesOfPresets(shader: MaterialShader, variants: readonly VariantReport[]): Diagnostic[] {
  const textures = ownTexturesOf(variants);
  return Object.entries(shader.presets).flatMap(([name, preset]) =>
    checkPresetTextures(preset, textures).map(({ message, fix }) => ({
      code: 'bad-preset',
      message: `Preset \`${name}\`: ${message}`,
      position: shader.site.position(),
      fix,
    })),
  );
}
