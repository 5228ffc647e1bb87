import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { texturesOfPreset } from '@mordant/format';
import { presetsOf, type Shader } from '@mordant/ir';
import { noteInput } from '@mordant/project/load/inputs';
import { folderOfPresets } from '@mordant/project/preset-images';
import type { Parts } from '../parts.js';

const IMAGE = /\.(?:png|jpe?g|webp|avif)$/i;

/** Whatever is read here goes to the page, so it must be an image in the project. The page names any that is left out. */
export function readPresetImages(shaders: readonly Shader[], project: string): Parts['presetImages'] {
  const isAllowed = (file: string): boolean =>
    existsSync(file) && IMAGE.test(realpathSync(file)) && realpathSync(file).startsWith(realpathSync(project) + sep);
  return shaders.flatMap((shader) => {
    const paths = Object.values(presetsOf(shader)).flatMap((preset) => [...texturesOfPreset(preset).values()].flat());
    return [...new Set(paths)].flatMap((path) => {
      const file = noteInput(resolve(folderOfPresets(shader), path));
      return isAllowed(file) ? [{ shader: shader.name, path, bytes: readFileSync(file) }] : [];
    });
  });
}
