/** Draws a GLSL ES bundle on WebGL2, from its manifest alone, as `docs/bundles.md` tells a host to. */

import type { BlendComponent, CompareFunction, RenderState, SamplerState, TextureBinding } from 'mordant/runtime';
import type { Picture, PreparedDraw, PreparedScene, TextureData } from '../scene.js';
import { colorTargetCount, componentsOf, levelSize } from './shapes.js';

const canvas = document.createElement('canvas');
const gl = canvas.getContext('webgl2', { antialias: false, premultipliedAlpha: false })!;
if (!gl?.getExtension('EXT_color_buffer_float')) throw new Error('This browser has no WebGL2 with float targets.');
gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);

const KINDS = { '2d': gl.TEXTURE_2D, '2d-array': gl.TEXTURE_2D_ARRAY, cube: gl.TEXTURE_CUBE_MAP, '3d': gl.TEXTURE_3D };
const WRAPS = { repeat: gl.REPEAT, 'clamp-to-edge': gl.CLAMP_TO_EDGE, 'mirror-repeat': gl.MIRRORED_REPEAT };
const EQUATIONS = {
  add: gl.FUNC_ADD,
  subtract: gl.FUNC_SUBTRACT,
  'reverse-subtract': gl.FUNC_REVERSE_SUBTRACT,
  min: gl.MIN,
  max: gl.MAX,
};
const COMPARISONS: Record<CompareFunction, number> = {
  never: gl.NEVER,
  less: gl.LESS,
  equal: gl.EQUAL,
  'less-equal': gl.LEQUAL,
  greater: gl.GREATER,
  'not-equal': gl.NOTEQUAL,
  'greater-equal': gl.GEQUAL,
  always: gl.ALWAYS,
};

const constantNamed = (name: string): number => Reflect.get(gl, name.toUpperCase().replaceAll('-', '_')) as number;
const blendFactor = (factor: BlendComponent['srcFactor']): number =>
  constantNamed(factor.replace(/(src|dst)$/, '$1-color').replace(/saturated$/, 'saturate'));

export function drawWithWebGl2(scene: PreparedScene): Picture {
  const { width, height, format } = scene;
  Object.assign(canvas, { width, height });
  gl.viewport(0, 0, width, height);
  const count = colorTargetCount(scene);
  const picture =
    format === 'canvas' ? null : createTarget(scene, format === 'float' ? gl.RGBA32F : gl.RGBA8, count).framebuffer;
  clear(picture);
  const drawn = new Map<string, WebGLTexture>();
  for (const draw of scene.draws) {
    const offscreen = draw.into === undefined ? undefined : createTarget(scene, gl.RGBA8, 1);
    if (offscreen) clear(offscreen.framebuffer);
    const framebuffer = offscreen?.framebuffer ?? picture;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    submit(draw, scene, drawn, framebuffer !== null);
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
  gl.depthMask(true);
  gl.colorMask(true, true, true, true);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

function submit(
  draw: PreparedDraw,
  scene: PreparedScene,
  drawn: ReadonlyMap<string, WebGLTexture>,
  toTexture: boolean,
): void {
  const { pass } = draw;
  const program = link(draw);
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, 'mordant_toTexture'), Number(toTexture));
  gl.uniform1f(gl.getUniformLocation(program, 'mordant_canvasHeight'), scene.height);
  for (const { name, identifier, slot } of pass.blocks) {
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, identifier!), slot!);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, slot!, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, draw.blocks[name]!, gl.STATIC_DRAW);
  }
  for (const texture of pass.textures) {
    gl.activeTexture(gl.TEXTURE0 + texture.slot!);
    gl.bindTexture(KINDS[texture.dimension], drawn.get(texture.name) ?? upload(texture, scene.textures[texture.name]!));
    const state = pass.samplers.find(({ name }) => name === texture.sampler)?.state;
    gl.bindSampler(texture.slot!, state ? createSampler(state) : null);
    gl.uniform1i(gl.getUniformLocation(program, texture.identifier!), texture.slot!);
  }
  bindAttributes(draw);
  applyState(pass.state, pass.colorTargets.length > 0, toTexture);
  gl.drawArraysInstanced(gl.TRIANGLES, 0, draw.vertexCount, draw.instanceCount);
  gl.deleteProgram(program);
}

function link({ code }: PreparedDraw): WebGLProgram {
  const program = gl.createProgram();
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, code.vertex],
    [gl.FRAGMENT_SHADER, code.fragment],
  ] as [number, string][]) {
    const shader = gl.createShader(kind)!;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}\n${source}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
  return program;
}

function bindAttributes({ pass, attributes }: PreparedDraw): void {
  gl.bindVertexArray(gl.createVertexArray());
  for (const { name, location, type } of pass.attributes) {
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, attributes[name]!, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    if (type.includes('f32')) gl.vertexAttribPointer(location, componentsOf(type), gl.FLOAT, false, 0, 0);
    else gl.vertexAttribIPointer(location, componentsOf(type), type.includes('i32') ? gl.INT : gl.UNSIGNED_INT, 0, 0);
  }
}

function upload({ dimension, depth, colorSpace }: TextureBinding, data: TextureData): WebGLTexture {
  const kind = KINDS[dimension];
  const texture = gl.createTexture();
  const internalFormat = depth ? gl.DEPTH_COMPONENT16 : colorSpace === 'srgb' ? gl.SRGB8_ALPHA8 : gl.RGBA8;
  const [format, type] = depth ? [gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT] : [gl.RGBA, gl.UNSIGNED_BYTE];
  gl.bindTexture(kind, texture);
  gl.texParameteri(kind, gl.TEXTURE_MAX_LEVEL, data.levels.length - 1);
  data.levels.forEach((texels, level) => {
    const [width, height, layers] = levelSize(data, dimension, level);
    if (dimension === '3d' || dimension === '2d-array')
      return gl.texImage3D(kind, level, internalFormat, width, height, layers, 0, format, type, texels);
    for (let face = 0; face < layers; face++) {
      const part = dimension === 'cube' ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind;
      gl.texImage2D(
        part,
        level,
        internalFormat,
        width,
        height,
        0,
        format,
        type,
        texels,
        (face * texels.length) / layers,
      );
    }
  });
  return texture;
}

function createSampler({ filter, mipmap, wrap, compare }: SamplerState): WebGLSampler {
  const sampler = gl.createSampler();
  const set = (name: number, value: number): void => gl.samplerParameteri(sampler, name, value);
  set(gl.TEXTURE_MAG_FILTER, constantNamed(filter));
  set(gl.TEXTURE_MIN_FILTER, constantNamed(mipmap === 'none' ? filter : `${filter}-mipmap-${mipmap}`));
  [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R].forEach((axis, index) => set(axis, WRAPS[wrap[index]!]));
  set(gl.TEXTURE_COMPARE_MODE, compare ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
  set(gl.TEXTURE_COMPARE_FUNC, COMPARISONS[compare ?? 'never']);
  return sampler;
}

function applyState({ cull, blend, colorWrite, depth }: RenderState, writesColor: boolean, toTexture: boolean): void {
  // Drawing upside down reverses the winding.
  gl.frontFace(toTexture ? gl.CW : gl.CCW);
  gl[cull === 'none' ? 'disable' : 'enable'](gl.CULL_FACE);
  gl.cullFace(cull === 'front' ? gl.FRONT : gl.BACK);
  gl.enable(gl.DEPTH_TEST);
  gl.depthFunc(COMPARISONS[depth.compare]);
  gl.depthMask(depth.write);
  const writes = (channel: string): boolean => writesColor && colorWrite.includes(channel);
  gl.colorMask(writes('r'), writes('g'), writes('b'), writes('a'));
  gl[blend ? 'enable' : 'disable'](gl.BLEND);
  if (!blend) return;
  const { color, alpha } = blend;
  gl.blendEquationSeparate(EQUATIONS[color.operation], EQUATIONS[alpha.operation]);
  gl.blendFuncSeparate(
    blendFactor(color.srcFactor),
    blendFactor(color.dstFactor),
    blendFactor(alpha.srcFactor),
    blendFactor(alpha.dstFactor),
  );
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
