import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Config } from '@mordant/compiler';
import { ShaderError, type Diagnostic, type SourcePosition } from '@mordant/ir';
import { convertPathToPattern } from 'tinyglobby';
import { importModules } from '../load/load-shaders.js';
import { positionAt } from '../position.js';
import { FaultyInput } from '../usage-error.js';
import { flawsIn } from './check.js';
import { CONFIG } from './schema.js';

export async function readConfig(file: string): Promise<Config> {
  const [exports] = await importModules([file]).catch((error: unknown) => {
    throw error instanceof ShaderError ? new FaultyInput(error.diagnostics) : error;
  });
  const config = (exports as { default?: Config }).default;
  const faults = faultsOf(config, file);
  if (faults.length > 0) throw new FaultyInput(faults);
  const { inputs, exclude, out, lock } = config!;
  const near = (path: string): string => resolve(dirname(file), path);
  return {
    ...config,
    inputs: inputs?.map(near),
    exclude: exclude?.map((pattern) => `${convertPathToPattern(dirname(file))}/${pattern.replace(/^\.\//, '')}`),
    out: out === undefined ? undefined : near(out),
    lock: lock === undefined ? undefined : near(lock),
  };
}

function faultsOf(config: unknown, file: string): Diagnostic[] {
  const flaws =
    config === undefined
      ? [{ path: [], message: 'The config has no default export.', fix: 'Write `export default defineConfig({ … })`.' }]
      : flawsIn(CONFIG, config, 'The config');
  return flaws.map(({ path, message, fix }) => ({
    code: 'bad-config',
    message,
    position: positionOfKeys(file, path),
    fix,
  }));
}

/** A config is code, so this is a guess: each key of the path where it next stands before a colon. */
function positionOfKeys(file: string, path: readonly string[]): SourcePosition {
  const source = new TextDecoder().decode(readFileSync(file));
  const keys = [...source.matchAll(/(?<![\w-])['"]?([\w*-]+)['"]?\s*:/g)];
  const offset = path.reduce(
    (from, key) => keys.find((found) => found[1] === key && found.index >= from)?.index ?? from,
    0,
  );
  return positionAt(file, source, offset);
}
