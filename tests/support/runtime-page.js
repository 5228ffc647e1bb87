/** Runs in the browser: one small app for each back end, so that a test can say the same to both. */

import * as mordant from 'mordant/runtime';

export { mordant };

export const SIDE = 4;

/** Counts the calls of an object's methods, by name. */
function countCalls(counts, object, pattern) {
  for (const name in object) {
    if (typeof object[name] !== 'function' || !pattern.test(name)) continue;
    const original = object[name].bind(object);
    object[name] = (...args) => {
      counts[name] = (counts[name] ?? 0) + 1;
      return original(...args);
    };
  }
}

const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
export const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

function webgl2(kind) {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
  const gl = canvas.getContext('webgl2', { antialias: false, stencil: true, premultipliedAlpha: false });
  const loser = gl.getExtension('WEBGL_lose_context');
  const counts = {};
  countCalls(counts, gl, /^(create|delete|buffer(Sub)?Data|texSubImage)/);
  const runtime = new mordant[`WebGl2${kind}`](gl);
  const total = (pattern) =>
    Object.entries(counts).reduce((sum, [name, count]) => sum + (pattern.test(name) ? count : 0), 0);
  return {
    runtime,
    gl,
    made: () => total(/^create/),
    uploads: () => total(/^(buffer|tex)/),
    alive: () => total(/^create/) - total(/^delete(?!Sync)/),
    frame(render) {
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
      gl.viewport(0, 0, SIDE, SIDE);
      return render(
        (...args) => runtime.draw(...args),
        (column) => gl.viewport(column, 0, 1, SIDE),
      );
    },
    async pixels() {
      const bytes = new Uint8Array(SIDE * SIDE * 4);
      gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      const error = gl.getError();
      if (error !== gl.NO_ERROR && error !== gl.CONTEXT_LOST_WEBGL) throw new Error(`WebGL error ${error}`);
      return rowsOf(bytes, SIDE * 4).toReversed();
    },
    ownTexture(bytes) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return texture;
    },
    /** As most apps make a depth buffer: mutable, and with one level. */
    ownDepth(depth) {
      const texture = gl.createTexture();
      gl.bindTexture(gl.TEXTURE_2D, texture);
      const depths = new Float32Array(4).fill(depth);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, 2, 2, 0, gl.DEPTH_COMPONENT, gl.FLOAT, depths);
      return texture;
    },
    async lose() {
      loser.loseContext();
      await once(canvas, 'webglcontextlost');
      await pause();
    },
    async restore() {
      loser.restoreContext();
      await once(canvas, 'webglcontextrestored');
    },
  };
}

const rowsOf = (bytes, stride) =>
  Array.from({ length: SIDE }, (_, row) =>
    Array.from({ length: SIDE }, (__, column) => Array.from(bytes.subarray(row * stride + 4 * column).subarray(0, 4))),
  );

async function webgpu(featureLevel, kind) {
  const [counts, errors, alive] = [{}, [], new Set()];
  let device, views, color;
  async function start() {
    device = await (await navigator.gpu.requestAdapter({ featureLevel })).requestDevice();
    device.onuncapturederror = ({ error }) => errors.push(error.message);
    const target = (format) =>
      device.createTexture({
        size: [SIDE, SIDE],
        format,
        usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
      });
    color = target('rgba8unorm');
    views = [color.createView(), target('depth24plus-stencil8').createView()];
    for (const name of ['createBuffer', 'createTexture']) {
      const create = device[name].bind(device);
      device[name] = (descriptor) => {
        const made = create(descriptor);
        const destroy = made.destroy.bind(made);
        alive.add(made);
        return Object.assign(made, { destroy: () => (alive.delete(made), destroy()) });
      };
    }
    countCalls(counts, device, /^create(?!CommandEncoder)/);
    countCalls(counts, device.queue, /^(write|copy)/);
  }
  await start();
  const runtime = new mordant[`WebGpu${kind}`](device, {
    attachments: { colors: ['rgba8unorm'], depth: 'depth24plus-stencil8' },
  });
  const total = (pattern) =>
    Object.entries(counts).reduce((sum, [name, count]) => sum + (pattern.test(name) ? count : 0), 0);
  return {
    runtime,
    made: () => total(/^create/),
    uploads: () => total(/^(write|copy)/),
    alive: () => alive.size,
    frame(render) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: views[0], loadOp: 'clear', storeOp: 'store' }],
        depthStencilAttachment: {
          view: views[1],
          depthClearValue: 1,
          depthLoadOp: 'clear',
          depthStoreOp: 'store',
          stencilLoadOp: 'clear',
          stencilStoreOp: 'store',
        },
      });
      const result = render(
        (...args) => runtime.draw(pass, ...args),
        (column) => pass.setViewport(column, 0, 1, SIDE, 0, 1),
        pass,
      );
      pass.end();
      runtime.submit(encoder);
      return result;
    },
    async pixels() {
      const buffer = GPUDevice.prototype.createBuffer.call(device, {
        size: 256 * SIDE,
        usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
      });
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture: color }, { buffer, bytesPerRow: 256 }, [SIDE, SIDE]);
      device.queue.submit([encoder.finish()]);
      await buffer.mapAsync(GPUMapMode.READ);
      if (errors.length > 0) throw new Error(errors[0]);
      return rowsOf(new Uint8Array(buffer.getMappedRange()), 256);
    },
    ownTexture(bytes) {
      const texture = device.createTexture({
        size: [1, 1],
        format: 'rgba8unorm',
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
      });
      device.queue.writeTexture({ texture }, bytes, {}, [1, 1]);
      return texture;
    },
    ownDepth(depthClearValue) {
      const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
      const texture = device.createTexture({ size: [2, 2], format: 'depth24plus', usage });
      const depthStencilAttachment = {
        view: texture.createView(),
        depthClearValue,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      };
      const encoder = device.createCommandEncoder();
      encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment }).end();
      device.queue.submit([encoder.finish()]);
      return texture;
    },
    async lose() {
      device.destroy();
      await device.lost;
      await pause();
    },
    async restore() {
      await start();
      await runtime.restore(device);
    },
  };
}

/** What each attempt throws, or rejects with. */
async function messagesOf(attempts) {
  const messages = [];
  for (const attempt of attempts)
    await Promise.resolve()
      .then(attempt)
      .then(
        () => messages.push('no error'),
        ({ message }) => messages.push(message),
      );
  return messages;
}

/** `bundles` has the files of each target, by name. */
export async function startApp(backend, bundles, kind = 'Renderer') {
  const app = backend === 'webgl2' ? webgl2(kind) : await webgpu(backend === 'webgpu' ? 'core' : 'compatibility', kind);
  const files = bundles[backend === 'webgl2' ? 'glsl-es' : 'wgsl'];
  const bundle = mordant.openBundle({ manifest: JSON.parse(files['manifest.json']), read: (file) => files[file] });
  return {
    ...app,
    mordant,
    pause,
    messagesOf,
    bundle,
    create: (name, options) => app.runtime.createMaterial(bundle.shader(name), options),
    /** The top left pixel of one draw. */
    async show(...args) {
      app.frame((draw) => draw(...args));
      return (await app.pixels())[0][0];
    },
  };
}

/** An app on WebGPU that also has kernels. */
export async function startCompute(backend, bundles, kind) {
  const app = await startApp(backend, bundles, kind);
  const { runtime, bundle } = app;
  const compute = new mordant.WebGpuCompute(runtime);
  function submit(encode) {
    const encoder = runtime.device.createCommandEncoder();
    const result = encode(encoder);
    runtime.submit(encoder);
    return result;
  }
  return {
    ...app,
    compute,
    submit,
    device: runtime.device,
    kernel: (name) => compute.createKernel(bundle.shader(name)),
    dispatch: (kernel, size) => submit((encoder) => compute.dispatch(encoder, kernel, size)),
    /** Gives a shader the code of another, as Vite does after an edit, and waits for one that uses it. */
    async rebuild(shader, name, user) {
      const { manifest, read } = await bundle.shader(name).load('wgsl');
      const shaders = [{ ...manifest, name: shader.name }];
      mordant.updateShader(
        shader,
        mordant.openBundle({ manifest: { ...bundle.manifest, shaders }, read }).shader(shader.name),
      );
      await user.ready;
    },
  };
}
