import { findNamed, texturesOfPreset, toCells, type PresetTextures } from '@mordant/format';
import type { ShaderTypes } from './compiled-shader.js';
import type { MaterialLifecycle } from './lifecycle.js';

/** Parameter values, and the images that go with them. */
export type Preset<Types extends ShaderTypes = ShaderTypes> = Types['params'] & {
  readonly $textures?: PresetTextures<Types['textures']>;
};

/** Loads the image at `path` for one texture. A texture with layers or faces has `paths`, of which `path` is the first. */
export type LoadTexture<Texture> = (
  path: string,
  use: { readonly name: string; readonly paths: readonly string[] },
) => Texture | Promise<Texture>;

interface Wearer<Types extends ShaderTypes, Texture> extends MaterialLifecycle<Types> {
  setTexture(name: Types['textures'], texture: Texture | undefined): void;
}

interface Outfit {
  /** Counts calls, so that a slow one cannot replace a later one. */
  calls: number;
  /** By texture: what the last preset set, and what was there before. */
  worn: Map<string, { readonly own: unknown; readonly beneath: unknown }>;
}

const outfits = new WeakMap<object, Outfit>();

/**
 * Loads a preset's images, and then sets them and its values together. A texture that only the last preset named goes back
 * to what it was. If anything is wrong or fails to load, nothing changes.
 */
export async function applyPreset<Types extends ShaderTypes, Texture>(
  material: Wearer<Types, Texture>,
  preset: Preset<Types>,
  load: LoadTexture<NoInfer<Texture>>,
): Promise<void> {
  const { parameters, variants } = material.manifest;
  const bindings = variants.flatMap(({ passes }) => passes.flatMap(({ textures }) => textures));
  const named = [...texturesOfPreset(preset)];
  for (const [name] of named)
    findNamed(
      bindings.filter(({ owner }) => owner === 'material'),
      'texture',
      name,
    );
  toCells(parameters, preset);
  const outfit = outfits.get(material) ?? { calls: 0, worn: new Map() };
  outfits.set(material, outfit);
  const call = ++outfit.calls;
  const images = await Promise.all(
    named.map(async ([name, paths]) => [name, await load(paths[0]!, { name, paths })] as const),
  );
  if (call !== outfit.calls || material.isDisposed) return;
  outfit.worn = changeTextures(material, outfit.worn, new Map(images));
  material.params.reset(preset);
}

function changeTextures(
  material: Wearer<ShaderTypes, unknown>,
  worn: Outfit['worn'],
  images: ReadonlyMap<string, unknown>,
): Outfit['worn'] {
  const before = new Map(material.textures);
  // A texture that the app has set since the last preset is the app's.
  const beneath = (name: string): unknown =>
    worn.has(name) && worn.get(name)!.own === before.get(name) ? worn.get(name)!.beneath : before.get(name);
  const names = [...new Set([...images.keys(), ...worn.keys()])];
  const setEach = (textureOf: (name: string) => unknown): void => {
    for (const name of names)
      if (textureOf(name) !== material.textures.get(name)) material.setTexture(name, textureOf(name));
  };
  try {
    setEach((name) => images.get(name) ?? beneath(name));
  } catch (error) {
    setEach((name) => before.get(name));
    throw error;
  }
  return new Map([...images].map(([name, own]) => [name, { own, beneath: beneath(name) }]));
}
