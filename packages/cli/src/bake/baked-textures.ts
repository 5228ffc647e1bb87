import { analyse } from '@mordant/compiler';
import type { Bake, Bindings } from '@mordant/dsl';
import type { Shader } from '@mordant/ir';

type Textures = NonNullable<Bindings['textures']>;

export const isBake = (shader: Shader): shader is Bake => shader.bake !== undefined;

const texturesOf = (shader: Shader): string[] =>
  analyse(shader, { guarded: true }).shaders[0]!.variants.flatMap(({ textures }) => textures.map(({ name }) => name));

/**
 * The textures to draw `shader` with: those `given`, less what only a bake reads, and the result of each of `others`
 * that it reads, at that bake's default parameters. A bake also sees the `spare` textures.
 */
export function withBakedTextures(
  shader: Shader,
  others: readonly Shader[],
  given: Textures,
  spare?: Textures,
): Textures {
  const textures = { ...spare, ...given };
  const bakes = others.filter(isBake).filter((bake) => bake !== shader && !Object.hasOwn(textures, bake.name));
  if (bakes.length === 0) return given;
  const read = texturesOf(shader);
  const needed = bakes.filter(({ name }) => read.includes(name));
  const consumed = needed.flatMap(texturesOf).filter((name) => !read.includes(name));
  return Object.fromEntries([
    ...Object.entries(given).filter(([name]) => !consumed.includes(name)),
    ...needed.map((bake) => [bake.name, bake.evaluate({ textures })]),
  ]);
}
