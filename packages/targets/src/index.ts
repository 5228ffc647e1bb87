import { mapStages, type Drawn, type Module } from '@mordant/ir';
import { ENTRY_POINT, writeSpirv } from '@mordant/spirv';
import type { Backend } from './backend.js';
import { Names } from './text/names.js';

export type * from './backend.js';
export { METAL_OPTIONS } from './msl/options.js';
export { mayBeMacro, Names, wordSet } from './text/names.js';

const emitSpirv: Backend = ({ stages, isVerbatim }) => ({
  stages: mapStages(stages, ({ module, spirv }) => {
    const { words } = isVerbatim ? writeSpirv(module, { flipsY: false }) : spirv;
    return { code: new Uint8Array(words.buffer), entryPoint: ENTRY_POINT };
  }),
});

async function loadMslBackend(): Promise<Backend> {
  const { createMslBackend } = await import('./msl/emit.js');
  // A new one for each pass, so that its text does not depend on the passes before it.
  return (input) => createMslBackend()(input);
}

/** Even for a module that is loaded, `import` takes time that a warm build would notice. */
function once(load: () => Promise<Backend>): () => Promise<Backend> {
  let loading: Promise<Backend> | undefined;
  return () => (loading ??= load());
}

/** Each loads its code when it is first asked for. */
export const BACKENDS = {
  msl: once(loadMslBackend),
  'glsl-es': once(async () => (await import('./glsl-es/emit.js')).emitGlslEs),
  wgsl: once(async () => (await import('./wgsl/emit.js')).emitWgsl),
  spirv: async () => emitSpirv,
} satisfies Record<string, () => Promise<Backend>>;

export const loadTypeScriptPrinter = async (): Promise<(stages: Partial<Drawn<Module>>, name: string) => string> =>
  (await import('./typescript/module.js')).printTypeScript;

/** Leaves room in an identifier for a number and a stage. */
const MAX_PASS_NAME = 180;

/** A bundle's MSL files link into one library, so its passes need names that stay distinct as identifiers. */
export function createPassNamer(): (path: readonly string[]) => string {
  const names = new Names(() => false);
  return (path) => names.claim(names.separate().claim(path.join('_')).slice(0, MAX_PASS_NAME));
}
