import {
  findNamed,
  type DrawStage,
  type PassManifest,
  type ShaderManifest,
  type VariantManifest,
} from '@mordant/format';
import type { LoadedShader } from '@mordant/runtime';
import { BLOCKS } from '../contract.js';

/** One tier of a shader, with the code of all its static options, since any mesh may come to use it. */
export interface LoadedTier extends LoadedShader {
  readonly name: string;
  readonly variants: readonly [VariantManifest, ...VariantManifest[]];
  /** By file name. */
  readonly code: ReadonlyMap<string, string>;
}

/** Without a name, the first tier. */
export async function loadTier(loaded: LoadedShader, wanted: string | undefined): Promise<LoadedTier> {
  const { manifest: shader, read } = loaded;
  if (shader.kind === 'compute' || shader.kind === 'post')
    throw new Error(
      `${shader.name} is a ${shader.kind === 'post' ? 'post chain' : 'kernel'}, which cannot be a mesh's material.`,
    );
  const tiers = shader.variants.map(({ tier }) => ({ name: tier }));
  const { name } = findNamed(tiers, 'tier', wanted ?? tiers[0]?.name);
  const variants = shader.variants.filter(({ tier }) => tier === name) as [VariantManifest, ...VariantManifest[]];
  const passes = variants.flatMap((variant) => variant.passes);
  for (const pass of passes) checkEngine(shader, pass);
  const files = passes.flatMap(({ stages }) => [stages.vertex.file, stages.fragment.file]);
  const code = new Map(await Promise.all(files.map(async (file) => [file, await read(file)] as const)));
  if ([...code.values()].some((source) => !source.startsWith('#version 300 es')))
    throw new Error(
      `${shader.name} needs more than the GLSL ES 3.00 of WebGL2, as storage buffers, \`gather\` and cube arrays do. Build it for the profile \`gles3\` to find the line.`,
    );
  return { ...loaded, name, variants, code };
}

/** The renderer writes the line with the version itself. */
export const sourceOf = ({ code }: LoadedTier, { stages }: PassManifest, stage: DrawStage): string =>
  code.get(stages[stage].file)!.replace(/^#version .*/, '');

function checkEngine({ name }: ShaderManifest, { blocks }: PassManifest): void {
  const names = blocks.filter(({ owner }) => owner === 'host').map((block) => block.name);
  if (!names.includes(BLOCKS.view))
    throw new Error(`${name} was not built for three.js. Give its material \`engine: threeEngine()\`.`);
}
