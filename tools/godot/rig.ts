/** Draws materials in Godot itself. One process draws all the cases of a renderer. */

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Picture } from '../conformance/scene.js';

export const RENDERERS = ['gl_compatibility', 'mobile'] as const;

export type Renderer = (typeof RENDERERS)[number] | 'forward_plus';

/** A white sun, by the direction towards it, or a white lamp that falls off with the square of the distance. */
export type GodotLight = ({ readonly direction: readonly number[] } | { readonly position: readonly number[] }) & {
  /** Godot's own unit: at 1, a white Lambert surface that faces the light is white. */
  readonly energy: number;
  readonly hasShadow?: boolean;
};

export interface GodotModel {
  /** A binary glTF file of the project, which Godot's own importer reads. */
  readonly mesh: string;
  readonly material: string;
  /** Godot saves the material, as its editor would, and draws what it then loads. */
  readonly isSavedAgain?: boolean;
  readonly onlyCasts?: boolean;
  /** A script of the project, for the mesh's node. */
  readonly script?: string;
}

/** It is seen by the studio's camera, against black. */
export interface GodotCase {
  readonly size: number;
  readonly ambient: number;
  readonly lights: readonly GodotLight[];
  readonly models: readonly GodotModel[];
}

/** The value of `TIME`. */
export const GODOT_TIME = 1.3;

const GODOT = process.env['GODOT'] ?? fileURLToPath(new URL('godot', import.meta.url));

const SETTINGS = `config_version=5

[display]
window/size/viewport_width=64
window/size/viewport_height=64

[rendering]
lights_and_shadows/directional_shadow/size=1024
`;

/** Godot exits with 0 whatever a shader does, so its log is the judge. A software display has no vertical sync. */
const isComplaint = (log: string): boolean => /ERROR|WARNING(?!.*V-Sync)/.test(log);

export class GodotProject {
  readonly folder = mkdtempSync(join(tmpdir(), 'mordant-godot-'));

  constructor() {
    this.write('project.godot', SETTINGS);
    this.write('draw.gd', readFileSync(new URL('draw.gd', import.meta.url)));
    this.write('pictures/.gdignore', '');
  }

  write(path: string, contents: string | Uint8Array): void {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), contents);
  }

  /** Imports the images, as the editor does when it opens a project. */
  import(): void {
    const log = this.run(GODOT, '--headless', '--import');
    if (isComplaint(log)) throw new Error(log);
  }

  /** Each picture, or what Godot logged about its case. The Compatibility renderer's are in sRGB, and the others' linear. */
  draw(cases: readonly GodotCase[], renderer: Renderer): (Picture | Error)[] {
    this.write('cases.json', JSON.stringify({ time: GODOT_TIME, cases }));
    const options = [
      '--audio-driver',
      'Dummy',
      '--rendering-method',
      renderer,
      '--fixed-fps',
      '1',
      '--time-scale',
      '0',
    ];
    // A script that fails would otherwise leave Godot running.
    const limit = ['--quit-after', String(4 * cases.length + 10)];
    const [start = '', ...logs] = this.run('xvfb-run', '-a', GODOT, ...options, ...limit, '-s', 'draw.gd').split(
      /^CASE \d+$/m,
    );
    if (isComplaint(start) || logs.length !== cases.length) throw new Error([start, ...logs].join(''));
    return logs.map((log, index) => {
      if (isComplaint(log)) return new Error(log);
      return new Float32Array(new Uint8Array(readFileSync(join(this.folder, `pictures/${renderer}-${index}`))).buffer);
    });
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private run(command: string, ...args: string[]): string {
    // Godot's settings and caches stay out of the user's own.
    const home = join(this.folder, '.home');
    const env = { ...process.env, XDG_DATA_HOME: home, XDG_CONFIG_HOME: home, GODOT_SILENCE_ROOT_WARNING: '1' };
    const options = { cwd: this.folder, env, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 600_000 } as const;
    const { status, stdout, stderr, error } = spawnSync(command, args, options);
    if (error) throw new Error(`The conformance suite needs ${command}: ${error.message}`);
    if (status !== 0) throw new Error(`Godot ended with ${status}:\n${stdout}${stderr}`);
    return stdout + stderr;
  }
}
