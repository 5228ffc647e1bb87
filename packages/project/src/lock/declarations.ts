/**
 * Tells a material that has been renamed from one that this run merely does not load. Modules that nobody asked for must not be
 * run, so it searches their text.
 */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { foldersOfPackage } from '../find-upwards.js';
import { inputs } from '../load/inputs.js';

/** Matches a string that is a call's first argument or a property's value: `material('coat'` or `name: 'coat'`. */
const NAMING = /(?<![\w$])([\w$]+)\s*[(:]\s*(['"`])(.*?)\2/g;

const COMMENT_LINE = /^\s*(?:\/\/|\/?\*).*/gm;

interface Naming {
  /** The function or the property. */
  readonly word: string;
  readonly text: string;
}

interface Search {
  /** The name of a material that exists. It shows how this project names its materials. */
  readonly like: string;
  /** The module of that material. */
  readonly home: string;
  readonly lockFiles: readonly string[];
}

export class Declarations {
  private readonly byFile = new Map<string, readonly Naming[]>();
  private readonly answers = new Map<string, ReadonlySet<string>>();
  private readonly words = new Map<string, readonly string[]>();

  has(name: string, { like, home, lockFiles }: Search): boolean {
    // JavaScript that was compiled from TypeScript can be out of date.
    const extensions = /tsx?$/i.test(home) ? 'ts,mts,cts,tsx' : 'js,mjs,cjs,jsx';
    const folders = [...lockFiles.map((file) => dirname(file)), foldersOfPackage(dirname(home)).at(-1)!];
    return folders.some((folder) =>
      this.wordsThatName(like).some((word) => spellsAny(this.textsAfter(word, folder, extensions), name)),
    );
  }

  private wordsThatName(name: string): readonly string[] {
    if (!this.words.has(name)) {
      const loaded = [...inputs.files].filter(([file, stamp]) => stamp !== '' && /\.[cm]?[jt]sx?$/i.test(file));
      const found = loaded.flatMap(([file]) => this.namingsIn(file)).filter(({ text }) => spells(text, name));
      this.words.set(name, [...new Set(['material', ...found.map(({ word }) => word)])]);
    }
    return this.words.get(name)!;
  }

  private textsAfter(wanted: string, folder: string, extensions: string): ReadonlySet<string> {
    const key = JSON.stringify([wanted, folder, extensions]);
    if (!this.answers.has(key)) {
      // Few builds get here, so the others do not wait for it to load.
      const { globSync } = createRequire(import.meta.url)('tinyglobby') as typeof import('tinyglobby');
      const options = { cwd: folder, ignore: ['**/node_modules', '**/*.{d,test,spec}.*'], caseSensitiveMatch: false };
      const namings = globSync(`**/*.{${extensions}}`, { ...options, absolute: true }).flatMap((file) =>
        this.namingsIn(file),
      );
      this.answers.set(key, new Set(namings.filter(({ word }) => word === wanted).map(({ text }) => text)));
    }
    return this.answers.get(key)!;
  }

  private namingsIn(file: string): readonly Naming[] {
    if (!this.byFile.has(file)) {
      const matches = new TextDecoder().decode(readFileSync(file)).replace(COMMENT_LINE, '').matchAll(NAMING);
      this.byFile.set(
        file,
        [...matches].map(([, word, , text]) => ({ word: word!, text: text! })),
      );
    }
    return this.byFile.get(file)!;
  }
}

const spellsAny = (texts: ReadonlySet<string>, name: string): boolean =>
  texts.has(name) || [...texts].some((text) => spells(text, name));

/** A template literal counts as every name that starts and ends as it does. */
function spells(text: string, name: string): boolean {
  if (!text.includes('${')) return text === name;
  const [start, end] = [text.slice(0, text.indexOf('${')), text.slice(text.lastIndexOf('}') + 1)];
  return start + end !== '' && name.startsWith(start) && name.endsWith(end);
}
