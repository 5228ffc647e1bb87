import { createServer } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { compile } from 'mordant/compiler';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import satin from '../../examples/starter/src/satin.js';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { ROOT } from '../support/project.js';
import { SHADERS } from '../support/runtime-shaders.js';

const bundlePage = async (contents, options) =>
  (
    await build({
      stdin: { contents, resolveDir: ROOT },
      bundle: true,
      write: false,
      alias: { 'mordant/runtime': join(ROOT, 'dist/runtime/src/index.js') },
      ...options,
    })
  ).outputFiles[0].text;

let browser, server, page, bundles;

beforeAll(async () => {
  const compiled = await compile(SHADERS, { targets: ['glsl-es', 'wgsl'], instrumented: true });
  if (!compiled.report.ok) throw new Error(compiled.report.diagnostics[0].message);
  bundles = Object.fromEntries(
    Object.entries(compiled.bundles).map(([target, { files }]) => [target, Object.fromEntries(files)]),
  );
  // A mask in alpha is 0 where the other channels still matter, and the profile would change every value.
  const mask = await sharp(Uint8Array.of(10, 120, 250, 0), { raw: { width: 1, height: 1, channels: 4 } })
    .png()
    .toBuffer();
  server = createServer((request, response) => {
    const [, target, file] = request.url.split('/');
    const body = request.url === '/' ? '<!doctype html>' : target === 'mask.png' ? mask : bundles[target]?.[file];
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': 'text/html' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  browser = await launchChromium();
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.addScriptTag({
    content: await bundlePage("export * from './tests/support/runtime-page.js'", { globalName: 'apps' }),
  });
  await page.evaluate((files) => void (globalThis.bundles = files), bundles);
});

afterAll(async () => {
  await browser?.close();
  server?.close();
});

const NEUTRAL = [51, 102, 153, 255];

describe.each(['webgl2', 'webgpu', 'webgpu-compatibility'])('on %s', (backend) => {
  /** The function runs in the page. */
  const run = (use) => page.evaluate(`apps.startApp('${backend}', bundles).then(${use})`);

  test('a texture that is not set is neutral, and parameters are set by name', async () => {
    expect(
      await run(async ({ create, show }) => {
        const tinted = await create('tinted');
        const unset = await show(tinted);
        tinted.params.set({ color: [1, 0.5, 0] });
        return [unset, await show(tinted)];
      }),
    ).toEqual([NEUTRAL, [51, 51, 0, 255]]);
  });

  test('a wrong name or a wrong image is refused, with the choices', async () => {
    expect(
      await run(async ({ create, frame }) => {
        const tinted = await create('tinted');
        const attempts = [
          () => tinted.params.set({ colour: [1, 1, 1] }),
          () => tinted.setTexture('mpa', undefined),
          () => tinted.block('Frame'),
          () => tinted.setTier('ultra'),
          () => frame((draw) => draw(tinted, undefined, { pass: 'shadow' })),
          () => create('tnited'),
          () => (
            tinted.setTexture('map', { width: 2, height: 2, data: new Uint8Array(12) }),
            frame((draw) => draw(tinted))
          ),
          async () => {
            const mesh = await create('mesh');
            frame((draw) => draw(mesh, { attributes: { position: [0, 0] } }));
          },
        ];
        const messages = [];
        for (const attempt of attempts)
          messages.push(
            await Promise.resolve()
              .then(attempt)
              .catch(({ message }) => message.slice(0, 72)),
          );
        return messages;
      }),
    ).toEqual([
      'There is no parameter colour. The choices are: color.',
      'There is no texture mpa. The choices are: map.',
      'There is no block Frame. The choices are: none.',
      'There is no tier ultra. The choices are: default.',
      'There is no pass shadow. The choices are: main.',
      expect.stringContaining('There is no shader tnited.'),
      'The image for map is 2 by 2 by 1, and needs 16 bytes or floats in level ',
      'The mesh lacks the attribute shade.',
    ]);
  });

  test('images arrive upright and exact, whatever their alpha and whatever the app has set', async () => {
    expect(
      await run(async ({ create, frame, pixels, mordant, gl }) => {
        gl?.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
        gl?.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
        const tinted = await create('tinted');
        const corners = [];
        for (const image of [
          await mordant.loadImage('/mask.png'),
          new ImageData(Uint8ClampedArray.of(1, 2, 3, 4, 5, 6, 7, 8), 1),
        ]) {
          tinted.setTexture('map', image);
          frame((draw) => draw(tinted));
          const rows = await pixels();
          corners.push(rows[0][0], rows[3][0]);
        }
        return [corners, gl?.getParameter(gl.UNPACK_FLIP_Y_WEBGL) ?? true];
      }),
    ).toEqual([
      [
        [10, 120, 250, 0],
        [10, 120, 250, 0],
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ],
      true,
    ]);
  });

  test('mipmaps are made, in linear light for an sRGB texture, and for each layer and face', async () => {
    const [photo, layers] = await run(async ({ create, show }) => {
      const stripes = (color) => {
        const context = new OffscreenCanvas(4, 4).getContext('2d');
        context.fillRect(0, 0, 4, 4);
        context.fillStyle = color;
        context.fillRect(0, 0, 4, 1);
        return context.canvas;
      };
      const materials = [await create('photo'), await create('layers')];
      materials[0].setTexture('photo', stripes('#fff'));
      materials[1].setTexture('layers', ['#f00', '#0f0'].map(stripes));
      materials[1].setTexture('sky', ['#000', '#000', '#000', '#00f', '#000', '#000'].map(stripes));
      return [await show(materials[0]), await show(materials[1])];
    });
    const near = (bytes) => bytes.map((byte) => expect.closeTo(byte, -0.5));
    expect([photo, layers]).toEqual([near([64, 64, 64, 255]), near([0, 64, 64, 255])]);
  });

  test('a frame makes nothing, and uploads only the block that changed', async () => {
    expect(
      await run(async ({ create, frame, made, uploads }) => {
        const [tinted, lit] = [await create('tinted'), await create('lit')];
        const costOf = (change) => {
          const before = [made(), uploads()];
          for (let count = 0; count < 10; count++) {
            change(count);
            frame((draw) => draw(tinted) && draw(lit));
          }
          return [made() - before[0], uploads() - before[1]];
        };
        costOf(() => {});
        return [
          costOf(() => (tinted.params.set({ color: [1, 1, 1] }), lit.block('Scene').set({ light: [0, 0, 0] }))),
          costOf((count) => tinted.params.set({ color: [count, 0, 0] })),
          costOf((count) => lit.block('Scene').set({ light: [count + 1, 0, 0] })),
        ];
      }),
    ).toEqual([
      [0, 0],
      [0, 10],
      [0, 10],
    ]);
  });

  test('each draw of a frame sees the values that were set before it', async () => {
    expect(
      await run(async ({ create, frame, pixels, made }) => {
        const lit = await create('lit');
        const stripes = (reds) =>
          frame((draw, into) =>
            reds.forEach((red, column) => (lit.block('Scene').set({ light: [red, 0, 0] }), into(column), draw(lit))),
          );
        stripes([0.2, 0.4, 0.6, 0.8]);
        const before = made();
        stripes([0.8, 1, 0.2, 0.2]);
        return [(await pixels())[0].map(([red]) => red), made() - before];
      }),
    ).toEqual([[204, 255, 51, 51], 0]);
  });

  test('materials share programs and blocks, and all that was made is freed', async () => {
    expect(
      await run(async ({ create, show, made, alive, runtime, pause }) => {
        const first = await create('lit');
        const before = made();
        const second = await create('lit');
        const madeForSecond = made() - before;
        second.setBlock('Scene', first.block('Scene'));
        first.block('Scene').set({ light: [1, 0, 1] });
        await show(first);
        first.dispose();
        const shown = await show(second);
        second.dispose();
        await pause();
        const afterMaterials = alive();

        const photo = await create('photo');
        photo.setTexture('photo', new ImageData(8, 8));
        await show(photo);
        await show(await create('mesh'), { attributes: { position: [0, 0], shade: [0] }, indices: [0, 0, 0] });
        const atWork = alive();
        runtime.dispose();
        await pause();
        return [madeForSecond, shown, afterMaterials <= 1, atWork > 3, alive()];
      }),
    ).toEqual([0, [255, 0, 255, 255], true, true, 0]);
  });

  test("a mesh is drawn by its indices, and the manifest's stencil state is applied", async () => {
    expect(
      await run(async ({ create, frame, pixels }) => {
        const [mesh, marker, marked] = await Promise.all(['mesh', 'marker', 'marked'].map((name) => create(name)));
        const attributes = { position: [-1, 1, -1, 0, 0, 1], shade: [0.2, 0.2, 0.2] };
        const reds = [];
        for (const render of [
          (draw) => draw(mesh, { attributes, indices: [0, 1, 2] }),
          (draw) => draw(mesh, { attributes, indices: [0, 2, 1] }),
          (draw, into) => (into(1), draw(marker), into(0), draw(marked), into(1), draw(marked)),
        ]) {
          frame(render);
          reds.push(
            (await pixels())[0]
              .slice(0, 3)
              .map(([red]) => red)
              .filter((_, column) => column !== 1 || reds.length === 2),
          );
        }
        return reds;
      }),
    ).toEqual([
      [51, 0],
      [0, 0],
      [0, 255, 0],
    ]);
  });

  test('a tier may give a block another layout, unless the block is shared', async () => {
    expect(
      await run(async ({ create, show, messagesOf }) => {
        const screen = { attributes: { position: [-1, -1, 3, -1, -1, 3] } };
        const [first, second] = [await create('hazy'), await create('hazy')];
        first.block('Scene').set({ light: [1, 0, 0], haze: [0, 0, 1] });
        second.setBlock('Scene', first.block('Scene'));
        const [refusal] = await messagesOf([() => second.setTier('low')]);
        second.setBlock('Scene', first.block('Scene').clone());
        await second.setTier('low');
        const shown = [await show(first, screen), await show(second, screen)];
        await second.setTier('high');
        return [refusal, ...shown, await show(second, screen)];
      }),
    ).toEqual([
      'The block Scene is shared, but has another layout in low. Set a clone first.',
      [255, 0, 255, 255],
      [255, 0, 0, 255],
      [255, 0, 255, 255],
    ]);
  });

  test('a change of tier keeps the values, the last change wins, and the old tier draws meanwhile', async () => {
    expect(
      await run(async ({ create, show, frame }) => {
        const screen = { attributes: { position: [-1, -1, 3, -1, -1, 3] } };
        const tiered = await create('tiered', { tier: 'low' });
        tiered.params.set({ paint: { red: 0.2 }, blue: { amount: 0.4 } });
        const low = await show(tiered, screen);
        const changes = ['high', 'low', 'high'].map((tier) => tiered.setTier(tier));
        const meanwhile = [frame((draw) => draw(tiered, screen)), tiered.variant.name];
        await changes[0];
        return [low, meanwhile, await show(tiered, screen)];
      }),
    ).toEqual([
      [51, 0, 0, 255],
      [true, 'low'],
      [51, 0, 102, 255],
    ]);
  });

  test('a new build keeps values and textures', async () => {
    expect(
      await run(async ({ runtime, bundle, show, mordant }) => {
        const shader = bundle.shader('tinted');
        const tinted = await runtime.createMaterial(shader);
        tinted.params.set({ color: [0.4, 0, 0] });
        tinted.setTexture('map', { width: 1, height: 1, data: Uint8Array.of(0, 0, 77, 255) });
        await show(tinted);
        const { manifest, read } = await bundle.shader('edited').load(bundle.manifest.target);
        const shaders = [{ ...manifest, name: 'tinted' }];
        mordant.updateShader(
          shader,
          mordant.openBundle({ manifest: { ...bundle.manifest, shaders }, read }).shader('tinted'),
        );
        await tinted.ready;
        return show(tinted);
      }),
    ).toEqual([102, 51, 77, 255]);
  });

  test("it survives a loss, also while it is loading; only the app's own textures go", async () => {
    expect(
      await run(async ({ create, show, frame, lose, restore, ownTexture }) => {
        const [tinted, own] = [await create('tinted'), await create('tinted')];
        tinted.params.set({ color: [1, 0, 1] });
        tinted.setTexture('map', { width: 1, height: 1, data: Uint8Array.of(9, 9, 9, 255) });
        own.setTexture('map', ownTexture(Uint8Array.of(7, 7, 7, 255)));
        const before = [await show(tinted), await show(own)];
        const loading = create('lit');
        await lose();
        const whileLost = frame((draw) => draw(tinted));
        await restore();
        const lit = await loading;
        await Promise.all([tinted.ready, own.ready, lit.ready]);
        return [before, whileLost, await show(tinted), await show(own), await show(lit)];
      }),
    ).toEqual([
      [
        [9, 0, 9, 255],
        [7, 7, 7, 255],
      ],
      false,
      [9, 0, 9, 255],
      NEUTRAL,
      [0, 0, 0, 255],
    ]);
  });

  test("the device's limits are checked before anything is compiled, and faulty code gives its log", async () => {
    const [tooLarge, madeMeanwhile, faulty] = await run(async ({ bundle, create, made, runtime, mordant }) => {
      bundle.manifest.shaders.find(({ name }) => name === 'large').variants[0].passes[0].blocks[0].byteLength = 2 ** 30;
      const broken = mordant.openBundle({ manifest: bundle.manifest, read: () => 'nonsense' }).shader('lit');
      const messageOf = (promise) => promise.catch(({ message }) => message);
      return [await messageOf(create('large')), made(), await messageOf(runtime.createMaterial(broken))];
    });
    expect(tooLarge).toMatch(
      /^Cannot load large\.default\. It needs (MAX_UNIFORM_BLOCK_SIZE|maxUniformBufferBindingSize) of 1073741824, where this device has \d+\.$/,
    );
    expect([madeMeanwhile, faulty]).toEqual([
      0,
      expect.stringMatching(/^Cannot load lit\.default\. .*(nonsense|ShaderModule)/s),
    ]);
  });

  test('a bundle loads from a URL, and the wrong one is refused', async () => {
    expect(
      await run(async ({ bundle, runtime, show, mordant }) => {
        const { target } = bundle.manifest;
        const tintedFrom = async (url) =>
          show(await runtime.createMaterial((await mordant.loadBundle(url)).shader('tinted')));
        const outcomes = [];
        for (const url of [`/${target}/`, target === 'wgsl' ? '/glsl-es' : '/wgsl', '/nowhere'])
          outcomes.push(await tintedFrom(url).catch(({ message }) => message));
        const newer = async () => mordant.openBundle({ manifest: { ...bundle.manifest, formatVersion: 3 } });
        return [...outcomes, await newer().catch(({ message }) => message)];
      }),
    ).toEqual([
      NEUTRAL,
      expect.stringMatching(/^This runtime needs a [\w-]+ bundle/),
      'Cannot load /nowhere/manifest.json: the server says 404.',
      'This bundle has format 3, but this runtime reads up to 2. Update mordant.',
    ]);
  });
});

test("on WebGPU, `use` draws from the app's own interleaved buffer", async () => {
  const pixel = await page.evaluate(async () => {
    const { create, runtime, frame, pixels } = await globalThis.apps.startApp('webgpu', globalThis.bundles);
    const attributes = { shade: { offset: 0 }, spare: { offset: 0 }, position: { offset: 4 } };
    const mesh = await create('mesh', { vertexBuffers: [{ arrayStride: 12, attributes }] });
    const buffer = runtime.device.createBuffer({ size: 36, usage: GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST });
    runtime.device.queue.writeBuffer(buffer, 0, Float32Array.of(0.2, -1, -1, 0.2, 3, -1, 0.2, -1, 3));
    frame((_, __, pass) => runtime.use(pass, mesh) && (pass.setVertexBuffer(0, buffer), pass.draw(3)));
    return (await pixels())[0][0];
  });
  expect(pixel).toEqual([51, 51, 51, 51]);
});

describe('only on WebGPU', () => {
  const run = (use) => page.evaluate(`apps.startApp('webgpu', bundles).then(${use})`);

  test('an sRGB texture in a format that does not decode it is refused', async () => {
    const shown = run(async ({ create, show, ownTexture }) => {
      const photo = await create('photo');
      photo.setTexture('photo', ownTexture(Uint8Array.of(128, 128, 128, 255)));
      return show(photo);
    });
    await expect(shown).rejects.toThrow('photo holds sRGB colour, so its texture needs the format rgba8unorm-srgb.');
  });

  test('draws keep their values through an `await` within their render pass', async () => {
    const reds = await run(async ({ runtime, create }) => {
      const { device } = runtime;
      const lit = await create('lit', { attachments: { colors: ['rgba8unorm'] } });
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const texture = device.createTexture({ size: [2, 1], format: 'rgba8unorm', usage });
      const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      for (const [column, red] of [0.2, 0.8].entries()) {
        lit.block('Scene').set({ light: [red, 0, 0] });
        pass.setViewport(column, 0, 1, 1, 0, 1);
        runtime.draw(pass, lit);
        await Promise.resolve();
      }
      pass.end();
      encoder.copyTextureToBuffer({ texture }, { buffer }, [2, 1]);
      runtime.submit(encoder);
      await buffer.mapAsync(GPUMapMode.READ);
      return Array.from(new Uint8Array(buffer.getMappedRange())).filter((_, index) => index % 4 === 0);
    });
    expect(reds).toEqual([51, 204]);
  });
});

test.each([
  ['WebGl2Runtime', 'createRenderPipeline'],
  ['WebGpuRuntime', 'linkProgram'],
])('%s takes at most 11 KB gzipped, with nothing of the other back end or of the compiler', async (name, foreign) => {
  const code = await bundlePage(`export { ${name}, loadBundle } from 'mordant/runtime'`, {
    minify: true,
    format: 'esm',
  });
  expect(gzipSync(code).length).toBeLessThanOrEqual(11_000);
  expect(code).not.toMatch(new RegExp(`${foreign}|ShaderError`));
});

test('an app that uses three.js takes neither back end along', async () => {
  const code = await bundlePage(`export * from './dist/engines/src/three-web.js'`, {
    format: 'esm',
    external: ['three'],
  });
  expect(code).toContain('MaterialLifecycle');
  expect(code).not.toMatch(/createRenderPipeline|linkProgram|ShaderError/);
});

test("the manual's own-engine example draws each thing with its own matrix and texture", async () => {
  const { bundles: built } = await compile(satin, { targets: ['glsl-es'] });
  bundles.satin = Object.fromEntries(built['glsl-es'].files);
  await page.addScriptTag({
    content: await bundlePage("export * from './examples/web-host/own-engine.ts'", { globalName: 'example' }),
  });
  const row = await page.evaluate(async () => {
    const { gl, frame, pixels, ownTexture } = await globalThis.apps.startApp('webgl2', globalThis.bundles);
    const drawThings = await globalThis.example.prepare(gl, '/satin');
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0, -1, 0.5, 1, 1, 0.5, 0, 1, 0.5), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.vertexAttrib3f(1, 0, 0, 1);
    const thing = (x, ...color) => ({
      vertexArray,
      vertexCount: 3,
      model: Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1),
      cloth: ownTexture(Uint8Array.from(color)),
    });
    frame(() => drawThings([thing(-1, 255, 0, 0, 255), thing(0, 0, 255, 0, 255)]));
    return (await pixels())[0];
  });
  expect([row[0], row[2]].map((pixel) => pixel.map((channel) => channel > 128))).toEqual([
    [true, false, false, true],
    [false, true, false, true],
  ]);
});
