import type { ExportOutput } from '@mordant/project/exports/export-output';
import { printable } from '@mordant/report/text';

/** Past this many, only their number is worth reading. */
const MAX_LISTED = 6;

const list = (paths: readonly string[]): string =>
  paths.length > MAX_LISTED ? `${paths.length} files` : paths.join(', ');

export function describeChanges({ changes: { written, removed } }: ExportOutput, out: string): string {
  const removal = removed.length > 0 ? `Removed ${list(removed)}, which nothing exports any more.\n` : '';
  return printable(
    removal + (written.size > 0 ? `Wrote ${list([...written.keys()])} to ${out}\n` : `${out} is up to date.\n`),
  );
}
