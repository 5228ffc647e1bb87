/** Draws a fragment shader on WebGL 1 as its author would, with nothing of Mordant's in between. */

import type { Picture, TextureData } from '../scene.js';

export interface OriginalScene {
  readonly size: number;
  readonly fragment: string;
  readonly uniforms: Readonly<Record<string, readonly number[]>>;
  /** Each is filtered and repeats. */
  readonly textures: Readonly<Record<string, TextureData>>;
}

const VERTEX = 'attribute vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }';

let context: WebGLRenderingContext | undefined;

function link(gl: WebGLRenderingContext, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  for (const [type, text] of [
    [gl.VERTEX_SHADER, VERTEX],
    [gl.FRAGMENT_SHADER, fragment],
  ] as const) {
    const shader = gl.createShader(type)!;
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader)!);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
  return program;
}

function bindTexture(gl: WebGLRenderingContext, unit: number, { width, height, levels }: TextureData): void {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  levels.forEach((texels, level) =>
    gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA, width >> level, height >> level, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels),
  );
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, levels.length > 1 ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
}

/** Rows come in the order of `gl_FragCoord.y`. */
export function drawOriginal({ size, fragment, uniforms, textures }: OriginalScene): Picture {
  const gl = (context ??= document
    .createElement('canvas')
    .getContext('webgl', { antialias: false, premultipliedAlpha: false })!);
  Object.assign(gl.canvas, { width: size, height: size });
  gl.viewport(0, 0, size, size);
  const program = link(gl, fragment);
  gl.useProgram(program);
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const { name, type } = gl.getActiveUniform(program, index)!;
    const isTexture = type === gl.SAMPLER_2D;
    // One that has no value stays zero.
    if (!isTexture && !uniforms[name]) continue;
    if (isTexture) bindTexture(gl, index, textures[name]!);
    const values = isTexture ? [index] : [...uniforms[name]!];
    const isFloat = type === gl.FLOAT || (type >= gl.FLOAT_VEC2 && type <= gl.FLOAT_VEC4);
    gl[`uniform${values.length as 1 | 2 | 3 | 4}${isFloat ? 'f' : 'i'}v`](gl.getUniformLocation(program, name), values);
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const pixels = new Uint8Array(4 * size * size);
  gl.readPixels(0, 0, size, size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return Float32Array.from(pixels, (value) => value / 255);
}
