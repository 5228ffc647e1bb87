/** The app's side. `robe` is `robe.ts` compiled, and `model` might come from `GLTFLoader`. */

import type { CompiledShader } from 'mordant/runtime';
import { createThreeRuntime, type ThreeRuntime } from 'mordant/three';
import type { Mesh, MeshStandardMaterial, Texture, WebGLRenderer } from 'three';

export async function dress(
  renderer: WebGLRenderer,
  robe: CompiledShader,
  model: Mesh,
  dyeMasks: Texture,
): Promise<ThreeRuntime> {
  const { map } = model.material as MeshStandardMaterial;

  const runtime = await createThreeRuntime(renderer);
  const material = await runtime.createMaterial(robe);
  material.setTexture('baseColor', map);
  material.setTexture('masks0', dyeMasks);
  material.params.set({ dye: { regions: [{ color: '#b3122e' }, { color: '#e0a526' }, { color: '#14275e' }] } });
  model.material = material;

  return runtime;
}
