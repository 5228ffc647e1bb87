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

const texturesOf = ({ variants }: ShaderManifest) =>
  variants.flatMap(({ passes }) => passes.flatMap(({ textures }) => textures));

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
  for (const [reader, manifest] of manifests)
    for (const { name } of texturesOf(manifest)) if (name !== manifest.name) bakes.get(name)?.attach(reader);
  await Promise.all([...bakes.values()].map((bake) => bake.finish()));
  return bakes;
}

/** Gives a material its bakes, a rest pose, and bands where a mask, a pattern or an overlay has no image. */
export function fillIn(material: Material<ShaderTypes, TextureImage>, bakes: ReadonlyMap<string, Bake>): void {
  for (const { name, dimension, neutral } of texturesOf(material.manifest)) {
    if (material.textures.has(name)) continue;
    // With no image these are black or transparent, and their effects do nothing.
    const isBlank = dimension === '2d' && (neutral[3] === 0 || neutral.slice(0, 3).every((channel) => channel === 0));
    if (bakes.has(name)) bakes.get(name)!.attach(material);
    else if (isBlank) material.setTexture(name, BANDS);
  }
  if (material.variant.options.includes('skinning')) material.block('Skin').set({ joints: IDENTITY });
  if (material.variant.options.includes('instancing')) material.block('Instances').set({ transforms: IDENTITY });
}
