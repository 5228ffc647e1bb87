import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { writeFiles, type OutputFile } from '@mordant/project/files/write-files';
import { EXIT, UsageError } from '@mordant/project/usage-error';
import { printable } from '@mordant/report/text';
import { PACKAGE, packOwnCopy, TARBALL } from '../init/own-copy.js';
import {
  missingSettings,
  NEW_PACKAGE,
  parsePackage,
  SCRIPTS,
  VENDORED,
  withSettings,
  type PackageFile,
  type Setting,
} from '../init/package-file.js';

const TEMPLATE = join(PACKAGE, 'examples', 'starter');
const CONFIG = /^(\w+\.config\.)[cm]?[jt]s$/;

/** Files by their names in the project. Each one's content is made only if it is needed. */
type Files = Map<string, () => string | Uint8Array>;

export async function init(folder: string): Promise<number> {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${folder} is a file, not a folder.`);
  const lines = await writeProject(folder);
  process.stdout.write(printable(`${lines.join('\n')}\n`));
  return EXIT.success;
}

/** Returns the lines to print. */
async function writeProject(folder: string): Promise<string[]> {
  const packagePath = join(folder, 'package.json');
  const hasPackage = existsSync(packagePath);
  const text = hasPackage ? readFileSync(packagePath, 'utf8') : NEW_PACKAGE;
  const present = parsePackage(text, packagePath);
  const settings = missingSettings(present);
  const completed = withSettings(text, settings);

  const wanted = templateFiles();
  if (completed.includes(JSON.stringify(VENDORED))) wanted.set(TARBALL, packOwnCopy);
  const theirs = new Map([...wanted.keys()].map((name) => [name, presentFormOf(name, folder)]));
  const files: OutputFile[] = [...wanted]
    .filter(([name]) => !theirs.get(name))
    .map(([name, contentOf]) => ({ path: join(folder, name), content: contentOf(), isOurs: () => false }));
  // It comes last, so that it never names a tarball which is not there.
  if (completed !== text)
    files.push({ path: packagePath, content: completed, isOurs: (now) => hasPackage && String(now) === text });
  if (files.length > 0) await writeFiles(...files);

  return [
    ...[...theirs].map(([name, kept]) => (kept ? describeKept(kept, folder) : `Wrote ${name}`)),
    ...(hasPackage ? settings.map((setting) => describeSetting(setting, present)) : ['Wrote package.json']),
    '',
    `Next, in ${resolve(folder)}:`,
    '  npm install',
    `  ${devCommandOf(present).padEnd(33)}  # the page, with hot reload`,
    '  npx mordant preview src/satin.ts   # the material, with its controls and budget',
  ];
}

function templateFiles(): Files {
  const template = readdirSync(TEMPLATE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .toSorted();
  return new Map<string, () => string | Uint8Array>([
    ['.gitignore', () => 'node_modules/\ndist/\nbundles/\n'],
    ...template.map((file) => [relative(TEMPLATE, file).split(sep).join('/'), () => readFileSync(file)] as const),
  ]);
}

/** A config counts under any extension, since a second one would hide it or be hidden. A link counts even if it leads nowhere. */
function presentFormOf(name: string, folder: string): string | undefined {
  const stem = CONFIG.exec(name)?.[1];
  if (stem && existsSync(folder)) return readdirSync(folder).find((other) => CONFIG.exec(other)?.[1] === stem);
  return lstatSync(join(folder, name), { throwIfNoEntry: false }) && name;
}

function describeKept(name: string, folder: string): string {
  const path = join(folder, name);
  const lacksPlugin =
    name.startsWith('vite.config.') && !(existsSync(path) && readFileSync(path, 'utf8').includes('mordant/vite'));
  return `Kept your ${name}${lacksPlugin ? "; add `mordant()` from 'mordant/vite' to its plugins" : ''}`;
}

function describeSetting({ field, name, value }: Setting, present: PackageFile): string {
  const old = present[field]?.[name];
  return old === undefined
    ? `Added ${field}.${name} to your package.json`
    : `Changed ${field}.${name} in your package.json to ${value}, since a copy of the project would not have ${String(old)}`;
}

const devCommandOf = ({ scripts }: PackageFile): string =>
  (scripts?.['dev'] ?? SCRIPTS.dev) === SCRIPTS.dev ? 'npm run dev' : 'npx vite';
