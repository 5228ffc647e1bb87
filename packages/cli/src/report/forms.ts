/** What every command that prints a report does alike. */

import { textFile } from '../files/signatures.js';
import { writeFiles } from '../files/write-files.js';
import { displayPath } from '../output/text.js';
import { UsageError } from '../usage-error.js';

/** `--html shader.ts`, with the page's name forgotten, must not overwrite the shader. */
export function checkPageName(html: string | undefined): void {
  if (html !== undefined && !/\.html?$/i.test(html))
    throw new UsageError(`--html must name a .html file, not ${html}.`);
}

export const writePage = (file: string, page: string): Promise<void> =>
  writeFiles(textFile(file, page, (words) => `<!-- ${words} -->`));

/** Paths are relative, so that reports from two machines can be compared. */
export function toJson(report: object): string {
  return `${JSON.stringify(report, (key, value: unknown) => (key === 'file' && typeof value === 'string' ? displayPath(value) : value), 2)}\n`;
}
