/** What a game would give a material. With these, anything that you add to it shows at once. */

import type { CompiledShader, Material, ShaderManifest, ShaderTypes, TextureImage } from 'mordant/runtime';
import type { Bake, View } from './view.js';

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const SIDE = 64;

/** Soft white bands on transparent black. */
const BANDS: TextureImage = {
  width: SIDE,
  height: SIDE,
  data: Uint8ClampedArray.from(
    { length: 4 * SIDE * SIDE },
    (_, index) => 128 + 400 * Math.cos((Math.floor(index / (4 * SIDE)) / SIDE) * 8 * Math.PI),
  ),
};

/** Runs the bakes among a module's exports, such as the table that `pbr({ skin: true })` reads. */
export async function startBakes(view: View, exported: readonly CompiledShader[]): Promise<Map<string, Bake>> {
  const manifests = new Map<Bake, ShaderManifest>();
  const bakes = new Map<string, Bake>();
  for (const shader of exported) {
    const { manifest } = await shader.load(view.target);
    if (!manifest.bake || bakes.has(shader.name)) continue;
    const bake = await view.createBake(shader);
    bakes.set(shader.name, bake);
    manifests.set(bake, manifest);
  }
  for (const [bake, manifest] of manifests) fillTextures(bake, manifest, bakes);
  await Promise.all([...bakes.values()].map((bake) => bake.finish()));
  return bakes;
}

/** Gives a material its textures and a rest pose. */
export function fillIn(material: Material<ShaderTypes, TextureImage>, bakes: ReadonlyMap<string, Bake>): void {
  fillTextures(material, material.manifest, bakes);
  if (material.variant.options.includes('skinning')) material.block('Skin').set({ joints: IDENTITY });
  if (material.variant.options.includes('instancing')) material.block('Instances').set({ transforms: IDENTITY });
}

type Reader = Pick<Bake, 'setTexture'> & { readonly textures?: ReadonlyMap<string, unknown> };

/** A texture that you have set stays as it is. */
function fillTextures(reader: Reader, manifest: ShaderManifest, bakes: ReadonlyMap<string, Bake>): void {
  const textures = manifest.variants.flatMap(({ passes }) => passes.flatMap((pass) => pass.textures));
  for (const { name, dimension, neutral } of textures) {
    if (reader.textures?.has(name)) continue;
    // With no image a mask, a pattern or an overlay is black or transparent, and its effect does nothing.
    const isBlank = dimension === '2d' && (neutral[3] === 0 || neutral.slice(0, 3).every((channel) => channel === 0));
    if (bakes.has(name)) bakes.get(name)!.attach(reader);
    else if (isBlank) reader.setTexture(name, BANDS);
  }
}
