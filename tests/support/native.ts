import { join } from 'node:path';
import { compile } from 'mordant/compiler';
import { ROOT } from './project.js';

export const CLANG = process.env.CLANG ?? 'clang++-16';

export const STRICT = ['-pedantic', '-Wall', '-Wextra', '-Wshadow', '-Wconversion', '-Werror'];

export const PACK_HEADER_FOLDER = join(ROOT, 'packages/runtime/c');

/** Writes one target's bundle into a folder of a project, and gives its manifest. */
export async function writeBundle(project, folder, shaders, target, options = {}) {
  const { report, bundles } = await compile(shaders, { targets: [target], instrumented: true, ...options });
  if (!report.ok) throw new Error(report.diagnostics.map(({ message }) => message).join('\n'));
  const { files, manifest } = bundles[target];
  project.write(Object.fromEntries([...files].map(([name, content]) => [`${folder}/${name}`, content])));
  return manifest;
}

export const passesOf = ({ shaders }) => shaders.flatMap(({ variants }) => variants.flatMap(({ passes }) => passes));

export const stagesOf = (manifest) => passesOf(manifest).flatMap(({ stages }) => Object.values(stages));
