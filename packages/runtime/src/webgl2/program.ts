import type { PassManifest } from '@mordant/format';
import { checkLimits, countIn, largestBlock, lengthFor, type Need } from '../drawing/limits.js';
import type { Code } from '../drawing/material.js';

type Gl = WebGL2RenderingContext;

function needsOf(pass: PassManifest): Need<keyof Gl>[] {
  const { textures, blocks } = pass;
  return [
    ['MAX_TEXTURE_IMAGE_UNITS', countIn(textures, 'fragment')],
    ['MAX_VERTEX_TEXTURE_IMAGE_UNITS', countIn(textures, 'vertex')],
    ['MAX_COMBINED_TEXTURE_IMAGE_UNITS', lengthFor(textures, 'slot')],
    ['MAX_FRAGMENT_UNIFORM_BLOCKS', countIn(blocks, 'fragment')],
    ['MAX_VERTEX_UNIFORM_BLOCKS', countIn(blocks, 'vertex')],
    ['MAX_UNIFORM_BUFFER_BINDINGS', lengthFor(blocks, 'slot')],
    ['MAX_UNIFORM_BLOCK_SIZE', largestBlock(pass)],
    ['MAX_VERTEX_ATTRIBS', lengthFor(pass.attributes, 'location')],
    ['MAX_DRAW_BUFFERS', lengthFor(pass.colorTargets, 'location')],
  ];
}

/** Waits for the context, whose return starts every material's build again. */
async function failIfLost(gl: Gl): Promise<void> {
  if (!gl.isContextLost()) return;
  await new Promise((resolve) => gl.canvas.addEventListener('webglcontextrestored', resolve, { once: true }));
  throw new Error('The context was lost.');
}

export const POLL_MILLISECONDS = 4;

/** Asking for a status waits for the compiler, so nothing asks until the driver has finished. */
async function whenLinked(gl: Gl, program: WebGLProgram): Promise<void> {
  const parallel = gl.getExtension('KHR_parallel_shader_compile');
  // Without the extension, a fence at least says when the driver has got past the link.
  const fence = parallel ? null : gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  const isBusy = (): boolean =>
    parallel
      ? gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === false
      : fence !== null && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  gl.flush();
  do {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    await failIfLost(gl);
  } while (isBusy());
  gl.deleteSync(fence);
}

export async function linkProgram(gl: Gl, pass: PassManifest, code: Code): Promise<WebGLProgram> {
  if (/^#version 3[12]/m.test(code.vertex + code.fragment))
    throw new Error('It needs a later GL ES than WebGL2 has. Use WebGPU.');
  await failIfLost(gl);
  checkLimits(needsOf(pass), (name) => gl.getParameter(gl[name] as number) ?? Infinity);
  const program = gl.createProgram();
  const shaders = [code.vertex, code.fragment].map((source, index) => {
    const shader = gl.createShader(index === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) return undefined;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  await whenLinked(gl, program);
  const isLinked: unknown = gl.getProgramParameter(program, gl.LINK_STATUS);
  const log =
    isLinked || [...shaders.map((shader) => gl.getShaderInfoLog(shader!)), gl.getProgramInfoLog(program)].join('');
  for (const shader of shaders) gl.deleteShader(shader!);
  if (!isLinked) {
    gl.deleteProgram(program);
    await failIfLost(gl);
    throw new Error(String(log));
  }
  assignSlots(gl, program, pass);
  return program;
}

/** It runs between the app's own calls, so it leaves the current program as it was. */
function assignSlots(gl: Gl, program: WebGLProgram, { blocks, textures }: PassManifest): void {
  for (const { identifier, slot } of blocks) {
    const index = gl.getUniformBlockIndex(program, identifier!);
    // A driver may find that a block is never read.
    if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, slot!);
  }
  const current = gl.getParameter(gl.CURRENT_PROGRAM) as WebGLProgram | null;
  // One that was deleted while it was current ceases to exist now.
  const survives = current && !gl.getProgramParameter(current, gl.DELETE_STATUS);
  gl.useProgram(program);
  for (const { identifier, slot } of textures) gl.uniform1i(gl.getUniformLocation(program, identifier!), slot!);
  gl.useProgram(survives ? current : null);
}
