/** What artists' file names say. */

import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { globSync } from 'tinyglobby';
import { refuse } from '../files.js';

const READABLE = ['png', 'jpg', 'jpeg', 'webp', 'tif', 'tiff', 'avif', 'ktx2'];

/** These formats are looked for too, so that a message can say why they are not read. */
const UNREADABLE = ['tga', 'psd', 'exr', 'hdr', 'dds', 'bmp', 'ktx', 'astc', 'pvr'];

export const extensionOf = (file: string): string => extname(file).slice(1).toLowerCase();

export const isReadable = (file: string): boolean => READABLE.includes(extensionOf(file));

export const stemOf = (file: string): string => basename(file, extname(file));

/** Relative to the folder and sorted. Hidden files, such as the `._` ones of macOS, are left out. */
export function findImages(folder: string, depth: 'top' | 'all'): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse('missing-file', `There is no folder ${folder}.`, 'Check its path.');
  return globSync(depth === 'all' ? '**/*' : '*', { cwd: folder, ignore: '**/node_modules' })
    .filter((file) => isReadable(file) || UNREADABLE.includes(extensionOf(file)))
    .toSorted();
}

/** `Robe_dyeGradient` gives `robe`, `dye` and `gradient`. */
export const wordsOf = (text: string): string[] =>
  text
    .normalize('NFC')
    .split(/[^\p{L}\p{M}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .flatMap((word) => word.toLowerCase() || []);

const SYNONYMS = new Map([
  ['metalness', ['metallic']],
  ['occlusion', ['ao']],
  ['orm', ['occlusionroughnessmetallic']],
  ['basecolor', ['albedo', 'diffuse', 'basecolour']],
]);

const QUALIFIER = /(?:[_.\- ]?(?:open_?gl|direct_?x|map)|[_.\- ](?:gl|dx|\d+k)|(?<=normal)(?:gl|dx))$/i;

/** Drops qualifiers, so that `Robe_Normal_OpenGL`, `normalMap` and `rock_normal_2k` all end in `normal`. */
export const unqualified = (stem: string): string =>
  QUALIFIER.test(stem) ? unqualified(stem.replace(QUALIFIER, '')) : stem;

export interface Match {
  readonly name: string;
  /** The file has this name and no more. */
  readonly isExact: boolean;
}

/** Finds the name that a file's name ends with, whatever its case and separators. The longest wins. */
export function matchName(stem: string, names: readonly string[]): Match | undefined {
  const words = wordsOf(stem);
  const folded = names.map((name) => wordsOf(name).join(''));
  for (let start = 0; start < words.length; start++) {
    const ending = words.slice(start).join('');
    const index = folded.includes(ending)
      ? folded.indexOf(ending)
      : folded.findIndex((name) => SYNONYMS.get(name)?.includes(ending));
    if (index >= 0) return { name: names[index]!, isExact: start === 0 };
  }
  return undefined;
}
