import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { functionsExportedBy, importHooks, loaderHooks } from '@mordant/dsl';
import { isShader, ShaderError, type Shader } from '@mordant/ir';
import { UsageError } from '../usage-error.js';
import { bundleModules } from './bundle-modules.js';
import { findModules } from './find-modules.js';
import { noteInput } from './inputs.js';
import { instrumentLoadsOf } from './native-modules.js';

importHooks.onInput = noteInput;
loaderHooks.install();

export interface LoadedShaders {
  /** Each shader, with the first module that exports it. */
  readonly shaders: ReadonlyMap<Shader, string>;
  /** The exports of each module. */
  readonly modules: readonly object[];
  /** The file of each module. */
  readonly files: readonly string[];
  /** The shaders that each module exports, for those that export any. */
  readonly exporters: ReadonlyMap<string, readonly Shader[]>;
}

/** Runs the modules, instrumented, and returns each shader that they export, alone or in an array. */
export async function loadShaders(paths: readonly string[], exclude?: readonly string[]): Promise<LoadedShaders> {
  const files = await findModules(paths, exclude);
  const shaders = new Map<Shader, string>();
  const modules = await importModules(files);
  const exported = files.map((file, index) => [file, Object.values(modules[index]!).flat().filter(isShader)] as const);
  const exporters = new Map(exported.filter(([, some]) => some.length > 0));
  // Sorted by name, so that the order of the arguments does not decide which lock file a shader has.
  for (const [file, some] of exporters)
    for (const shader of some) if (file <= (shaders.get(shader) ?? file)) shaders.set(shader, file);
  if (shaders.size > 0) return { shaders, modules, files, exporters };
  if (modules.some((exports) => functionsExportedBy(exports).length > 0))
    throw new UsageError(
      `No shader is exported from ${paths.join(', ')}, only functions. \`mordant export\` with \`--to hlsl\`, \`glsl\` or \`wgsl\` writes those as an include file.`,
    );
  throw new UsageError(
    `No shader is exported from ${paths.join(', ')}. Export what \`material\`, \`program\` or \`fullscreen\` returns.`,
  );
}

/** Imports the modules, and returns the exports of each. */
export async function importModules(files: readonly string[]): Promise<object[]> {
  const folder = mkdtempSync(join(realpathSync(tmpdir()), 'mordant-'));
  const bundle = join(folder, 'shaders.mjs');
  const loading = new AbortController();
  try {
    const { bundled, mayImport } = await bundleModules(files, bundle);
    instrumentLoadsOf([bundle, ...bundled], { mayImport });
    // Node then maps every stack frame, and so every diagnostic, back to the author's file.
    process.setSourceMapsEnabled(true);
    const imported = import(pathToFileURL(bundle).href) as Promise<{ default: object[] }>;
    const diagnosed = imported.catch((thrown: unknown) =>
      Promise.reject(new ShaderError(...loaderHooks.diagnose(thrown))),
    );
    return (await Promise.race([diagnosed, failWhenIdle(loading.signal)])).default;
  } finally {
    loading.abort();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** With nothing left that could settle a module's `await`, Node would exit silently. */
async function failWhenIdle(signal: AbortSignal): Promise<never> {
  await once(process, 'beforeExit', { signal });
  throw new ShaderError({
    code: 'module',
    message: 'A module never finished loading.',
    fix: 'Find the top-level `await` whose promise never settles.',
  });
}
