/** One foreign stage, in another language. */

import {
  contains,
  inlineFunctions,
  mapBodies,
  ShaderError,
  type Diagnostic,
  type DrawStage,
  type Module,
  type Shader,
  type Stage,
} from '@mordant/ir';
import { type KernelManifest, type PassManifest, type Target } from '@mordant/runtime';
import { loadTypeScriptPrinter } from '@mordant/targets';
import { assess } from '../assess.js';
import { buildVariant } from '../build-variant.js';
import { Emitter } from '../bundle/emitter.js';
import type { Rules } from '../config.js';
import { simplify } from '../optimise.js';
import { guardNext } from '../passes/guard-next.js';
import { hoistDerivatives } from '../passes/hoist-derivatives.js';
import { settingsOf } from '../settings.js';
import { findLacking } from './features.js';
import { narrowLocals } from './narrow-locals.js';
import { inFullPrecision, openUp } from './optimise.js';
import { polish } from './polish.js';
import { speculate } from './speculate.js';

export interface Crossed {
  readonly code: string | Uint8Array;
  /** Its entry point, inputs and bindings, as a bundle would describe them. The other stage there is a stand-in. */
  readonly pass: PassManifest | KernelManifest;
}

function stageOf({ foreign }: Shader): Stage {
  if (foreign) return foreign;
  throw new TypeError('Expected a shader from `importShader`.');
}

function refuseAny(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length > 0) throw new ShaderError(...diagnostics);
}

/** Throws a `ShaderError` if the target cannot express the shader, or its platform could not load it. */
export async function cross(
  shader: Shader,
  target: Target,
  { profiles }: Pick<Rules, 'profiles'> = {},
): Promise<Crossed> {
  const stage = stageOf(shader);
  const settings = settingsOf({ targets: [target], profiles });
  const built = buildVariant(shader, shader.variants[0]!, { guarded: true, without: [], targets: [target] });
  refuseAny(assess(built, settings).diagnostics);
  const { manifest, files } = (await Emitter.for(settings.platforms)).emit(built, [stemOf(shader)], settings.platforms)[
    target
  ]!;
  if (stage === 'compute') return { code: files.get(manifest.kernels![0]!.stage.file)!, pass: manifest.kernels![0]! };
  const pass = manifest.passes[0]!;
  return { code: files.get(pass.stages[stage].file)!, pass };
}

/** A module of the DSL that draws the same as one stage, or as a vertex and a fragment stage together. */
export async function crossToTypeScript(...shaders: readonly [Shader, Shader?]): Promise<string> {
  const stages: Partial<Record<DrawStage, Module>> = {};
  for (const shader of shaders.filter((given) => given !== undefined)) {
    const [stage, variant, pass] = [stageOf(shader), shader.variants[0]!, shader.passes[0]!];
    if (stage === 'compute')
      throw new ShaderError({
        code: 'unsupported',
        message: 'A kernel cannot be written as TypeScript.',
        position: shader.site?.position(),
        fix: 'Choose another target.',
      });
    const recorded = shader.record({ variant, pass, without: [], allSites: false, guarded: true })[stage]!;
    stages[stage] = polish(readable(inFullPrecision(recorded)));
  }
  return (await loadTypeScriptPrinter())(stages, stemOf(shaders[0]));
}

const stemOf = ({ name }: Shader): string => name.replace(/(?<=.)\..*/, '');

/** Functions stay, unless they read the stage's inputs or the compiler would refuse a sample as it stands in them. */
function readable(recorded: Module): Module {
  const whole = simplify(openUp(recorded), undefined);
  const opened = speculate(whole);
  refuseAny(findLacking(opened, ['ts']));
  // This throws for a sample that the module's own build would refuse.
  hoistDerivatives(guardNext(opened.body));
  if (opened !== whole) return opened;
  const readsInputs = (body: Module['body']): boolean =>
    contains(body, (load) => load.op === 'load' && load.variable.space === 'input');
  return simplify(mapBodies(inlineFunctions(recorded, readsInputs), narrowLocals), undefined);
}
