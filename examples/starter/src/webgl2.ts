import { WebGl2Baker, type Mesh } from 'mordant/runtime';
import satin from './satin.mordant.js';
import type { View } from './view.js';

export async function startWebGl2(canvas: HTMLCanvasElement, mesh: Mesh): Promise<View> {
  const gl = canvas.getContext('webgl2');
  if (!gl) throw new Error('This browser has no WebGL2.');
  const renderer = new WebGl2Baker(gl);
  const material = await renderer.createMaterial(satin);
  const draw = (): void => {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    renderer.draw(material, mesh);
  };
  return { target: 'glsl-es', material, createBake: (shader) => renderer.createBake(shader), draw };
}
