import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = join(ROOT, 'dist/cli/src/main.js');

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

  /** A Node program that runs until the test ends. `next` resolves to its output from there on, up to a match. */
  start(script, ...args) {
    const child = spawn(process.execPath, [script, ...args], {
      cwd: this.folder,
      env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: '1' },
    });
    const closed = once(child, 'close');
    const stop = async () => void (child.kill(), await closed);
    onTestFinished(stop);
    let unread = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (unread += text));
    return {
      stop,
      async next(pattern) {
        const match = () => pattern.exec(unread) ?? Promise.reject(new Error(`No ${pattern} in: ${unread}`));
        const { 0: found, index } = await vi.waitFor(match, { timeout: 90_000 });
        const text = unread.slice(0, index + found.length);
        unread = unread.slice(text.length);
        return text;
      },
    };
  }

  /** Links this checkout, and some of its own dependencies, as if they were installed. */
  link(...names) {
    mkdirSync(join(this.folder, 'node_modules'), { recursive: true });
    symlinkSync(ROOT, join(this.folder, 'node_modules/mordant'));
    for (const name of names) symlinkSync(join(ROOT, 'node_modules', name), join(this.folder, 'node_modules', name));
  }

  run(...args) {
    return this.exec(process.execPath, MAIN, ...args);
  }
}

export const example = (name) => readFileSync(join(ROOT, 'examples', name), 'utf8');
