import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const MORDANT = resolve('dist/cli/src/main.js');

/** A folder for benchmarks that run whole processes. It lies in the repository, so that packages resolve from it. */
export class ScratchProject {
  readonly folder: string;

  constructor(name: string, files: Readonly<Record<string, string>>) {
    this.folder = resolve('out/bench/projects', name);
    this.remove('.');
    // Its own package, so that it has its own lock file.
    this.write({ 'package.json': '{ "type": "module" }', ...files });
  }

  write(files: Readonly<Record<string, string>>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), content);
    }
  }

  remove(path: string): void {
    rmSync(join(this.folder, path), { recursive: true, force: true });
  }

  /** Rejects unless the process succeeds. */
  async node(...args: string[]): Promise<void> {
    await promisify(execFile)(process.execPath, args, { cwd: this.folder, maxBuffer: 2 ** 30 });
  }
}
