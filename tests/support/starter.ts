import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Project, ROOT } from './project.js';

export const VITE = 'node_modules/vite/bin/vite.js';

/** The files of `mordant init`, with this checkout in place of an installation. */
export function starter(files = {}) {
  // Vite itself cannot serve from a path with `#` or `%`.
  const project = new Project({ 'package.json': '{ "type": "module" }' }, 'mordant vite é-');
  cpSync(join(ROOT, 'examples/starter'), project.folder, { recursive: true });
  project.write(files);
  project.link('vite', 'typescript');
  return project;
}
