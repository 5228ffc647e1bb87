import { beforeAll, describe, expect, test } from 'vitest';
import { runtimePage } from '../support/runtime-browser.js';
import { TEXTURE_SHADERS } from '../support/storage-shaders.js';

const open = runtimePage();
let page;
beforeAll(async () => void (page = await open(TEXTURE_SHADERS)));

/** The function runs in the page. */
const runOn = (backend, use) => page.evaluate(`apps.startApp('${backend}', bundles).then(${use})`);

describe.each(['webgl2', 'webgpu', 'webgpu-compatibility'])('on %s', (backend) => {
  const run = (use) => runOn(backend, use);

  test('an integer texture is zeros until it is set, keeps all 32 bits, and takes only what fits', async () => {
    expect(
      await run(async ({ create, show, messagesOf }) => {
        const integers = await create('integers');
        const showWith = (...data) => (
          integers.setTexture('ids', { width: 1, height: 1, data: data[0] }),
          show(integers)
        );
        const unset = await show(integers);
        integers.setTexture('offsets', { width: 1, height: 1, layers: 2, data: [0, 0, 0, 0, 0, -9, 0, 0] });
        const shown = [await showWith([0xfe000007, 0, 0, 0]), await showWith(Uint8Array.of(200, 0, 0, 0))];
        return [unset, ...shown, ...(await messagesOf([() => showWith([-1, 0, 0, 0])]))];
      }),
    ).toEqual([
      [0, 0, 0, 255],
      [7, 254, 9, 255],
      [200, 0, 9, 255],
      'The image for ids is 1 by 1 by 1, and needs 4 whole numbers that fit its type in level 0.',
    ]);
  });

  test("depth is read raw from its stand-in, from an image and from the app's own depth buffer", async () => {
    expect(
      await run(async ({ create, show, ownDepth }) => {
        const reds = [];
        for (const material of [await create('fetchedDepth'), await create('sampledDepth')]) {
          for (const depth of [undefined, { width: 2, height: 1, data: [0, 0, 0, 0, 0.2, 0, 0, 0] }, ownDepth(0.4)]) {
            material.setTexture('depth', depth);
            reds.push((await show(material))[0]);
          }
        }
        return reds;
      }),
    ).toEqual([255, 51, 102, 255, 51, 102]);
  });

  test('a shader counts the mip levels that a texture has, when they are not the full chain', async () => {
    expect(
      await run(async ({ create, show }) => {
        const levels = await create('levels');
        levels.setTexture('map', { width: 4, height: 4, data: new Uint8Array(64), mipmaps: [new Uint8Array(16)] });
        return (await show(levels))[0];
      }),
    ).toBe(2);
  });

  test('a block that the compiler placed is filled by name', async () => {
    expect(
      await run(async ({ create, show }) => {
        const flat = await create('flat');
        flat.block('Weather').set({ rain: 0.4 });
        return show(flat, { attributes: { position: [-1, -1, 3, -1, -1, 3] } });
      }),
    ).toEqual([102, 0, 0, 255]);
  });
});

test('on WebGPU a cube array has a stand-in, and six layers for each cube', async () => {
  expect(
    await runOn('webgpu', async ({ create, show, messagesOf }) => {
      const probes = await create('probes');
      const showWith = (layers) => {
        const data = Uint8Array.from({ length: 4 * layers }, (_, index) => index >> 2);
        probes.setTexture('probes', { width: 1, height: 1, layers, data });
        return show(probes);
      };
      return [await show(probes), await showWith(12), ...(await messagesOf([() => showWith(7)]))];
    }),
  ).toEqual([
    [51, 102, 153, 255],
    [8, 8, 8, 8],
    'The image for probes is 1 by 1 by 7, and needs six square faces for each cube.',
  ]);
});

test.each([
  ['webgl2', 'It needs a later GL ES than WebGL2 has. Use WebGPU.'],
  ['webgpu-compatibility', 'Compatibility mode has no cube arrays.'],
])('%s says that it has no cube arrays', async (backend, message) => {
  await expect(runOn(backend, ({ create }) => create('probes'))).rejects.toThrow(
    `Cannot load probes.default. ${message}`,
  );
});

test('a GPUTexture of floats is refused for integers', async () => {
  const shown = runOn('webgpu', async ({ create, show, ownTexture }) => {
    const integers = await create('integers');
    integers.setTexture('ids', ownTexture(new Uint8Array(4)));
    return show(integers);
  });
  await expect(shown).rejects.toThrow('ids is read as uint, so it cannot have the format rgba8unorm.');
});

test('a mutable texture on WebGL2 has all its levels, or those up to its last', async () => {
  const counts = await runOn('webgl2', async ({ create, show, gl }) => {
    const [levels, texture] = [await create('levels'), gl.createTexture()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 8, 8, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
    gl.generateMipmap(gl.TEXTURE_2D);
    levels.setTexture('map', texture);
    const [all] = await show(levels);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 1);
    return [all, (await show(levels))[0]];
  });
  expect(counts).toEqual([4, 2]);
});
