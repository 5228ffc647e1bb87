import { dirname, resolve } from 'node:path';
import { keepToLock, type Config } from '@mordant/compiler';
import { spellChannel, type MaskLock } from '@mordant/format';
import { getOrInsert, ShaderError, type Diagnostic, type MaterialShader, type Shader } from '@mordant/ir';
import { displayPath } from '../display-path.js';
import type { Painted } from '../files/previous-bundle.js';
import { writeTogether, type Output } from '../files/write-files.js';
import { homeOf } from '../load/home.js';
import type { LoadedShaders } from '../load/load-shaders.js';
import { Declarations } from './declarations.js';
import { lockFileFor, lockFilesAbove, lockOutput, readLock } from './lock-file.js';
import { checkRename, refuseMovesIn, type Placement } from './moved-masks.js';

export interface LockOptions {
  /** One file for all modules. */
  readonly lock?: string | undefined;
  readonly locked?: boolean | undefined;
}

interface Selection {
  configOf?(this: void, shader: Shader): Config;
  /** Leaves the other shaders out. */
  readonly only?: Shader | undefined;
}

/** A command's shaders, with their masks where their lock files have them. It throws if a mask would move. */
export class LockedShaders {
  readonly shaders: readonly Shader[];
  readonly placements: Placement[] = [];
  private readonly byDeclared = new Map<Shader, Shader>();
  private readonly locks = new Map<string, MaskLock>();
  private readonly declarations = new Declarations();
  private readonly renames: Diagnostic[] = [];
  private readonly names: ReadonlySet<string>;

  constructor(loaded: Pick<LoadedShaders, 'shaders'>, options: LockOptions, { configOf, only }: Selection = {}) {
    this.names = new Set([...loaded.shaders.keys()].map(({ name }) => name));
    const outs = new Set<string>();
    for (const [shader, module] of loaded.shaders) {
      if (only && shader !== only) continue;
      const { lock, out } = configOf?.(shader) ?? {};
      const hasMasks = shader.kind === 'material' && shader.masks.length > 0;
      this.byDeclared.set(shader, hasMasks ? this.place(shader, homeOf(shader, module), options.lock ?? lock) : shader);
      if (out !== undefined) outs.add(out);
    }
    this.shaders = [...this.byDeclared.values()];
    const growing = this.growing();
    if (growing.length === 0) return;
    if (this.renames.length > 0) throw new ShaderError(...this.renames);
    for (const out of outs) refuseMovesIn(this, out);
    if (options.locked) throw new ShaderError(...growing.map(describeMissing));
  }

  /** The locked form of a shader that a module exports. */
  placed(declared: Shader): Shader {
    return this.byDeclared.get(declared)!;
  }

  /**
   * Writes the new masks down together with what is made for them, and returns the lock files that changed. Those go first, so
   * that even after a kill nothing has a map which is not on record. `check` runs first, while other runs are kept out.
   */
  async record(outputs: readonly Output[] = [], check = (): void => {}): Promise<string[]> {
    const growing = this.growing();
    const files = [...new Set(growing.map(({ lockFile }) => lockFile))];
    const additionsTo = (file: string): MaskLock =>
      new Map(growing.filter(({ lockFile }) => lockFile === file).map(({ shader, added }) => [shader.name, added]));
    const all = [...files.map((file) => lockOutput(file, () => additionsTo(file))), ...outputs];
    if (all.length > 0) await writeTogether({ folders: [], plan: check }, ...all);
    return files;
  }

  private growing(): Placement[] {
    return this.placements.filter(({ added }) => added.length > 0);
  }

  private place(declared: MaterialShader, home: string, named: string | undefined): Shader {
    const hasMaterial = (file: string): boolean => this.open(file).has(declared.name);
    const lockFile = named === undefined ? lockFileFor(dirname(home), hasMaterial) : resolve(named);
    const { shader, added } = keepToLock(declared, this.open(lockFile));
    const isRecorded = hasMaterial(lockFile);
    const above = named === undefined && !isRecorded ? lockFilesAbove(dirname(home)) : [];
    const lockFiles = [...new Set([lockFile, ...above])];
    const hasGone = ({ name }: Painted): boolean =>
      !this.names.has(name) && !this.declarations.has(name, { like: shader.name, home, lockFiles });
    const placement = { shader, lockFile, isRecorded, added: [...added], hasGone };
    this.placements.push(placement);
    if (!isRecorded)
      this.renames.push(...checkRename(placement, new Map(lockFiles.map((file) => [file, this.open(file)]))));
    return shader;
  }

  private open(file: string): MaskLock {
    return getOrInsert(this.locks, file, () => readLock(file));
  }
}

function describeMissing({ shader, added, lockFile }: Placement): Diagnostic {
  const masks = added.map((mask) => `${mask.name} in ${spellChannel(mask)}`).join(', ');
  return {
    code: 'lock-outdated',
    message: `\`${shader.name}\` would add to ${displayPath(lockFile)}, which --locked forbids: ${masks}.`,
    get position() {
      return shader.site.position();
    },
    fix: 'Build once without --locked, and commit the lock file.',
  };
}
