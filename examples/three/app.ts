/** The app's side. `robe` is `robe.ts` compiled, and `model` might come from `GLTFLoader`. */

import type { CompiledShader } from 'mordant/runtime';
import { createThreeRuntime, type ThreeRuntime } from 'mordant/three';
import { Color, type Mesh, type MeshStandardMaterial, type Texture, type WebGLRenderer } from 'three';

export async function dress(
  renderer: WebGLRenderer,
  robe: CompiledShader,
  model: Mesh,
  dyeMasks: Texture,
): Promise<ThreeRuntime> {
  const { map } = model.material as MeshStandardMaterial;
  // Textures on a glTF model are not flipped, but TextureLoader flips by default.
  dyeMasks.flipY = false;

  const runtime = await createThreeRuntime(renderer);
  const material = await runtime.createMaterial(robe);
  material.setTexture('baseColor', map);
  material.setTexture('masks0', dyeMasks);
  const regions = [{ color: '#b3122e' }, { color: '#e0a526' }, { color: new Color('#14275e') }];
  material.params.set({ dye: { regions } });
  model.material = material;

  return runtime;
}
