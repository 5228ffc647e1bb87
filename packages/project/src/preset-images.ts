import { dirname, resolve } from 'node:path';
import { texturesOfPreset } from '@mordant/format';
import type { Shader } from '@mordant/ir';

/** The files that a preset names, by texture. Its paths count from `folder`. */
export const imageFilesOf = (preset: unknown, folder: string): Map<string, string[]> =>
  new Map(Array.from(texturesOfPreset(preset), ([name, paths]) => [name, paths.map((path) => resolve(folder, path))]));

/** The paths in a material's own presets count from the module that declares it. */
export const folderOfPresets = ({ site }: Shader): string => dirname(site.position()?.file ?? '.');
