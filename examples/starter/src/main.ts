import { ball } from './ball.js';
import { keepDrawing, type Scene } from './frames.js';
import * as shaders from './satin.mordant.js';
import { fillIn, IDENTITY, startBakes } from './stand-ins.js';
import { startWebGl2 } from './webgl2.js';
import { startWebGpu } from './webgpu.js';

async function start(): Promise<Scene> {
  // Add ?webgl2 to the address to use that where the browser has both.
  const canvas = document.querySelector('canvas')!;
  const adapter = location.search === '?webgl2' ? null : await navigator.gpu?.requestAdapter();
  const view = adapter
    ? await startWebGpu(canvas, ball(), await adapter.requestDevice())
    : await startWebGl2(canvas, ball());
  const bakes = await startBakes(view, Object.values(shaders).flat());
  document.title = `Satin on ${adapter ? 'WebGPU' : 'WebGL2'}`;

  // Parameters have typed names too. Try: material.params.set({ rim: { color: '#40e0ff' } });
  const { material } = view;
  material.block('Draw').set({ model: IDENTITY, normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1] });
  material.block('Frame').set({
    // A camera at z = 4 that looks at the origin, with depth from 0 to 1.
    viewProjection: [3.5, 0, 0, 0, 0, 3.5, 0, 0, 0, 0, -1.125, -1, 0, 0, 3.375, 4],
    cameraPosition: [0, 0, 4],
    viewport: [canvas.width, canvas.height],
    lightDirection: [-0.48, 0.6, 0.64],
    lightColor: [2.8, 2.7, 2.5],
    ambientColor: [0.12, 0.13, 0.16],
  });

  return {
    ready: () => material.ready,
    draw(time) {
      // An edit can bring new textures and blocks at any frame.
      fillIn(material, bakes);
      for (const bake of bakes.values()) bake.update();
      material.block('Frame').set({ time });
      view.draw();
    },
  };
}

await keepDrawing(shaders.default, start);
