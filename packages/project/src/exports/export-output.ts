/**
 * Puts an export into a folder that an engine and its artists also write in. So the folder is never swapped as a bundle's
 * is: only the files in the ledger change, and one that someone has edited is merged or kept.
 */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Diagnostic } from '@mordant/ir';
import { displayPath } from '../display-path.js';
import type { Painted } from '../files/previous-bundle.js';
import { digestOf, textOf } from '../files/signatures.js';
import type { Transaction } from '../files/transaction.js';
import {
  destinationOf,
  folded,
  holds,
  isInput,
  readReplaceable,
  refuseOverwrite,
  type Output,
} from '../files/write-files.js';
import { UsageError } from '../usage-error.js';
import { ledgerPath, readLedger, spellLedger, type Entry, type Ledger } from './ledger.js';

type Contents = string | Uint8Array;

export interface Merged {
  readonly text: string;
  /** What both sides have changed. The artist's values stay. */
  readonly conflicts: readonly string[];
}

export interface ExportedFile {
  /** From the folder, with `/`. */
  readonly path: string;
  readonly contents: Contents;
  /** The files of the modules that export it. */
  readonly sources: readonly string[];
  /** It is written only where none exists, and is the engine's from then on. */
  readonly isSeed?: boolean | undefined;
  /** For a file that artists edit: applies their changes of `base` to `next`, if it can. */
  readonly merge?: ((base: string, edited: string, next: string) => Merged | undefined) | undefined;
}

export interface Export {
  readonly target: string;
  readonly files: readonly ExportedFile[];
  /** The file of each module that was run, with its shaders that have masks. What other modules exported earlier stays. */
  readonly modules: ReadonlyMap<string, readonly Painted[]>;
}

interface Changes {
  readonly written: Map<string, Contents>;
  readonly removed: string[];
  readonly warnings: Diagnostic[];
}

const byKey =
  <T>(keyOf: (item: T) => string) =>
  (a: T, b: T): number =>
    Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));

/** Version control may have changed a text's line ends. */
const isAmong = (digests: readonly string[], present: Buffer): boolean =>
  digests.includes(digestOf(present)) || digests.includes(digestOf(textOf(present)));

export class ExportOutput implements Output {
  readonly folders: readonly string[];
  /** What it has done, once it is written. */
  changes: Changes;
  private readonly folder: string;
  readonly ledgerFile: string;
  private readonly exported: Export;

  constructor(out: string, exported: Export) {
    this.exported = { ...exported, files: distinct(exported.files) };
    this.folder = destinationOf(resolve(out));
    if (statSync(this.folder, { throwIfNoEntry: false })?.isDirectory() === false)
      refuseOverwrite(out, 'it is not a folder');
    this.ledgerFile = ledgerPath(this.folder, exported.target);
    // So that a run which must fail does so before any folder is made.
    this.changes = this.compare(this.before());
    const places = exported.files.map(({ path }) => dirname(destinationOf(join(this.folder, path))));
    this.folders = [...new Set([...places, this.folder])];
  }

  before(): Ledger {
    return readLedger(this.ledgerFile);
  }

  plan(transaction: Transaction): void {
    const before = this.before();
    const { written, removed } = (this.changes = this.compare(before));
    const [after, ledgerFile] = [this.ledgerAfter(before), destinationOf(this.ledgerFile)];
    const changesFiles = written.size + removed.length > 0;
    if (changesFiles) transaction.write(ledgerFile, spellLedger(unfinished(before, after)));
    for (const path of removed) transaction.remove(join(this.folder, path));
    for (const [path, contents] of written) {
      const isRenamed = removed.some((old) => folded(old) === folded(path));
      transaction.write(isRenamed ? join(this.folder, path) : destinationOf(join(this.folder, path)), contents);
    }
    if (changesFiles || !holds(ledgerFile, spellLedger(after))) transaction.write(ledgerFile, spellLedger(after));
  }

  private compare(before: Ledger): Changes {
    const changes: Changes = { written: new Map(), removed: [], warnings: [] };
    const entries = new Map(before.files.map((entry) => [entry.path, entry]));
    const paths = new Set(this.exported.files.map(({ path }) => path));
    for (const entry of before.files)
      if (!paths.has(entry.path) && this.otherSources(entry).length === 0) this.retire(entry, changes);
    const freed = new Set(changes.removed.map(folded));
    for (const file of this.exported.files) {
      const place = join(this.folder, file.path);
      // Where names ignore case, a file that goes may be the same file as a new one.
      const isRenamed = freed.has(folded(file.path)) && !readdirSync(dirname(place)).includes(basename(place));
      if (isRenamed) changes.written.set(file.path, file.contents);
      else this.update(file, entries.get(file.path), changes);
    }
    return changes;
  }

  private retire({ path, digests }: Entry, { removed, warnings }: Changes): void {
    const place = join(this.folder, path);
    if (!statSync(place, { throwIfNoEntry: false })?.isFile() || isInput(place)) return;
    if (isAmong(digests, readFileSync(place))) removed.push(path);
    else
      warnings.push(
        noteEdit(
          place,
          'is no longer exported, but it has been edited, so it stays',
          'Delete it when nothing uses it.',
        ),
      );
  }

  private update(file: ExportedFile, entry: Entry | undefined, changes: Changes): void {
    const [place, digest] = [join(this.folder, file.path), digestOf(file.contents)];
    if (file.isSeed && existsSync(place)) return;
    // A texture may be exported to the folder that it comes from.
    if (holds(place, file.contents)) return;
    const present = readReplaceable(place);
    if (present && isAmong([digest], present)) return;
    if (!present?.length || isAmong(entry?.digests ?? [], present))
      return void changes.written.set(file.path, file.contents);
    if (!entry) refuseOverwrite(place, 'no earlier export lists it');
    if (!file.merge && entry.digests.includes(digest))
      return void changes.warnings.push(
        noteEdit(
          place,
          'has been edited. It stays, since its source has not changed',
          'Make the edit in the source, and delete the file.',
        ),
      );
    if (!file.merge || !entry.lines)
      refuseOverwrite(
        place,
        'it has been edited since it was exported',
        'Move it away, or delete it to drop the edits.',
      );
    const [base, edited] = [entry.lines.join('\n'), textOf(present)];
    if (base === file.contents) return;
    const merged = file.merge(base, edited, file.contents as string);
    if (!merged)
      refuseOverwrite(
        place,
        'its edits cannot be carried over to the new export',
        'Move it away, export again, and copy the values that you want.',
      );
    if (merged.text !== edited) changes.written.set(file.path, merged.text);
    if (merged.conflicts.length === 0) return;
    const values = merged.conflicts.map((name) => `\`${name}\``).join(', ');
    changes.warnings.push(
      noteEdit(
        place,
        `keeps its edited ${values}, which the source has also changed`,
        'To take every value from the source, delete the file and export again.',
      ),
    );
  }

  private ledgerAfter(before: Ledger): Ledger {
    const { files, modules } = this.exported;
    const entries = new Map(before.files.map((entry) => [entry.path, { ...entry, sources: this.otherSources(entry) }]));
    for (const { path, contents, sources, merge } of files.filter(({ isSeed }) => !isSeed)) {
      // A file that was an input before it was ever exported is not ours to remove.
      if (!entries.has(path) && existsSync(join(this.folder, path)) && isInput(join(this.folder, path))) continue;
      const all = [...(entries.get(path)?.sources ?? []), ...sources.map((file) => this.spell(file))];
      const lines = merge && (contents as string).split('\n');
      entries.set(path, { path, digests: [digestOf(contents)], sources: all.toSorted(), lines });
    }
    const shaders = new Map(before.shaders.map((old) => [old.name, { ...old, sources: this.otherSources(old) }]));
    for (const [file, painted] of modules)
      for (const { name, masks } of painted)
        shaders.set(name, {
          name,
          masks,
          sources: [...(shaders.get(name)?.sources ?? []), this.spell(file)].toSorted(),
        });
    const isExported = ({ sources }: Pick<Entry, 'sources'>): boolean => sources.length > 0;
    return {
      files: [...entries.values()].filter(isExported).toSorted(byKey(({ path }) => path)),
      shaders: [...shaders.values()].filter(isExported).toSorted(byKey(({ name }) => name)),
    };
  }

  /** Those that still exist and were not run, so that they may well export it still. */
  private otherSources({ sources }: Pick<Entry, 'sources'>): string[] {
    return sources.filter((source) => {
      const file = resolve(this.folder, source);
      return existsSync(file) && !this.exported.modules.has(file);
    });
  }

  private spell(file: string): string {
    return relative(this.folder, file).replaceAll(sep, '/');
  }
}

/** Materials may share a file, such as a texture. */
function distinct(files: readonly ExportedFile[]): ExportedFile[] {
  const byName = new Map<string, ExportedFile>();
  for (const file of files) {
    const twin = byName.get(folded(file.path));
    if (twin && (twin.path !== file.path || digestOf(twin.contents) !== digestOf(file.contents))) {
      const sources = [...new Set([...twin.sources, ...file.sources])].map(displayPath).join(' and ');
      throw new UsageError(
        `Two different files from ${sources} would both be written as ${file.path}. Rename one, or export them to two folders.`,
      );
    }
    byName.set(folded(file.path), { ...file, sources: [...new Set([...(twin?.sources ?? []), ...file.sources])] });
  }
  return [...byName.values()];
}

const noteEdit = (place: string, finding: string, fix: string): Diagnostic => ({
  code: 'would-lose-data',
  message: `${displayPath(place)} ${finding}.`,
  fix,
});

/** It knows each file both as it was and as it will be, so the next export can finish the work after a kill. */
function unfinished(before: Ledger, after: Ledger): Ledger {
  const entries = new Map(after.files.map((entry) => [entry.path, entry]));
  for (const old of before.files)
    entries.set(old.path, {
      ...old,
      digests: [...new Set([...old.digests, ...(entries.get(old.path)?.digests ?? [])])],
    });
  return { files: [...entries.values()], shaders: after.shaders };
}
