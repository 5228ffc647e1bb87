/** `build --metallib`. The work happens in a scratch folder, so a failure leaves the last bundle as it was. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { MANIFEST_FILE, type Bundle } from '@mordant/export';
import { stagesIn, type Manifest, type MetalSdk, type StageManifest } from '@mordant/format';
import { ShaderError } from '@mordant/ir';
import { compilerFlags, sdksNamed } from './sdks.js';
import { checkToolchain, xcrun } from './xcrun.js';

const libraryFile = (sdk: MetalSdk): string => `${sdk}.metallib`;

/** Throws if the tools are missing. It returns a function that adds a library for each SDK to an MSL bundle. */
export async function prepareLibraries(sdkNames: readonly string[]): Promise<(bundle: Bundle) => Promise<Bundle>> {
  const sdks = sdksNamed(sdkNames);
  for (const sdk of sdks) await checkToolchain(sdk);
  return async (bundle) => {
    const libraries = new Map<MetalSdk, Uint8Array>();
    for (const sdk of sdks) libraries.set(sdk, await inScratchFolder((folder) => buildLibrary(bundle, sdk, folder)));
    return withLibraries(bundle, libraries);
  };
}

async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-metal-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const stagesOf = ({ shaders }: Manifest): StageManifest[] =>
  shaders.flatMap(({ variants }) => variants.flatMap(stagesIn));

async function buildLibrary({ manifest, files }: Bundle, sdk: MetalSdk, folder: string): Promise<Uint8Array> {
  const run = async (task: string, args: readonly string[]): Promise<void> => {
    const complaint = await xcrun(sdk, args, folder);
    if (complaint !== undefined) throw refusal(`${task} for ${sdk}`, complaint);
  };
  // Objects have numbers for names, so that thousands of them fit on the linker's command line.
  const units = stagesOf(manifest).map((stage, index) => ({ stage, object: `${index}.air` }));
  await forEachInParallel(units, ({ stage, object }) => {
    writeFileSync(join(folder, stage.file), files.get(stage.file)!);
    const flags = compilerFlags(sdk, manifest.metal!, stage);
    return run(`compile ${stage.file}`, ['metal', ...flags, '-c', stage.file, '-o', object]);
  });
  await run('link the library', ['metallib', ...units.map(({ object }) => object), '-o', libraryFile(sdk)]);
  return readFileSync(join(folder, libraryFile(sdk)));
}

const refusal = (task: string, complaint: string): ShaderError =>
  new ShaderError({
    code: 'metal-toolchain',
    message: `Apple's tools could not ${task}.`,
    notes: [{ message: complaint }],
    fix: 'Build without --metallib to read the MSL. If the error is in that code, it is a bug in Mordant: please report it.',
  });

/** After a failure it starts nothing more, and waits for what is running, which still uses the scratch folder. */
async function forEachInParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const waiting = items.toReversed();
  const failures: unknown[] = [];
  async function runWorker(): Promise<void> {
    try {
      while (waiting.length > 0 && failures.length === 0) await work(waiting.pop()!);
    } catch (error) {
      failures.push(error);
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, runWorker));
  if (failures.length > 0) throw failures[0];
}

/** The manifest lists them among its files, so the next build removes any that it does not make again. */
function withLibraries(bundle: Bundle, libraries: ReadonlyMap<MetalSdk, Uint8Array>): Bundle {
  const files = new Map(bundle.files);
  files.delete(MANIFEST_FILE);
  for (const [sdk, library] of libraries) files.set(libraryFile(sdk), library);
  const names = Object.fromEntries([...libraries.keys()].map((sdk) => [sdk, libraryFile(sdk)]));
  const metal = { ...bundle.manifest.metal!, libraries: names };
  const manifest = { ...bundle.manifest, metal, files: [...files.keys()] };
  return { manifest, files: files.set(MANIFEST_FILE, `${JSON.stringify(manifest)}\n`) };
}
