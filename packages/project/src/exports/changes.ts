/** Decides what an export does to each file of its folder. It only reads, and throws where something would be lost. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '@mordant/ir';
import { displayPath } from '../display-path.js';
import { digestOf, textOf } from '../files/signatures.js';
import { folded, holds, isInput, readReplaceable, refuseOverwrite } from '../files/write-files.js';
import type { Entry } from './ledger.js';

export interface Merged {
  readonly text: string;
  /** What both sides have changed. The artist's values stay. */
  readonly conflicts: readonly string[];
}

export interface ExportedFile {
  /** From the folder, with `/`. */
  readonly path: string;
  readonly contents: string | Uint8Array;
  /** The files of the modules that export it. */
  readonly sources: readonly string[];
  /** It is written only where none exists, and is the engine's from then on. */
  readonly isSeed?: boolean | undefined;
  /** For a file that artists edit: applies their changes of `base` to `next`, if it can. */
  readonly merge?: ((base: string, edited: string, next: string) => Merged | undefined) | undefined;
}

/** Version control may have changed a text's line ends. */
const isAmong = (digests: readonly string[], present: Buffer): boolean =>
  digests.includes(digestOf(present)) || digests.includes(digestOf(textOf(present)));

export class Changes {
  readonly written = new Map<string, ExportedFile['contents']>();
  readonly removed: string[] = [];
  readonly warnings: Diagnostic[] = [];
  /** The texts of the edited files that stay, as they will be. */
  private readonly edited = new Map<string, string>();

  /** `otherSources` gives the modules that this run knows nothing of, and that may still export a file. */
  constructor(
    private readonly folder: string,
    files: readonly ExportedFile[],
    before: readonly Entry[],
    private readonly otherSources: (entry: Entry) => readonly string[],
  ) {
    const entries = new Map(before.map((entry) => [entry.path, entry]));
    const paths = new Set(files.map(({ path }) => path));
    const stale = before.filter((entry) => !paths.has(entry.path) && otherSources(entry).length === 0);
    const unedited = stale.filter((entry) => this.mayGo(entry)).map(({ path }) => path);
    const freed = new Set(unedited.map(folded));
    for (const file of files) {
      const place = join(folder, file.path);
      // Where names ignore case, a file that goes may be the same file as a new one.
      const isRenamed =
        freed.has(folded(file.path)) && existsSync(place) && !readdirSync(dirname(place)).includes(basename(place));
      if (isRenamed) this.written.set(file.path, file.contents);
      else this.update(file, entries.get(file.path));
    }
    for (const path of unedited) this.removeUnlessNeeded(path);
  }

  private mayGo({ path, digests }: Entry): boolean {
    const place = join(this.folder, path);
    if (!statSync(place, { throwIfNoEntry: false })?.isFile() || isInput(place)) return false;
    const present = readFileSync(place);
    if (isAmong(digests, present)) return true;
    this.edited.set(path, textOf(present));
    this.warn(path, 'is no longer exported, but it has been edited, so it stays', 'Delete it when nothing uses it.');
    return false;
  }

  /** An edited material may refer to an image or a shader that its source no longer has. */
  private removeUnlessNeeded(path: string): void {
    const [user] = [...this.edited].find(([, text]) => text.includes(`/${path}"`)) ?? [];
    if (user === undefined) this.removed.push(path);
    else
      this.warn(
        path,
        `is no longer exported, but it stays, since ${user} refers to it`,
        'Delete it when nothing uses it.',
      );
  }

  private update(file: ExportedFile, entry: Entry | undefined): void {
    const { path, contents, isSeed } = file;
    const place = join(this.folder, path);
    // A texture may be exported to the folder that it comes from, where it is an input.
    if ((isSeed && existsSync(place)) || holds(place, contents)) return;
    const present = readReplaceable(place);
    if (!present?.length) return void this.written.set(path, contents);
    if (isAmong([digestOf(contents)], present)) return;
    if (!entry) refuseOverwrite(place, 'no earlier export lists it');
    this.refuseRival(file, entry);
    if (isAmong(entry.digests, present)) this.written.set(path, contents);
    else this.keepEdits(file, entry, textOf(present));
  }

  /** Two runs that share a folder may each have a material or a module of one name. */
  private refuseRival({ path, contents, sources }: ExportedFile, entry: Entry): void {
    const [rival] = this.otherSources(entry);
    const isShared = entry.sources.some((source) => sources.includes(resolve(this.folder, source)));
    if (rival === undefined || isShared || entry.digests.includes(digestOf(contents))) return;
    refuseOverwrite(
      join(this.folder, path),
      `it was exported from ${displayPath(resolve(this.folder, rival))}`,
      'Rename one of the two. If that module no longer exports it, name the module in this run too.',
    );
  }

  private keepEdits({ path, contents, merge }: ExportedFile, { digests, lines }: Entry, edited: string): void {
    const place = join(this.folder, path);
    if (!merge || !lines) {
      if (!digests.includes(digestOf(contents)))
        refuseOverwrite(
          place,
          'it has been edited since it was exported',
          'Move it away, or delete it to drop the edits.',
        );
      return this.warn(
        path,
        'has been edited. It stays, since its source has not changed',
        'Make the edit in the source, and delete the file.',
      );
    }
    const base = lines.join('\n');
    const merged = base === contents ? { text: edited, conflicts: [] } : merge(base, edited, contents as string);
    if (!merged)
      refuseOverwrite(
        place,
        'its edits cannot be carried over to the new export',
        'Move it away, export again, and copy the values that you want.',
      );
    this.edited.set(path, merged.text);
    if (merged.text !== edited) this.written.set(path, merged.text);
    const values = merged.conflicts.map((name) => `\`${name}\``).join(', ');
    if (values)
      this.warn(
        path,
        `keeps its edited ${values}, which the source has also changed`,
        'To take every value from the source, delete the file and export again.',
      );
  }

  private warn(path: string, finding: string, fix: string): void {
    this.warnings.push({
      code: 'would-lose-data',
      message: `${displayPath(join(this.folder, path))} ${finding}.`,
      fix,
    });
  }
}
