/** Draws GLSL ES on Mesa's llvmpipe. Unlike SwiftShader's, its `mediump` really has 16 bits, as a phone's does. */

import { integers } from '../metal/job.js';
import { prepareScene, type Picture, type Scene } from '../scene.js';
import { blockTable, runOnMesa, text } from './job.js';

export async function drawOnMesa(scene: Scene): Promise<Picture> {
  const { width, height, draws } = await prepareScene(scene, 'glsl-es');
  const { pass, code, blocks } = draws[0]!;
  if (draws.length > 1 || pass.attributes.length > 0 || pass.textures.length > 0)
    throw new Error('The llvmpipe rig makes one draw, with no attributes or textures.');
  const output = await runOnMesa('draw', [
    ...text(code.vertex as string),
    ...text(code.fragment as string),
    ...blockTable(pass.blocks, blocks),
    integers(width, height),
  ]);
  return new Float32Array(Uint8Array.from(output).buffer);
}
