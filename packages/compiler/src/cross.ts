/** One foreign stage, in another language. */

import type { Rules } from '@mordant/analysis';
import { Emitter } from '@mordant/export';
import type { DrawStage, KernelManifest, PassManifest } from '@mordant/format';
import { ShaderError, type Diagnostic, type ForeignShader, type Module, type Shader } from '@mordant/ir';
import { readableCode } from '@mordant/passes';
import { findLacking, loadTypeScriptPrinter, TYPESCRIPT, type Target } from '@mordant/targets';
import { assess } from './assess/assess.js';
import { settingsOf } from './settings.js';
import { VariantBuilds } from './variant-builds.js';

/** The result of `cross`. */
export interface Crossed {
  readonly code: string | Uint8Array;
  /** Its entry point, inputs and bindings, as a bundle would describe them. The other stage there is a stand-in. */
  readonly pass: PassManifest | KernelManifest;
}

function checkForeign(shader: Shader): ForeignShader {
  if (shader.kind === 'foreign') return shader;
  throw new TypeError('Expected a shader from `importShaders`.');
}

function refuseAny(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length > 0) throw new ShaderError(...diagnostics);
}

/**
 * Translates a shader from `importShaders`. Throws a `ShaderError` if the target cannot express it, or its platform
 * could not load it.
 */
export async function cross(
  given: Shader,
  target: Target,
  { profiles }: Pick<Rules, 'profiles'> = {},
): Promise<Crossed> {
  const shader = checkForeign(given);
  const settings = settingsOf({ targets: [target], profiles });
  const builds = new VariantBuilds(shader, shader.variants[0]!, { instrumented: true, platforms: settings.platforms });
  refuseAny(assess(builds, settings).diagnostics);
  const { manifest, files } = (await Emitter.for([target])).emit(builds.shipped, settings.platforms[0]!, [
    stemOf(shader),
  ]);
  if (shader.stage === 'compute')
    return { code: files.get(manifest.kernels![0]!.stage.file)!, pass: manifest.kernels![0]! };
  const pass = manifest.passes[0]!;
  return { code: files.get(pass.stages[shader.stage].file)!, pass };
}

/** A module of the DSL that draws the same as one stage, or as a vertex and a fragment stage together. */
export async function crossToTypeScript(...shaders: readonly [Shader, Shader?]): Promise<string> {
  const stages: Partial<Record<DrawStage, Module>> = {};
  for (const shader of shaders.filter((given) => given !== undefined).map(checkForeign)) {
    const [stage, variant, pass] = [shader.stage, shader.variants[0]!, shader.passes[0]!];
    if (stage === 'compute')
      throw new ShaderError({
        code: 'unsupported',
        message: 'A kernel cannot be written as TypeScript.',
        position: shader.site?.position(),
        fix: 'Choose another target.',
      });
    const recorded = shader.record({ variant, pass, without: [], allSites: false, instrumented: true })[stage]!;
    const check = (module: Module): void => refuseAny(findLacking(module, TYPESCRIPT));
    stages[stage] = readableCode(recorded, check, { parameters: shader.parameterBlock });
  }
  return (await loadTypeScriptPrinter())(stages, stemOf(shaders[0]));
}

const stemOf = ({ name }: Shader): string => name.replace(/(?<=.)\..*/, '');
