/** How every command writes files: all of them or none, and never over an input or over what someone else made. */

import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { displayPath } from '../display-path.js';
import { inputs } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';
import { Transaction } from './transaction.js';

export interface OutputFile {
  readonly path: string;
  readonly content: string | Uint8Array;
  /** Whether Mordant wrote what is there now. */
  isOurs(this: void, present: Buffer): boolean;
}

/** Something that a command writes. */
export interface Output {
  /** Other runs are kept out of these. */
  readonly folders: readonly string[];
  /** Repairs what a killed run left, before any output looks. */
  recover?(): void;
  plan(transaction: Transaction): void;
}

/** They take their places in order. */
export const writeTogether = (...outputs: readonly Output[]): Promise<void> =>
  Transaction.run(
    outputs.flatMap(({ folders }) => folders),
    (transaction) => {
      for (const output of outputs) output.recover?.();
      for (const output of outputs) output.plan(transaction);
    },
  );

export const writeFiles = (...files: readonly OutputFile[]): Promise<void> => writeTogether(...files.map(fileOutput));

/** A link to a file stays a link. */
export function fileOutput(file: OutputFile): Output {
  // So that a call which names `/dev/null` or the like fails before a lock is made beside it.
  checkFile(file);
  const destination = destinationOf(file.path);
  return {
    folders: [dirname(destination)],
    plan(transaction) {
      checkFile(file);
      if (!holds(destination, file.content)) transaction.write(destination, file.content);
    },
  };
}

/** Where a path leads, even by links to what is not there yet. */
export function destinationOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const folder = destinationOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? destinationOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

export function holds(path: string, content: string | Uint8Array): boolean {
  const [bytes, found] = [Buffer.from(content), statSync(path, { throwIfNoEntry: false })];
  return found !== undefined && found.isFile() && found.size === bytes.length && readFileSync(path).equals(bytes);
}

export const isInput = (path: string): boolean => [...inputs.files.keys()].map(identityOf).includes(identityOf(path));

/** What an output would replace, if anything. It refuses an input, and whatever is not a file. */
export function readReplaceable(path: string): Buffer | undefined {
  const destination = destinationOf(path);
  if (!existsSync(destination)) return undefined;
  if (isInput(destination)) refuseOverwrite(path, 'it is an input', 'Write somewhere else.');
  if (!statSync(destination).isFile()) refuseOverwrite(path, 'it is not a plain file');
  return readFileSync(destination);
}

function checkFile({ path, content, isOurs }: OutputFile): void {
  const present = readReplaceable(path);
  if (!present || present.length === 0 || present.equals(Buffer.from(content)) || isOurs(present)) return;
  refuseOverwrite(
    path,
    'Mordant did not write it, or it has been edited since',
    'Move it away, or write somewhere else. If Mordant 0.1.0 wrote it, which left no mark, delete it once.',
  );
}

export function refuseOverwrite(
  path: string,
  objection: string,
  fix = 'Move it away, or write somewhere else.',
): never {
  throw new UsageError(`${displayPath(resolve(path))} would be overwritten, but ${objection}. ${fix}`);
}

/** Links, and disks that ignore case, give one file several names. */
function identityOf(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false, bigint: true });
  return found && `${found.dev} ${found.ino}`;
}

/** Names that are the same on a disk which ignores case have the same folded form. */
export const folded = (name: string): string => name.normalize().toLowerCase();
