import { WebGl2Renderer, type Mesh } from 'mordant/runtime';
import satin from './satin.mordant.js';
import type { View } from './view.js';

export async function startWebGl2(canvas: HTMLCanvasElement, mesh: Mesh): Promise<View> {
  const gl = canvas.getContext('webgl2')!;
  const renderer = new WebGl2Renderer(gl);
  const material = await renderer.createMaterial(satin);
  function draw(): void {
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    renderer.draw(material, mesh);
  }
  return { material, draw };
}
