/**
 * Puts an export into a folder that an engine and its artists also write in. So the folder is never swapped as a bundle's
 * is: only the files in the ledger change, and one that someone has edited is merged or kept.
 */

import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { displayPath } from '../display-path.js';
import type { Painted } from '../files/previous-bundle.js';
import { digestOf } from '../files/signatures.js';
import type { Transaction } from '../files/transaction.js';
import { destinationOf, folded, holds, isInput, refuseOverwrite, type Output } from '../files/write-files.js';
import { UsageError } from '../usage-error.js';
import { Changes, type ExportedFile } from './changes.js';
import { ledgerPath, readLedger, spellLedger, type Entry, type Ledger } from './ledger.js';

export type { ExportedFile };

export interface Export {
  readonly target: string;
  readonly files: readonly ExportedFile[];
  /** The file of each module that was run, with its shaders that have masks. What other modules exported earlier stays. */
  readonly modules: ReadonlyMap<string, readonly Painted[]>;
}

const byKey =
  <T>(keyOf: (item: T) => string) =>
  (a: T, b: T): number =>
    Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));

export class ExportOutput implements Output {
  readonly folders: readonly string[];
  /** What it has done, once it is written. */
  changes: Changes;
  readonly ledgerFile: string;
  private readonly folder: string;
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

  private compare({ files }: Ledger): Changes {
    return new Changes(this.folder, this.exported.files, files, (entry) => this.otherSources(entry));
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
