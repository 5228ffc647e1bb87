import { loadBundle, WebGl2Runtime } from 'mordant/runtime';
import type { Shaders } from '../starter/src/satin.mordant.js';

/** What an engine already has. Its vertex array uses the locations in `material.pass('main').manifest.attributes`. */
export interface Thing {
  readonly vertexArray: WebGLVertexArrayObject;
  readonly vertexCount: number;
  readonly model: Float32Array;
  readonly cloth: WebGLTexture;
}

export async function prepare(gl: WebGL2RenderingContext, url: string): Promise<(things: readonly Thing[]) => void> {
  const bundle = await loadBundle<Shaders>(url);
  const runtime = new WebGl2Runtime(gl);
  const material = await runtime.createMaterial(bundle.shader('satin'));
  material.params.set({ rim: { color: '#40e0ff', power: 2 } });
  material.block('Frame').set({ viewProjection: IDENTITY, cameraPosition: [0, 0, 4], ambientColor: [1, 1, 1] });

  return (things) => {
    for (const { vertexArray, vertexCount, model, cloth } of things) {
      material.block('Draw').set({ model, normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1] });
      material.setTexture('baseColor', cloth);
      gl.bindVertexArray(vertexArray);
      if (runtime.use(material)) gl.drawArrays(gl.TRIANGLES, 0, vertexCount);
    }
  };
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
