import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A folder outside the checkout, with nothing installed, that is removed when the test ends. */
export class Project {
  /** The default name has the characters that break careless paths and URLs. */
  constructor(files = {}, prefix = 'mordant test é#%-') {
    this.folder = mkdtempSync(join(realpathSync(tmpdir()), prefix));
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
    this.write(files);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), content);
    }
  }

  read(name) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  /** Every file under a folder, with its bytes. */
  snapshot(name) {
    const entries = readdirSync(join(this.folder, name), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const paths = entries.map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(
      paths.map((path) => [path.slice(join(this.folder, name).length + 1), readFileSync(path, 'latin1')]),
    );
  }

  exec(command, ...args) {
    // nx forces colour on its tasks, and Node warns on standard error when NO_COLOR is set as well.
    const env = { ...process.env, FORCE_COLOR: undefined };
    const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: this.folder, encoding: 'utf8', env });
    if (error) throw error;
    return { status, stdout, stderr };
  }

  run(...args) {
    return this.exec(process.execPath, join(ROOT, 'dist/cli/src/main.js'), ...args);
  }
}

export const example = (name) => readFileSync(join(ROOT, 'examples', name), 'utf8');
