import type { ShaderReport } from '@mordant/analysis';
import { analyse, bakesReadBy } from '@mordant/compiler';
import type { Bake } from '@mordant/dsl';
import type { Bindings } from '@mordant/evaluator';
import type { Shader } from '@mordant/ir';

type Textures = NonNullable<Bindings['textures']>;

export const isBake = (shader: Shader): shader is Bake => shader.kind === 'bake';

/** The bakes among the shaders, and the bakes that they read. */
export const bakesAround = (shaders: readonly Shader[]): Bake[] =>
  [...shaders, ...bakesReadBy(shaders, { instrumented: true })].filter(isBake);

export const textureNamesIn = (reports: readonly ShaderReport[]): string[] => [
  ...new Set(reports.flatMap(({ variants }) => variants.flatMap(({ textures }) => textures.map(({ name }) => name)))),
];

/**
 * The textures to draw `shader` with: those given, less what only a bake reads, and the result of each bake that it
 * reads, at that bake's default parameters. One of `others` serves by its name. A bake also sees the `spare` textures.
 * `neutralTextures` are those that a bake read, and for which there was no image.
 */
export function withBakedTextures(
  shader: Shader,
  others: readonly Shader[],
  { textures: given = {}, uniforms }: Bindings,
  spare?: Textures,
): { textures: Textures; neutralTextures: string[] } {
  const textures = { ...spare, ...given };
  const bakes = new Set([...others.filter(isBake), ...bakesAround([shader])]);
  if (bakes.size === 0) return { textures: given, neutralTextures: [] };
  const read = textureNamesIn(analyse(shader, { instrumented: true }).shaders.slice(0, 1));
  const needed = [...bakes].filter(({ name }) => read.includes(name) && !Object.hasOwn(textures, name));
  const consumed = textureNamesIn(analyse(needed, { instrumented: true }).shaders).filter(
    (name) => !read.includes(name),
  );
  const isNeutral = (name: string): boolean =>
    !Object.hasOwn(textures, name) && ![...bakes].some((bake) => bake.name === name);
  const entries = [
    ...Object.entries(given).filter(([name]) => !consumed.includes(name)),
    ...needed.map((bake) => [bake.name, bake.evaluate({ textures, uniforms })]),
  ];
  return { textures: Object.fromEntries(entries), neutralTextures: consumed.filter(isNeutral) };
}
