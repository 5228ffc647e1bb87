/** The tasks that make the parts of the preview. */

import type { Report } from '@mordant/analysis';
import { analyse, compile, inspect } from '@mordant/compiler';
import { webCodeOf } from '@mordant/export';
import type { ShaderManifest } from '@mordant/format';
import { ShaderError, type Diagnostic, type Shader } from '@mordant/ir';
import { showingNan } from '@mordant/passes';
import { findConfig, type ConfigOption } from '@mordant/project/config/find-config';
import { runJob } from '@mordant/project/job/job';
import { loadScene, type Scene } from '@mordant/project/load/load-scene';
import { renderPlainly } from '@mordant/report/diagnostics';
import type { Texels } from '@mordant/runtime';
import { encodePart, type EncodedPart, type Parts, type SceneData } from '../parts.js';
import { readPresetImages } from './preset-images.js';
import { STUDIO_SHADERS } from './studio-shaders.js';
import { bakeStudioSky } from './studio-sky.js';

export interface PreviewRequest extends ConfigOption {
  readonly file: string;
  readonly scene?: string | undefined;
  /** The folder from which files may go to the page. */
  readonly project: string;
}

type Send = (part: EncodedPart) => unknown;

const targets = ['glsl-es', 'wgsl'] as const;

export async function buildStudio(send: Send): Promise<void> {
  const { report, bundles } = await compile(STUDIO_SHADERS, { targets, instrumented: true });
  if (!report.ok) throw new ShaderError(...report.diagnostics);
  await send(encodePart('studio', { code: webCodeOf(bundles), ...bakeStudioSky() }));
}

/** What changes the picture goes first. It writes nothing, so it can be stopped at any moment. */
export async function buildForPreview(request: PreviewRequest, send: Send): Promise<void> {
  const { file, scene, project, config: configFile } = request;
  const config = await findConfig([file], { config: configFile });
  const { diagnostics } = await runJob([file], { hoist: true, cache: true }, config, async ({ shaders }, given) => {
    // The budget is that of every target which the project ships, and the page needs the web's.
    const options = { ...given, targets: given.targets && [...given.targets, ...targets], onProgress: undefined };
    const { report, bundles } = await inspect(shaders, options);
    const count = (items: readonly { readonly variants: readonly unknown[] }[]): number =>
      items.flatMap(({ variants }) => variants).length;
    // One that is only over its budget is still worth seeing.
    if (count(report.shaders.slice(0, shaders.length)) < count(shaders)) return report;
    if (report.shaders.some(({ variants }) => variants.length === 0)) return report;
    const code = webCodeOf(bundles);
    const manifests = targets.flatMap((target) => code[target]?.manifest.shaders ?? []);
    const unseen = shaders.filter(({ name }) => !manifests.some((manifest) => manifest.name === name));
    await send(encodePart('build', { code, report }));
    await send(encodePart('faults', [...describe(report.diagnostics), ...unseen.map(describeUnseen)]));
    if (scene !== undefined) await send(encodePart('scenes', await scenesOf(scene, shaders, manifests)));
    await send(encodePart('presetImages', readPresetImages(shaders, project)));
    const marked = await inspect(shaders.map(showingNan), { ...options, targets });
    await send(encodePart('nan', webCodeOf(marked.bundles)));
    await send(encodePart('costs', costsOf(analyse(shaders, { ...options, costs: true, lint: true }))));
    return report;
  });
  if (diagnostics.length > 0) throw new ShaderError(...diagnostics);
}

const describe = (faults: readonly Diagnostic[]): string[] => faults.map((fault) => renderPlainly('error', fault));

const describeUnseen = ({ name }: Shader): string =>
  `${name} is not shown, since its \`platforms\` have none for the web. Draw it with \`mordant render\`.`;

const costsOf = (report: Report): Parts['costs'] => ({
  report,
  warnings: report.warnings.map((warning) => renderPlainly('warning', warning)),
});

async function scenesOf(
  file: string,
  shaders: readonly Shader[],
  manifests: readonly ShaderManifest[],
): Promise<Parts['scenes']> {
  const bindings = manifests.flatMap(({ variants }) =>
    variants.flatMap(({ passes }) => passes.flatMap(({ textures }) => textures)),
  );
  const integers = new Set(bindings.filter(({ sampleType }) => sampleType).map(({ name }) => name));
  const scenes: [string, SceneData][] = [];
  for (const shader of shaders) {
    const { mesh, uniforms, params, textures: given = {} } = await loadScene(file, shader);
    const textures = Object.entries(given).map(([name, image]) => [name, texelsOf(image, integers.has(name))]);
    scenes.push([shader.name, { mesh, uniforms, params, textures: Object.fromEntries(textures) }]);
  }
  return Object.fromEntries(scenes);
}

/** A scene may also give one colour, or 16-bit words. */
function texelsOf(image: NonNullable<Scene['textures']>[string], holdsIntegers: boolean): Texels {
  if (!('data' in image)) return { width: 1, height: 1, data: image };
  if (holdsIntegers) return image;
  const narrowed = (data: ArrayLike<number>): ArrayLike<number> =>
    data instanceof Uint16Array ? Uint8Array.from(data, (word) => word >> 8) : data;
  return { ...image, data: narrowed(image.data), mipmaps: image.mipmaps?.map(narrowed) };
}
