import { statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { watch } from 'chokidar';
import { MODULE_PATTERN } from '../load/find-modules.js';
import { stampOf, type Inputs } from '../load/inputs.js';
import { Builder, type Outcome } from './builder.js';

/** Editors save in several steps, and version control changes many files at once. */
const SETTLE_MILLISECONDS = 40;

const isHidden = (path: string): boolean => /^(?:\..|node_modules$)/.test(basename(path));

/** Reports when a file that a build has read changes. */
class Watcher {
  /** An editor's save replaces the file, so it is the files' folders that are watched. */
  private readonly beside = watch([], { depth: 0 });
  private readonly under = watch([], {
    ignored: (path) => !this.folders.has(path) && isHidden(path),
  });
  private readonly watched = new Set<string>();
  private readonly folders = new Set<string>();
  private files = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  /** After a failure, any new module may be the one that was missing. */
  hasFailed = false;
  startOfBuild = Date.now();

  constructor(
    paths: readonly string[],
    private readonly onChange: () => void,
  ) {
    for (const watcher of [this.beside, this.under]) {
      watcher.on('all', (event, path) => this.notice(event, path));
      watcher.on('error', (error) =>
        process.stderr.write(`warning: changes may go unnoticed: ${(error as Error).message}\n`),
      );
    }
    const [folders, files] = [true, false].map((wanted) =>
      paths
        .map((path) => resolve(path))
        .filter((path) => (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false) === wanted),
    );
    this.follow({ files: new Map(files!.map((file) => [file, stampOf(file)])), folders: new Set(folders) });
  }

  /** Adds to what is watched, since a build that fails early has not looked at everything. */
  follow({ files, folders }: Inputs): void {
    this.files = new Map([...this.files, ...files]);
    for (const folder of folders) if (this.folders.size < this.folders.add(folder).size) this.under.add(folder);
    for (const folder of [...files.keys()].map((file) => dirname(file)))
      if (this.watched.size < this.watched.add(folder).size) this.beside.add(folder);
    this.checkStamps([...files.keys()]);
  }

  /** A watcher starts by listing what is there, which catches what changed while it was starting. */
  private notice(event: string, path: string): void {
    if (this.files.has(path)) return this.checkStamps([path]);
    const isSearched = [...this.folders].some((folder) => path.startsWith(folder + sep));
    const isWanted =
      (isSearched && MODULE_PATTERN.test(path)) || (this.hasFailed && /\.(?:[cm]?[jt]sx?|json)$/i.test(path));
    const isNew = (): boolean => (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= this.startOfBuild;
    if (event === 'add' && isWanted && isNew()) this.trigger();
  }

  private checkStamps(files: readonly string[]): void {
    const changed = files.filter((file) => stampOf(file) !== this.files.get(file));
    for (const file of changed) this.files.set(file, stampOf(file));
    if (changed.length > 0) this.trigger();
  }

  private trigger(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onChange, SETTLE_MILLISECONDS);
  }
}

export interface Listener<Result> {
  onResult(this: void, result: Result): void;
  /** Receives the outcome of each build, except of one that a later change has made obsolete. */
  onEnd(this: void, outcome: Outcome): Promise<boolean>;
}

/** Runs a task now and after each change, one run at a time. A change stops the current run, which may never end. */
export function keepBuilding<Request, Result>(
  paths: readonly string[],
  entry: URL,
  request: Request,
  { onResult, onEnd }: Listener<Result>,
): void {
  const builder = new Builder<Request, Result>(entry, true);
  let [isRunning, latest] = [false, new AbortController()];
  async function run(): Promise<void> {
    latest.abort();
    if (isRunning) return;
    for (isRunning = true; latest.signal.aborted;) {
      latest = new AbortController();
      const { signal } = latest;
      watcher.startOfBuild = Date.now();
      const outcome = await builder.run(request, {
        onResult,
        onInputs: (soFar) => watcher.follow(soFar),
        signal,
      });
      if (signal.aborted) continue;
      watcher.follow(outcome.inputs);
      watcher.hasFailed = !(await onEnd(outcome));
    }
    isRunning = false;
  }
  const watcher = new Watcher(paths, () => void run());
  // A build that is computing cannot notice that this process has gone.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(name, () => {
      builder.close();
      process.kill(process.pid, name);
    });
  void run();
}
