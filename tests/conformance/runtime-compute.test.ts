import { beforeAll, describe, expect, test } from 'vitest';
import { runtimePage } from '../support/runtime-browser.js';
import { STORAGE_SHADERS } from '../support/storage-shaders.js';

const open = runtimePage();
let page;
beforeAll(async () => void (page = await open(STORAGE_SHADERS)));

/** The function runs in the page. Afterwards WebGPU must have found no fault. */
const runOn =
  (backend, kind = 'Renderer') =>
  (use) =>
    page.evaluate(`apps.startCompute('${backend}', bundles, '${kind}').then(async (app) => {
    const result = await (${use})(app);
    await app.pixels();
    return result;
  })`);
const run = runOn('webgpu');

describe.each(['webgpu', 'webgpu-compatibility'])('on %s', (backend) => {
  test('elements are written and read where the shader has them', async () => {
    const element = {
      tag: 2 ** 32 - 256,
      at: [1, 2, 3],
      turn: [4, 5, 6, 7],
      weights: [8, 9, 10],
      basis: [11, 12, 13, 14, 15, 16, 17, 18, 19],
      pairs: [
        { low: -20, range: [21, 22] },
        { low: 23, range: [24, 25] },
      ],
      hits: 3,
    };
    await page.evaluate((given) => void (globalThis.element = given), element);
    const [picked, copies, rewritten] = await runOn(backend)(async ({ compute, kernel, dispatch }) => {
      const pick = await kernel('pick');
      const [awkward, results] = ['awkward', 'picked'].map((name) => compute.createBuffer(pick, name));
      awkward.write([globalThis.element], 1);
      dispatch(pick, { workgroups: 1 });
      const before = [await results.read(), await awkward.read(2)];
      awkward.write([{ tag: 1 }], 2);
      return [...before, await awkward.read(2, 1)];
    });
    expect(picked).toEqual([2 ** 32 - 256, 3, 6, 10, 18, 25]);
    expect(copies).toEqual([{ ...element, hits: -7 }]);
    expect(rewritten).toMatchObject([{ tag: 1, at: [0, 0, 0], hits: 0 }]);
  });

  test('each dispatch sees the values that were set before it, and one can take its size from another', async () => {
    expect(
      await runOn(backend)(async ({ compute, kernel, submit }) => {
        const [add, plan] = [await kernel('addTwice'), await kernel('plan')];
        const items = compute.createBuffer(add, 'items', { initial: (index) => index });
        const counts = compute.createBuffer(plan, 'counts');
        submit((encoder) => {
          compute.dispatch(encoder, add, { invocations: 1 });
          const pass = encoder.beginComputePass();
          compute.dispatch(pass, plan, { workgroups: [1, 1] });
          add.params.set({ step: 50 });
          compute.dispatchIndirect(pass, add, counts, counts.stride);
          pass.end();
        });
        return items.read();
      }),
    ).toEqual([102, 103, 104, 105, 104, 105, 106, 107]);
  });
});

test("a buffer's length can be the host's, and so can the buffer or a part of it; a placed block is filled by name", async () => {
  expect(
    await run(async ({ compute, kernel, dispatch, device, create, show }) => {
      const [rain, flat] = [await kernel('rain'), await create('flat')];
      flat.setBlock('Weather', rain.block('Weather'));
      rain.block('Weather').set({ rain: 0.5 });
      compute.createBuffer(rain, 'from', { initial: Float32Array.of(1, 2, 3) });
      const to = compute.createBuffer(rain, 'to', { length: 2 });
      const buffer = device.createBuffer({ size: 512, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(buffer, 256, Float32Array.of(7, 8));
      const results = [];
      for (const storage of [{}, { from: buffer }, { from: { buffer, offset: 256, size: 8 } }]) {
        compute.bind(rain, storage);
        dispatch(rain, { invocations: 2 });
        results.push(await to.read());
      }
      return [results, (await show(flat, { attributes: { position: [-1, -1, 3, -1, -1, 3] } }))[0] >> 1];
    }),
  ).toEqual([
    [
      [301.5, 302.5],
      [12800.5, 12800.5],
      [207.5, 208.5],
    ],
    expect.closeTo(63.5, -0.1),
  ]);
});

test('a draw with no mesh shows what a kernel appended, directly or with its count from a buffer', async () => {
  expect(
    await run(async ({ compute, kernel, dispatch, create, frame, pixels, runtime }) => {
      const [choose, stripes] = [await kernel('choose'), await create('stripes')];
      compute.createBuffer(choose, 'flags', { initial: [0, 1, 0, 1] });
      const draws = compute.createBuffer(choose, 'draws', { initial: [{ vertexCount: 6 }] });
      compute.bind(stripes, { columns: compute.createBuffer(choose, 'columns') });
      compute.createBuffer(stripes, 'colors', { length: 4, initial: (index) => [1, 0, (index + 1) / 5] });
      dispatch(choose, { invocations: 4 });
      const blues = async (render) => (frame(render), (await pixels())[0].map((pixel) => pixel[2]));
      return [
        await blues((_, __, pass) => runtime.drawIndirect(pass, stripes, draws)),
        await blues((draw) => draw(stripes, { vertexCount: 6 }, { instances: 3 })),
        await draws.read(),
      ];
    }),
  ).toEqual([
    [0, 102, 0, 204],
    [51, 102, 0, 204],
    [{ vertexCount: 6, instanceCount: 2, firstVertex: 0, firstInstance: 0 }],
  ]);
});

test("an indirect draw of a mesh with indices takes its range from the app's own buffer", async () => {
  expect(
    await run(async ({ create, frame, pixels, runtime, device }) => {
      const flat = await create('flat');
      flat.block('Weather').set({ rain: 1 });
      const mesh = { attributes: { position: [-1, -1, 0, -1, 0, 3, 1, -1] }, indices: [0, 1, 2, 1, 3, 2] };
      const counts = device.createBuffer({ size: 28, usage: GPUBufferUsage.INDIRECT | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(counts, 8, Uint32Array.of(3, 1, 3, 0, 0));
      frame((_, __, pass) => runtime.drawIndirect(pass, flat, counts, { mesh, offset: 8 }));
      return (await pixels())[3].map(([red]) => red);
    }),
  ).toEqual([0, 0, 255, 255]);
});

test('storage textures are written, read by a kernel, read back and sampled', async () => {
  const [heat, glow, shown] = await run(async ({ compute, kernel, dispatch, create, show }) => {
    const [warm, stamp, showMap] = [await kernel('warm'), await kernel('stamp'), await create('showMap')];
    const size = { width: 3, height: 2 };
    const own = compute.createTexture(warm, 'heat', size);
    const [steps, deep] = ['steps', 'glow'].map((name) => compute.createTexture(warm, name, { ...size, layers: 2 }));
    own.write([1, 2, 3, 4, 5, 6]);
    steps.write(Array.from({ length: 48 }, (_, index) => -index));
    dispatch(warm, { invocations: [3, 2] });
    stamp.setTexture('map', { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) });
    showMap.setTexture('map', compute.createTexture(stamp, 'stamp', { width: 1, height: 1 }));
    dispatch(stamp, { workgroups: 1 });
    return [[...(await own.read())], [...(await deep.read())].slice(20, 28), await show(showMap)];
  });
  expect(heat).toEqual([-24, -27, -30, -33, -36, -39]);
  expect(glow).toEqual([0, 0, 0, 0, -24, 0.5, 0, 1]);
  expect(shown).toEqual([3, 2, 1, 4]);
});

test('a frame that repeats makes and uploads nothing, even with two buffers swapped; and all is freed', async () => {
  expect(
    await run(async ({ compute, kernel, dispatch, create, frame, made, uploads, alive, runtime, pause }) => {
      const [rain, showItem] = [await kernel('rain'), await create('showItem')];
      let [from, to] = ['from', 'to'].map((name) => compute.createBuffer(rain, name, { length: 4 }));
      const costOfFrames = () => {
        const before = made() + uploads();
        for (let count = 0; count < 4; count++) {
          [from, to] = [to, from];
          compute.bind(rain, { from, to: to.buffer });
          compute.bind(showItem, { items: to });
          dispatch(rain, { invocations: 4 });
          frame((draw) => draw(showItem));
        }
        return made() + uploads() - before;
      };
      const costs = [costOfFrames() > 0, costOfFrames()];
      await from.read();
      const counts = [alive()];
      for (const owner of [from, rain, runtime]) {
        owner.dispose();
        await pause();
        counts.push(alive());
      }
      return [costs, counts];
    }),
  ).toEqual([
    [true, 0],
    [3, 2, 1, 0],
  ]);
});

test('a new build keeps what a buffer holds while its type stays, and nothing runs between two builds', async () => {
  expect(
    await run(async ({ compute, bundle, runtime, dispatch, frame, show, rebuild, pause }) => {
      const reported = [];
      addEventListener('error', (event) => reported.push(event.message), { once: true });
      const [addShader, showShader] = [bundle.shader('add'), bundle.shader('showItem')];
      const [add, shower] = [await compute.createKernel(addShader), await runtime.createMaterial(showShader)];
      const items = compute.createBuffer(add, 'items');
      compute.bind(shower, { items });
      add.params.set({ step: 5 });
      const states = [];
      for (const name of ['add', 'addTwice', 'addPairs']) {
        await rebuild(addShader, name, add);
        dispatch(add, { invocations: items.length });
        states.push([await items.read(), frame((draw) => draw(shower))]);
      }
      await pause();
      await rebuild(showShader, 'showPair', shower);
      return [states, reported, await show(shower)];
    }),
  ).toEqual([
    [
      [[5, 5, 5, 5], true],
      [[15, 15, 15, 15, 10, 10, 10, 10], true],
      [Array.from({ length: 4 }, () => [5, 5]), false],
    ],
    [
      expect.stringContaining(
        'The storage buffer items of showItem holds f32, but this buffer was made for vec2<f32>.',
      ),
    ],
    [5, 0, 0, 255],
  ]);
});

test("after a lost device a buffer starts again, and the app's own must be bound again", async () => {
  expect(
    await run(async ({ compute, kernel, dispatch, device, lose, restore, messagesOf }) => {
      const [add, own] = [await kernel('add'), await kernel('add')];
      const items = compute.createBuffer(add, 'items', { initial: [1, 2] });
      compute.bind(own, { items: device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE }) });
      dispatch(add, { workgroups: 1 });
      await lose();
      const whileLost = dispatch(add, { workgroups: 1 });
      await restore();
      dispatch(add, { workgroups: 1 });
      return [whileLost, await items.read(), await messagesOf([() => dispatch(own, { workgroups: 1 })])];
    }),
  ).toEqual([false, [2, 3, 1, 1], ['The storage buffer items of add went with the lost device. Bind a new one.']]);
});

test('what is missing, too small, of the wrong usage or past a limit is refused before WebGPU sees it', async () => {
  expect(
    await run(
      async ({ compute, kernel, dispatch, submit, create, frame, runtime, device, bundle, mordant, messagesOf }) => {
        const [add, pairs, rain, plan, stamp] = await Promise.all(
          ['add', 'addPairs', 'rain', 'plan', 'stamp'].map(kernel),
        );
        const [stripes, once] = [await create('stripes'), { workgroups: 1 }];
        const { STORAGE, UNIFORM, INDIRECT } = GPUBufferUsage;
        const buffer = (size, usage) => device.createBuffer({ size, usage });
        const texture = (format, usage) => device.createTexture({ size: [1, 1], format, usage });
        const items = compute.createBuffer(pairs, 'items');
        const image = compute.createTexture(stamp, 'stamp', { width: 1, height: 1 });
        const drawWith = (counts) => frame((_, __, pass) => runtime.drawIndirect(pass, stripes, counts));
        return messagesOf([
          () => dispatch(add, once),
          () => compute.bind(add, { itmes: items }),
          () => compute.bind(add, { items: new Float32Array(4) }),
          () => compute.bind(add, { items: buffer(12, STORAGE) }),
          () => compute.bind(add, { items: buffer(16, UNIFORM) }),
          () => compute.bind(add, { items: { buffer: buffer(32, STORAGE), offset: 16 } }),
          () => compute.bind(add, { items: { buffer: buffer(32, STORAGE), size: 64 } }),
          () => compute.bind(add, { items }),
          () => compute.bind(add, { items: image }),
          () => compute.bind(stamp, { stamp: texture('r32float', GPUTextureUsage.STORAGE_BINDING) }),
          () => compute.bind(stamp, { stamp: texture('rgba8unorm', GPUTextureUsage.TEXTURE_BINDING) }),
          () => compute.createBuffer(add, 'items', { length: 3 }),
          () => compute.createBuffer(rain, 'to'),
          () => compute.createBuffer(rain, 'to', { length: 2 ** 25 + 1 }),
          () => compute.createTexture(stamp, 'stamp', { width: 0, height: 1 }),
          () => items.write([[1, 2], [3]]),
          () => items.write(new Float32Array(4), 3),
          () => image.write([0.5, 0, 0, 1]),
          () => dispatch(pairs, { invocations: 1.5 }),
          () => dispatch(pairs, { invocations: 4 * 65536 }),
          () => (compute.bind(rain, { from: compute.createBuffer(rain, 'to', { length: 1 }) }), dispatch(rain, once)),
          () => (stamp.setTexture('map', image), dispatch(stamp, once)),
          () => submit((encoder) => compute.dispatchIndirect(encoder, plan, compute.createBuffer(plan, 'counts'))),
          () => drawWith(buffer(16, STORAGE)),
          () => drawWith(buffer(12, INDIRECT)),
          () => drawWith(buffer(16, INDIRECT)),
          () => (items.dispose(), dispatch(pairs, once)),
          () => kernel('flat'),
          async () => dispatch(await create('add'), once),
          () => new mordant.WebGpuRenderer(device).createMaterial(bundle.shader('stripes')),
        ]);
      },
    ),
  ).toEqual([
    'The storage buffer items of add is not bound. Give it to `bind`.',
    'There is no storage itmes. The choices are: items.',
    "The storage items must be from `createBuffer` or `createTexture`, or WebGPU's own buffer, texture or view.",
    'The storage buffer items of add needs at least 16 bytes, but has 12.',
    'The storage buffer items of add needs a buffer with the usage STORAGE.',
    "The storage buffer items of add needs an offset that is a multiple of this device's 256, not 16.",
    'The storage buffer items of add ends at byte 64, but its buffer has 32.',
    'The storage buffer items of add holds f32, but this buffer was made for vec2<f32>.',
    'The storage buffer items of add needs a buffer, not a texture.',
    'The storage texture stamp of stamp needs the format rgba8unorm, not r32float.',
    'The storage texture stamp of stamp needs a texture with the usage STORAGE_BINDING.',
    'The length of items must be a whole number, at least 4, but is 3.',
    'The declaration of to has no length, so `createBuffer` needs one.',
    'Cannot make to. It needs maxStorageBufferBindingSize of 134217732, where this device has 134217728.',
    'stamp cannot be 0 by 1 by 1. On this device it can be up to 8192 by 8192 by 1.',
    'items[1] must be 2 numbers, but is [3].',
    'items has 4 elements, so there are not 2 from index 3 on.',
    'stamp is rgba8unorm, whose stored whole numbers do not include 0.5.',
    'A dispatch needs whole numbers of `invocations` or `workgroups`, not {"invocations":1.5}.',
    'addPairs needs 65536 workgroups in X, where this device has a maxComputeWorkgroupsPerDimension of 65535.',
    'The storage buffer to of rain is written, so it cannot also be bound as from.',
    'The storage texture stamp of stamp is written, so it cannot also be the texture map.',
    'plan can write counts, so that cannot also hold its own counts. Declare it as read-only there.',
    'An indirect draw needs a buffer with the usage INDIRECT.',
    'An indirect draw needs 16 bytes from offset 0, but its buffer has 12 in all.',
    expect.stringMatching(/^The storage buffer \w+ of stripes is not bound\./),
    'The storage items has been disposed of.',
    'flat is not a kernel. Give it to `createMaterial`.',
    'add is not from `createKernel`.',
    'Cannot load stripes.default. It reads storage, so make a WebGpuCompute for this runtime first.',
  ]);
});

test('a post chain reads a buffer', async () => {
  const expose = async ({ compute, runtime, device, create, submit, show }) => {
    const chain = await create('exposed', { attachments: { colors: ['rgba8unorm'] } });
    chain.setTexture('scene', { width: 1, height: 1, data: [0.5, 0.25, 0, 1] });
    compute.createBuffer(chain, 'exposure', { initial: [0.8] });
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    const output = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage });
    submit((encoder) => runtime.run(encoder, chain, output));
    const shower = await create('showMap');
    shower.setTexture('map', output);
    return show(shower);
  };
  expect(await runOn('webgpu', 'PostRenderer')(expose)).toEqual([102, 51, 0, 255]);
});

test('compatibility mode, which has no buffers in the vertex stage, says so', async () => {
  await expect(runOn('webgpu-compatibility')(({ create }) => create('stripes'))).rejects.toThrow(
    'Cannot load stripes.default. It needs maxStorageBuffersInVertexStage of 1, where this device has 0.',
  );
});
