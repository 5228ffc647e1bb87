import type { Report } from '@mordant/analysis';
import { compile } from '@mordant/compiler';
import { declareShaderTypes, webCodeOf } from '@mordant/export';
import { isShader, ShaderError } from '@mordant/ir';
import { findConfig } from '@mordant/project/config/find-config';
import { displayPath } from '@mordant/project/display-path';
import { runJob } from '@mordant/project/job/job';
import { runToEnd } from '@mordant/project/live/builder';
import { refuseMoves } from '@mordant/project/lock/moved-masks';
import type { Target } from '@mordant/targets';
import type { CompiledModule } from './compiled-module.js';
import { recordedMasks, recordOf } from './mask-record.js';
import { declarationsFileOf } from './module-text.js';
import type { PluginOptions } from './options.js';

export interface ModuleRequest {
  readonly file: string;
  readonly options: PluginOptions;
}

const WEB_TARGETS: readonly Target[] = ['glsl-es', 'wgsl'];

export async function compileModule(
  { file, options }: ModuleRequest,
  send: (compiled: CompiledModule) => unknown,
): Promise<void> {
  const config = await findConfig([file], options);
  const configured = WEB_TARGETS.filter((target) => config.targets?.includes(target));
  const target = options.targets ?? (configured.length > 0 ? configured : WEB_TARGETS);
  const jobOptions = { target, locked: options.locked, hoist: true, cache: true };
  const { diagnostics } = await runJob([file], jobOptions, config, async (locked, compileOptions, [module]) => {
    const { report, bundles } = await compile(locked.shaders, { ...compileOptions, lint: true, onProgress: undefined });
    if (!report.ok) return report;
    const declarations = declarationsFileOf(file);
    const before = [...recordedMasks(declarations)].map(([name, masks]) => ({ name, masks }));
    refuseMoves(locked, before, displayPath(declarations));
    runToEnd();
    await locked.record();
    // A shader that names its platforms may be in only some of the bundles.
    const described = target.flatMap((name) => bundles[name]!.manifest.shaders);
    const shaders = described.filter(
      (shader, index) => described.findIndex(({ name }) => name === shader.name) === index,
    );
    const masks = new Map(
      shaders.filter((shader) => shader.masks.length > 0).map((shader) => [shader.name, shader.masks]),
    );
    const types = declareShaderTypes(shaders) + recordOf(masks);
    const exports = withBakes(exportsOf(module!), report);
    await send({ exports, code: webCodeOf(bundles), types, masks, warnings: report.warnings });
    return report;
  });
  if (diagnostics.length > 0) throw new ShaderError(...diagnostics);
}

/** A page must be able to run a bake that the module does not export, so that one is exported under its own name. */
function withBakes(exports: CompiledModule['exports'], { shaders }: Report): CompiledModule['exports'] {
  const exported = Object.values(exports).flat();
  const names = shaders.map(({ name }) => name).filter((name) => !exported.includes(name));
  const freeName = (name: string): string => (Object.hasOwn(exports, name) ? freeName(`${name}Bake`) : name);
  return { ...exports, ...Object.fromEntries(names.map((name) => [freeName(name), name])) };
}

function exportsOf(module: object): CompiledModule['exports'] {
  const entries = Object.entries(module).flatMap(([name, value]: [string, unknown]) => {
    if (isShader(value)) return [[name, value.name]];
    const listed = Array.isArray(value) ? value.filter(isShader) : [];
    return listed.length > 0 ? [[name, listed.map((shader) => shader.name)]] : [];
  });
  return Object.fromEntries(entries);
}
