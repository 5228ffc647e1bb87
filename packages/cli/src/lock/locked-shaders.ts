import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { keepToLock, spellChannel, type Locked, type MaskLock } from '@mordant/compiler';
import { ShaderError, type Diagnostic, type Shader } from '@mordant/ir';
import type { LoadedShaders } from '../load/load-shaders.js';
import { displayPath } from '../output/text.js';
import { addToLock, lockFileFor, readLock } from './lock-file.js';

export interface LockOptions {
  /** One file for all modules. */
  readonly lock?: string | undefined;
  readonly locked?: boolean | undefined;
}

interface OpenLock {
  readonly lock: MaskLock;
  readonly growing: Locked[];
}

/** A command's shaders, with their masks where their lock files have them. */
export class LockedShaders {
  readonly shaders: readonly Shader[];
  /** The names of the materials with masks that their lock files do not have at all. */
  readonly unrecorded = new Set<string>();
  private readonly byDeclared = new Map<Shader, Shader>();
  private readonly files = new Map<string, OpenLock>();

  constructor(
    loaded: LoadedShaders,
    private readonly options: LockOptions,
  ) {
    for (const [shader, module] of loaded.shaders)
      this.byDeclared.set(shader, shader.masks.length === 0 ? shader : this.place(shader, module));
    this.shaders = [...this.byDeclared.values()];
    const missing = [...this.files].flatMap(([file, { growing }]) => growing.map((one) => describeMissing(one, file)));
    if (options.locked && missing.length > 0) throw new ShaderError(...missing);
  }

  /** One of them, by the shader that its module exports. */
  placed(declared: Shader): Shader {
    return this.byDeclared.get(declared)!;
  }

  /** Writes the new masks down, and returns the files that changed. */
  async record(): Promise<string[]> {
    const changing = [...this.files].filter(([, { growing }]) => growing.length > 0);
    for (const [file, { growing }] of changing)
      await addToLock(file, new Map(growing.map(({ shader, added }) => [shader.name, added])));
    return changing.map(([file]) => file);
  }

  private place(shader: Shader, module: string): Shader {
    const hasMaterial = (file: string): boolean => this.open(file).lock.has(shader.name);
    const { lock: named } = this.options;
    const file = named === undefined ? lockFileFor(dirname(homeOf(shader, module)), hasMaterial) : resolve(named);
    const { lock, growing } = this.open(file);
    if (!lock.has(shader.name)) this.unrecorded.add(shader.name);
    const locked = keepToLock(shader, lock);
    if (locked.added.length > 0) growing.push(locked);
    return locked.shader;
  }

  private open(file: string): OpenLock {
    if (!this.files.has(file)) this.files.set(file, { lock: readLock(file), growing: [] });
    return this.files.get(file)!;
  }
}

/** The module that declares it, so that its lock is the same whoever exports it. An installed package is not ours to write in. */
function homeOf(shader: Shader, exporter: string): string {
  const file = shader.site.position()?.file;
  return file !== undefined && existsSync(file) && !file.split('/').includes('node_modules') ? resolve(file) : exporter;
}

function describeMissing({ shader, added }: Locked, file: string): Diagnostic {
  const masks = added.map((mask) => `${mask.name} in ${spellChannel(mask)}`).join(', ');
  return {
    code: 'lock-outdated',
    message: `\`${shader.name}\` would add to ${displayPath(file)}, which --locked forbids: ${masks}.`,
    get position() {
      return shader.site.position();
    },
    fix: 'Build once without --locked, and commit the lock file.',
  };
}
