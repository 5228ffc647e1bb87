/** The output options of every command that prints a report. */

import { displayPath } from '@mordant/project/display-path';
import { textFile } from '@mordant/project/files/signatures';
import { writeFiles, type OutputFile } from '@mordant/project/files/write-files';
import { UsageError } from '@mordant/project/usage-error';
import type { Block } from '@mordant/report/blocks';
import { renderForTerminal } from '@mordant/report/terminal';
import { painterFor } from '@mordant/report/text';

export interface FormOptions {
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly html?: string | undefined;
  readonly out?: string | undefined;
}

/** Each format is rendered only if it is asked for. */
export interface Forms {
  readonly json: object;
  /** A list that this command's JSON has, and no other file of ours. */
  readonly listKey: string;
  markdown(): string;
  page(): string;
  tables(): readonly Block[];
}

/** The form that goes to `--out`, or else to standard output. A file's ending serves in place of an option. */
export function chooseForm({ json, markdown, html, out }: FormOptions): 'json' | 'markdown' | 'tables' {
  // `--html shader.ts`, with the page's name forgotten, must not overwrite the shader.
  if (html !== undefined && !/\.html?$/i.test(html))
    throw new UsageError(`--html must name a .html file, not ${html}.`);
  if (out === '') throw new UsageError('--out must name a file.');
  if (out !== undefined && /\.html?$/i.test(out)) throw new UsageError(`For a page, use --html ${out}.`);
  if (json || markdown) return json ? 'json' : 'markdown';
  if (out === undefined) return 'tables';
  if (/\.json$/i.test(out)) return 'json';
  if (/\.(?:md|markdown)$/i.test(out)) return 'markdown';
  throw new UsageError(`Add --json or --markdown, to say what goes into ${out}.`);
}

/** With `--out`, standard output is free for the tables. */
export async function publish(options: FormOptions, forms: Forms): Promise<void> {
  const { html, out } = options;
  const form = chooseForm(options);
  const files = [
    ...(html === undefined ? [] : [markupFile(html, forms.page())]),
    ...(out === undefined ? [] : [form === 'json' ? jsonFile(out, forms) : markupFile(out, forms.markdown())]),
  ];
  if (files.length > 0) await writeFiles(...files);
  if (out !== undefined || form === 'tables')
    process.stdout.write(renderForTerminal(forms.tables(), painterFor(process.stdout)));
  else process.stdout.write(form === 'json' ? toJson(forms.json) : forms.markdown());
}

const markupFile = (path: string, text: string): OutputFile => textFile(path, text, (words) => `<!-- ${words} -->`);

/** Our JSON is recognised by its shape, since a formatter may have changed it and 0.1.0 wrote no marker. */
function jsonFile(path: string, { json, listKey }: Forms): OutputFile {
  const isOurs = (present: Buffer): boolean => {
    try {
      const found = JSON.parse(new TextDecoder().decode(present)) as Record<string, unknown>;
      const hasLists = [listKey, 'diagnostics'].every((key) => Array.isArray(found[key]));
      return hasLists && typeof found['formatVersion'] === 'number';
    } catch {
      return false;
    }
  };
  return { path, content: toJson(json), isOurs };
}

/** Paths are relative, so that reports from two machines can be compared. */
function toJson(report: object): string {
  const relative = (key: string, value: unknown): unknown =>
    key === 'file' && typeof value === 'string' ? displayPath(value) : value;
  return `${JSON.stringify(report, relative, 2)}\n`;
}
