/** Runs post chains in a browser, through each of our renderers. Pictures are RGBA bytes, with rows from the top. */

import { openBundle, WebGl2PostRenderer, WebGpuPostRenderer } from 'mordant/runtime';

const bundleFor = (target) => {
  const files = globalThis.bundles[target];
  return openBundle({ manifest: JSON.parse(files['manifest.json']), read: (file) => files[file] });
};

/** Counts the calls of some methods. */
function spy(object, names, counts) {
  for (const name of names) {
    const original = object[name];
    object[name] = function (...given) {
      counts[name] = (counts[name] ?? 0) + 1;
      return original.apply(this, given);
    };
  }
}

const counts = {};

function openWebGl2() {
  const canvas = document.createElement('canvas');
  const gl = canvas.getContext('webgl2', { antialias: false, premultipliedAlpha: false });
  gl.getExtension('EXT_color_buffer_float');
  const renderer = new WebGl2PostRenderer(gl);
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  spy(
    gl,
    ['createTexture', 'createFramebuffer', 'createBuffer', 'deleteTexture', 'deleteFramebuffer', 'drawArraysInstanced'],
    counts,
  );
  return {
    create: (name, options) => renderer.createMaterial(bundleFor('glsl-es').shader(name), options),
    frame(scene, chain, width, height) {
      Object.assign(canvas, { width, height });
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.FLOAT, null);
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      gl.viewport(0, 0, width, height);
      renderer.draw(scene);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      chain.setTexture('scene', texture);
      renderer.run(chain);
      const bytes = new Uint8Array(4 * width * height);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      if (gl.getError()) throw new Error('WebGL2 has an error.');
      return rowsOf(bytes, 4 * width, width, height)
        .toReversed()
        .flat();
    },
  };
}

const rowsOf = (bytes, stride, width, height) =>
  Array.from({ length: height }, (_, row) => [...bytes.subarray(row * stride, row * stride + 4 * width)]);

async function openWebGpu(features) {
  const device = await (
    await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })
  ).requestDevice({ requiredFeatures: features });
  const renderer = new WebGpuPostRenderer(device, { attachments: { colors: ['rgba16float'] } });
  const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
  const held = new Map();
  const targetsOf = (width, height) => {
    const make = (format) =>
      GPUDevice.prototype.createTexture.call(device, {
        size: [width, height],
        format,
        usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC,
      });
    if (!held.has(width)) held.set(width, [make('rgba16float'), make('rgba8unorm')]);
    return held.get(width);
  };
  spy(device, ['createTexture', 'createBindGroup', 'createBuffer'], counts);
  return {
    create: (name, options) =>
      renderer.createMaterial(bundleFor('wgsl').shader(name), {
        ...options,
        ...(name !== 'lamps' && { attachments: { colors: ['rgba8unorm'] } }),
      }),
    async frame(scene, chain, width, height) {
      device.pushErrorScope('validation');
      const [input, output] = targetsOf(width, height);
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: input.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      renderer.draw(pass, scene);
      pass.end();
      chain.setTexture('scene', input);
      renderer.run(encoder, chain, output);
      const bytesPerRow = 256 * Math.ceil(width / 64);
      const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
      const buffer = GPUDevice.prototype.createBuffer.call(device, { size: bytesPerRow * height, usage });
      encoder.copyTextureToBuffer({ texture: output }, { buffer, bytesPerRow }, [width, height]);
      renderer.submit(encoder);
      const error = await device.popErrorScope();
      if (error) throw new Error(error.message);
      await buffer.mapAsync(GPUMapMode.READ);
      return rowsOf(new Uint8Array(buffer.getMappedRange()), bytesPerRow, width, height).flat();
    },
  };
}

spy(GPUTexture.prototype, ['destroy'], counts);
spy(GPURenderPassEncoder.prototype, ['draw'], counts);

const OPENERS = {
  webgl2: openWebGl2,
  webgpu: () => openWebGpu(['rg11b10ufloat-renderable']),
  'webgpu without features': () => openWebGpu([]),
};

const hosts = {};

async function measured(work) {
  for (const name of Object.keys(counts)) delete counts[name];
  const pixels = await work();
  const count = (pattern) =>
    Object.entries(counts).reduce((sum, [name, calls]) => sum + (pattern.test(name) ? calls : 0), 0);
  return {
    pixels,
    made: count(/^create/),
    textures: count(/^createTexture/),
    freed: count(/^(destroy|deleteTexture)/),
    draws: count(/^draw/),
  };
}

/** Each frame may change the size, the parameters or the tier. After the last comes what disposing of the chain did. */
export async function play(api, name, frames, options) {
  const host = await (hosts[api] ??= OPENERS[api]());
  const scene = await (host.scene ??= host.create('lamps'));
  const chain = await host.create(name, options);
  const results = [];
  for (const { size, params = {}, tier } of frames) {
    if (tier) await chain.setTier(tier);
    chain.params.set(params);
    results.push(await measured(() => host.frame(scene, chain, ...size)));
  }
  return [...results, await measured(async () => chain.dispose())];
}

/** On a host of its own, which a fault may leave in the middle of a frame. */
export async function drawAsScene(api, name) {
  const host = await OPENERS[api]();
  const chain = await host.create(name);
  await host.frame(chain, chain, 4, 4);
}

const STORAGE = { rgba8unorm: 'RGBA8', 'rgba8unorm-srgb': 'SRGB8_ALPHA8', rgba16float: 'RGBA16F', r8unorm: 'R8' };

async function intoWebGl2(name, formats) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  const gl = canvas.getContext('webgl2', { antialias: false });
  gl.getExtension('EXT_color_buffer_float');
  const renderer = new WebGl2PostRenderer(gl);
  const chain = await renderer.createMaterial(bundleFor('glsl-es').shader(name));
  const framebuffer = gl.createFramebuffer();
  return formats.map((format) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, format === 'canvas' ? null : framebuffer);
    if (format !== 'canvas') {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl[STORAGE[format]], 1, 1);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    }
    renderer.run(chain);
    const bytes = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    if (gl.getError()) throw new Error('WebGL2 has an error.');
    return Array.from(bytes.subarray(0, 3));
  });
}

/** A texture of the canvas's format stands for the canvas. */
async function intoWebGpu(name, given) {
  const device = await (await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
  const renderer = new WebGpuPostRenderer(device);
  const format = given === 'canvas' ? navigator.gpu.getPreferredCanvasFormat() : given;
  const options = given === 'canvas' ? {} : { attachments: { colors: [format] } };
  const chain = await renderer.createMaterial(bundleFor('wgsl').shader(name), options);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [1, 1], format, usage });
  const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  renderer.run(encoder, chain, texture);
  encoder.copyTextureToBuffer({ texture }, { buffer }, [1, 1]);
  renderer.submit(encoder);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = Array.from(new Uint8Array(buffer.getMappedRange(), 0, 3));
  return format.startsWith('bgra') ? bytes.toReversed() : bytes;
}

/** The red, green and blue bytes that a chain with no input leaves in a target of each format. */
export const runInto = (api, name, formats) =>
  api === 'webgl2' ? intoWebGl2(name, formats) : Promise.all(formats.map((format) => intoWebGpu(name, format)));
