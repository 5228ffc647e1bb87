/** Draws a GLSL ES bundle on WebGL2. */

import { WebGl2Renderer } from 'mordant/runtime';
import type { Picture, PreparedScene } from '../scene.js';
import { fill, shaderOf } from './materials.js';
import { colorTargetCount } from './shapes.js';

const canvas = document.createElement('canvas');
const gl = canvas.getContext('webgl2', { antialias: false, premultipliedAlpha: false })!;
if (!gl?.getExtension('EXT_color_buffer_float')) throw new Error('This browser has no WebGL2 with float targets.');
const runtime = new WebGl2Renderer(gl);

export async function drawWithWebGl2(scene: PreparedScene): Promise<Picture> {
  const { width, height, format } = scene;
  const materials = await Promise.all(scene.draws.map((draw) => runtime.createMaterial(shaderOf(draw, 'glsl-es'))));
  Object.assign(canvas, { width, height });
  gl.viewport(0, 0, width, height);
  const count = colorTargetCount(scene);
  const picture =
    format === 'canvas' ? null : createTarget(scene, format === 'float' ? gl.RGBA32F : gl.RGBA8, count).framebuffer;
  clear(picture);
  const drawn = new Map<string, WebGLTexture>();
  for (const [index, draw] of scene.draws.entries()) {
    const material = materials[index]!;
    const offscreen = draw.into === undefined ? undefined : createTarget(scene, gl.RGBA8, 1);
    if (offscreen) clear(offscreen.framebuffer);
    const framebuffer = offscreen?.framebuffer ?? picture;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    runtime.draw(material, fill(material, draw, scene, drawn), { instances: draw.instanceCount });
    material.dispose();
    if (offscreen) drawn.set(draw.into!, offscreen.colors[0]!);
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, picture);
  const pixels = readPicture(scene, count);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error 0x${error.toString(16)}.`);
  return pixels;
}

function createTarget(
  { width, height }: PreparedScene,
  format: number,
  count: number,
): { framebuffer: WebGLFramebuffer; colors: WebGLTexture[] } {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const attach = (attachment: number, internalFormat: number): WebGLTexture => {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, internalFormat, width, height);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    return texture;
  };
  attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F);
  const attachments = Array.from({ length: count }, (_, index) => gl.COLOR_ATTACHMENT0 + index);
  gl.drawBuffers(attachments);
  return { framebuffer, colors: attachments.map((attachment) => attach(attachment, format)) };
}

function clear(framebuffer: WebGLFramebuffer | null): void {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

function readPicture({ width, height, format }: PreparedScene, count: number): Picture {
  const picture = new Float32Array(count * width * height * 4);
  for (let target = 0; target < count; target++) {
    if (format !== 'canvas') gl.readBuffer(gl.COLOR_ATTACHMENT0 + target);
    const pixels = new (format === 'float' ? Float32Array : Uint8Array)(width * height * 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, format === 'float' ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
    for (let row = 0; row < height; row++) {
      // The canvas is shown with its last row at the top.
      const source = (format === 'canvas' ? height - 1 - row : row) * width * 4;
      const values = Float32Array.from(pixels.subarray(source, source + width * 4), (value) =>
        format === 'float' ? value : value / 255,
      );
      picture.set(values, (target * height + row) * width * 4);
    }
  }
  return picture;
}
