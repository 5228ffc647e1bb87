import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { postChain, postPass, vec4 } from 'mordant';
import { compile, render } from 'mordant/compiler';
import { pack } from 'mordant/runtime';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { camera, tuned } from '../../examples/bloom.js';
import { moveSparks } from '../../examples/kernels.js';
import { LAMPS, withFusion } from '../../tools/bench/post/chains.js';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { driveStage } from '../../tools/conformance/metal/driver.js';
import { runProgram } from '../../tools/conformance/programs.js';
import { CLANG, STRICT } from '../support/native.js';
import { FETCHING, gradientImage, largestDifference, TRICKY } from '../support/post-chains.js';
import { Project, ROOT } from '../support/project.js';

// Neither side divides by 4.
const size = [45, 62];
// The other chains store these two formats already.
const PAIRS = [tuned, ...TRICKY.map(([shader]) => shader)]
  .filter(({ name }) => !/-rgba(16float|8unorm)$/.test(name))
  .map((shader) => [shader.name, shader, withFusion(shader, 'none')]);

const flatChain = (format) =>
  postChain(`to-${format}`, {
    output: { format },
    build: () => postPass('flat', { fragment: () => vec4(0.2, 0.001, 2, 1) }),
  });

/** What each output format leaves in a canvas, a plain texture and an sRGB one. A plain output cannot go into the last. */
// prettier-ignore
const OUTPUTS = [
  ['rgba8unorm-srgb', [[124, 3, 255], [124, 3, 255], [124, 3, 255]]],
  ['rgba8unorm', [[51, 0, 255], [51, 0, 255]]],
  ['r8unorm', [[51, 0, 0], [51, 0, 0]]],
  ['rgba16float', [[51, 0, 255], [51, 0, 255], [124, 3, 255]]],
  ['rg11b10ufloat', [[51, 0, 255], [51, 0, 255], [124, 3, 255]]],
  ['r16float', [[51, 0, 0], [51, 0, 0], [124, 0, 0]]],
];

function onCpu(shader, options = {}) {
  const [width, height] = size;
  const scene = { width, height, data: render(LAMPS, { width, height, instrumented: true }).pixels };
  return render(shader, { width, height, instrumented: true, textures: { scene }, ...options }).pixels.map(
    (value) => 255 * value,
  );
}

describe('in a browser', () => {
  let browser, page;
  const play = (...given) => page.evaluate((all) => globalThis.post.play(...all), given);

  beforeAll(async () => {
    const shaders = [
      LAMPS,
      camera,
      moveSparks,
      FETCHING,
      ...OUTPUTS.map(([format]) => flatChain(format)),
      ...PAIRS.flatMap(([, ...pair]) => pair),
    ];
    const { report, bundles } = await compile(shaders, { targets: ['glsl-es', 'wgsl'], instrumented: true });
    if (!report.ok) throw new Error(report.diagnostics[0].message);
    const alias = { 'mordant/runtime': join(ROOT, 'packages/runtime/src/index.ts') };
    const entryPoints = [join(ROOT, 'tests/support/post-page.js')];
    const { outputFiles } = await build({ entryPoints, alias, bundle: true, write: false, globalName: 'post' });
    browser = await launchChromium();
    page = await browser.newPage();
    // WebGPU needs a secure context, which a file's page is.
    await page.goto(new URL('../../LICENSE', import.meta.url).href);
    await page.addScriptTag({ content: outputFiles[0].text.replace('var post', 'globalThis.post') });
    const files = Object.entries(bundles).map(([target, bundle]) => [target, Object.fromEntries(bundle.files)]);
    await page.evaluate((given) => void (globalThis.bundles = Object.fromEntries(given)), files);
  });

  afterAll(() => browser?.close());

  describe.each(['webgl2', 'webgpu'])('on %s', (api) => {
    test.each(PAIRS)('%s is the same fused, unfused and on the CPU', async (name, shader, unfused) => {
      const [[fused], [separate]] = [await play(api, name, [{ size }]), await play(api, unfused.name, [{ size }])];
      mkdirSync(join(ROOT, 'out/pictures'), { recursive: true });
      await sharp(Uint8Array.from([...fused.pixels, ...separate.pixels]), {
        raw: { width: size[0], height: 2 * size[1], channels: 4 },
      }).toFile(join(ROOT, `out/pictures/post-${name}-${api}.png`));
      // Blue has six significant bits in rg11b10ufloat, and a GPU may round each store down.
      const steps = name === 'bloom' ? 6 : 1.5;
      expect(largestDifference(fused.pixels, separate.pixels)).toBeLessThanOrEqual(steps);
      expect(largestDifference(fused.pixels, onCpu(shader))).toBeLessThanOrEqual(steps);
    });

    const runInto = (format, targets) =>
      page.evaluate((all) => globalThis.post.runInto(...all), [api, `to-${format}`, targets]);

    test.each(OUTPUTS)('an output of %s is right in each target', async (format, colors) => {
      const targets = ['canvas', 'rgba8unorm', 'rgba8unorm-srgb'].slice(0, colors.length);
      // Going back shows that nothing stays set for the target before.
      expect(await runInto(format, [...targets, 'rgba8unorm'])).toEqual([...colors, colors[1]]);
    });

    test.each([
      ['rgba8unorm', 'rgba8unorm-srgb', 'would encode it as sRGB once more'],
      ['rgba8unorm-srgb', 'rgba16float', 'holds floats'],
      ['rgba16float', 'r8unorm', 'lacks some of its channels'],
    ])('an output of %s is refused by a target of %s', (format, target, reason) =>
      expect(runInto(format, [target])).rejects.toThrow(`is ${format}, but this target ${reason}.`),
    );

    test('`draw` refuses a kernel and a chain', async () => {
      const draw = (name) => page.evaluate((all) => globalThis.post.drawAsScene(...all), [api, name]);
      await expect(draw('move-sparks')).rejects.toThrow('move-sparks is a kernel');
      await expect(draw('camera')).rejects.toThrow('camera is a post chain. Draw it with `run`.');
    });

    test('a frame makes nothing, skips what is switched off, and leaves nothing behind', async () => {
      const off = { bloom: { enabled: false } };
      const frames = [
        { size },
        { size },
        { size, params: off },
        { size: [30, 20] },
        { size, tier: 'low' },
        { size, tier: 'high' },
      ];
      const [first, second, switchedOff, resized, low, high, disposed] = await play(api, 'camera', frames);
      expect([second.made, second.draws, switchedOff.made, switchedOff.draws]).toEqual([0, 5, 0, 2]);
      expect(second.pixels).toEqual(first.pixels);
      expect(largestDifference(switchedOff.pixels, onCpu(camera, { params: off }))).toBeLessThan(1.5);
      expect(largestDifference(low.pixels, onCpu(camera, { variant: 'low' }))).toBeLessThan(1.5);
      expect([first, resized, low, high, disposed].map(({ textures, freed }) => [textures, freed])).toEqual([
        [2, 0],
        [2, 2],
        [0, 2],
        [2, 0],
        [0, 2],
      ]);
    });
  });

  test('half floats stand in where a device cannot draw into rg11b10ufloat', async () => {
    const [{ pixels }] = await play('webgpu without features', 'through-rg11b10ufloat-none', [{ size }]);
    expect(largestDifference(pixels, onCpu(PAIRS.find(([name]) => name === 'through-rg11b10ufloat')[1]))).toBeLessThan(
      1.5,
    );
  });

  test('WebGL2 says that it has no framebuffer fetch', async () => {
    await expect(play('webgl2', 'fetching', [], { tier: 'default-fetch' })).rejects.toThrow('Choose a tier without');
  });
});

describe('a step with framebuffer fetch keeps the scene, and draws what the plain one does', () => {
  const scene = gradientImage(12, 9);
  const { width, height } = scene;
  const floatsOf = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);

  async function stepOn(target) {
    const { manifest, files } = (await compile(FETCHING, { targets: [target], instrumented: true })).bundles[target];
    const [{ stages, blocks }] = manifest.shaders[0].variants[1].passes;
    const material = new Float32Array(pack(manifest, FETCHING.name, {}, 'default-fetch'));
    return { stages, blocks, material, code: (stage) => files.get(stages[stage].file) };
  }

  function expectAttachments(floats, tolerance) {
    const expected = render(FETCHING, { width, height, instrumented: true, textures: { scene } }).pixels;
    expect(largestDifference(floats, [...scene.data, ...expected])).toBeLessThan(tolerance);
  }

  test('as GLSL ES, on Mesa', async () => {
    const { code, material } = await stepOn('glsl-es');
    const program = join(new Project().folder, 'fetch-egl');
    await runProgram('gcc', [
      '-std=c99',
      ...STRICT,
      join(ROOT, 'tests/support/fetch-egl.c'),
      '-lEGL',
      '-lGLESv2',
      '-o',
      program,
    ]);
    const input = Buffer.from(new Float32Array([...scene.data, ...material]).buffer);
    expectAttachments(
      floatsOf(await runProgram(program, [code('vertex'), code('fragment'), `${width}`, `${height}`], input)),
      1e-3,
    );
  });

  test('as MSL, under clang', async () => {
    const { code, material, stages, blocks } = await stepOn('msl');
    const { driver, inputs, outputs, stride } = driveStage(code('fragment'), stages.fragment.entryPoint);
    expect(code('fragment')).toMatch(/\n {4}float4 fetchedColor \[\[color\(0\)\]\]\) \{/);
    const lanes = new Float64Array(width * height * stride);
    const registerOf = (name) => inputs.find(({ variable }) => variable.name === name).register;
    for (let pixel = 0; pixel < width * height; pixel++) {
      lanes.set(
        [((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height],
        pixel * stride + registerOf('uv'),
      );
      lanes.set(scene.data.subarray(4 * pixel, 4 * pixel + 4), pixel * stride + registerOf('fetchedColor'));
    }
    const project = new Project({
      'step.cpp': `${code('fragment')}\n${driver}
        extern "C" long read(int, void*, unsigned long), write(int, const void*, unsigned long);
        alignas(16) static const float screen[4] = {${width}, ${height}}, values[] = {${material.join()}};
        const void* rig::buffer(int slot, unsigned long) { return slot == ${blocks.find(({ owner }) => owner === 'host').slot} ? screen : values; }
        int main() { for (double lane[${stride}]; read(0, lane, sizeof lane) > 0; write(1, lane, sizeof lane)) drive(lane); }`,
    });
    const [source, program] = ['step.cpp', 'step'].map((name) => join(project.folder, name));
    const include = join(ROOT, 'tools/conformance/metal/include');
    await runProgram(CLANG, [
      '-std=c++14',
      '-fdeclspec',
      '-w',
      '-flax-vector-conversions=none',
      '-nostdinc',
      '-I',
      include,
      source,
      '-o',
      program,
    ]);
    const results = new Float64Array(new Uint8Array(await runProgram(program, [], Buffer.from(lanes.buffer))).buffer);
    const attachment = (slot) => {
      const { register } = outputs.find(({ variable }) => variable.slot === slot);
      return Array.from(scene.data, (_, index) => results[(index >> 2) * stride + register + (index % 4)]);
    };
    expectAttachments([...attachment(0), ...attachment(1)], 1e-5);
  });
});
