/** Mordant is on no registry, so a project carries a tarball of the copy that wrote it. */

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@mordant/project/usage-error';

export const PACKAGE = dirname(fileURLToPath(import.meta.resolve('mordant/package.json')));

const manifest = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')) as {
  version: string;
  files: string[];
};

/** The tarball's path in a project. */
export const TARBALL = `vendor/mordant-${manifest.version}.tgz`;

/** It packs a copy with no scripts. npm 10 runs `prepare` even when told not to, and only a checkout has what that needs. */
export function packOwnCopy(): Buffer {
  const copy = mkdtempSync(join(tmpdir(), 'mordant-pack-'));
  try {
    for (const name of [...manifest.files, 'README.md', 'LICENSE'])
      if (existsSync(join(PACKAGE, name))) cpSync(join(PACKAGE, name), join(copy, name), { recursive: true });
    const forUsers = { ...manifest, scripts: undefined, workspaces: undefined, devDependencies: undefined };
    writeFileSync(join(copy, 'package.json'), `${JSON.stringify(forUsers, undefined, 2)}\n`);
    // On Windows npm is a script, which needs a shell. The flags override what an outer npm has put in the environment.
    const { stderr, error } = spawnSync('npm pack . --pack-destination=. --dry-run=false --loglevel=error', {
      cwd: copy,
      shell: true,
      encoding: 'utf8',
    });
    const tarball = readdirSync(copy).find((name) => name.endsWith('.tgz'));
    if (tarball) return readFileSync(join(copy, tarball));
    throw new UsageError(`The project needs a copy of Mordant, but \`npm pack\` failed: ${error ?? stderr.trim()}`);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
