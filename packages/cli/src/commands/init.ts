import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { printable } from '../output/text.js';
import { EXIT, UsageError } from '../usage-error.js';

const PACKAGE = dirname(fileURLToPath(import.meta.resolve('mordant/package.json')));
const TEMPLATE = join(PACKAGE, 'examples', 'starter');
const TOOLS = { typescript: '^6', vite: '^8' };

export function init(folder: string): number {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${folder} is a file, not a folder.`);
  const hasPackage = existsSync(join(folder, 'package.json'));
  const lines = [...filesFor(resolve(folder))].map(
    ([name, text]) => `${writeIfAbsent(join(folder, name), text) ? 'Wrote' : 'Kept your'} ${name}`,
  );
  const tools = Object.entries(TOOLS).map(([name, range]) => `${name}@${range.slice(1)}`);
  const steps = [
    hasPackage ? `npm install --save-dev ${tools.join(' ')}` : 'npm install',
    'npx vite                                 # the page, with hot reload',
    'npx mordant preview src/satin.ts         # the material, with its controls and budget',
  ];
  process.stdout.write(
    printable(`${lines.join('\n')}\n\nNext, in ${resolve(folder)}:\n${steps.map((step) => `  ${step}\n`).join('')}`),
  );
  return EXIT.success;
}

function filesFor(folder: string): Map<string, string> {
  const template = readdirSync(TEMPLATE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .toSorted();
  const manifest = {
    private: true,
    type: 'module',
    scripts: { dev: 'vite', build: 'vite build && tsc', report: 'mordant report' },
    // The copy that is running is the one copy that is known to be there.
    dependencies: { mordant: `file:${forward(relative(folder, PACKAGE))}` },
    devDependencies: TOOLS,
  };
  return new Map([
    ['package.json', `${JSON.stringify(manifest, undefined, 2)}\n`],
    ['.gitignore', 'node_modules/\ndist/\nbundles/\n'],
    ...template.map((file) => [forward(relative(TEMPLATE, file)), readFileSync(file, 'utf8')] as const),
  ]);
}

const forward = (path: string): string => path.split(sep).join('/');

function writeIfAbsent(file: string, text: string): boolean {
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
