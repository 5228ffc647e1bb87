/** Draws GLSL ES on Mesa's llvmpipe. Unlike SwiftShader's, its `mediump` really has 16 bits, as a phone's does. */

import { integers } from '../metal/job.js';
import { prepareScene, type Picture, type PreparedDraw, type PreparedScene, type Scene } from '../scene.js';
import { blockTable, runOnMesa, sized, table, text } from './job.js';
import { comparisonOf, textureTable } from './textures.js';

export const drawOnMesa = async (scene: Scene): Promise<Picture> =>
  drawPreparedOnMesa(await prepareScene(scene, 'glsl-es'));

export async function drawPreparedOnMesa(scene: PreparedScene): Promise<Picture> {
  const { width, height, draws } = scene;
  const output = await runOnMesa('draw', [
    integers(width, height, draws.length),
    ...draws.flatMap((draw) => encodeDraw(draw, scene)),
  ]);
  return new Float32Array(Uint8Array.from(output).buffer);
}

function encodeDraw(draw: PreparedDraw, { textures, buffers }: PreparedScene): ArrayBufferView[] {
  const { pass, code, blocks, bases } = draw;
  if (pass.attributes.length > 0 || pass.state.blend || pass.state.cull !== 'none' || draw.into !== undefined)
    throw new Error('The llvmpipe rig has no attributes, blending, culling or drawing to a texture.');
  return [
    ...text(code.vertex as string),
    ...text(code.fragment as string),
    ...blockTable(pass.blocks, blocks),
    ...table(pass.storageBuffers ?? [], ({ name }) => sized(buffers[name]!)),
    ...textureTable(pass, textures),
    integers(comparisonOf(pass.state.depth.compare), Number(pass.state.depth.write)),
    integers(bases[0], draw.vertexCount, draw.instanceCount),
  ];
}
