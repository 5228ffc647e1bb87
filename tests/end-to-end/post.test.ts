import { discard, param, postChain, postPass, texture2d, texture3d, vec4, when } from 'mordant';
import { analyse, compile, render } from 'mordant/compiler';
import { bloom, blur, chromaticAberration, grading, toneMapping, vignette } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { camera, naive, tuned } from '../../examples/bloom.js';
import { withFusion } from '../../tools/bench/post/chains.js';
import { FETCHING, gradientImage, largestDifference, map, TRICKY } from '../support/post-chains.js';
import { example, Project } from '../support/project.js';

const scene = gradientImage(21, 14);
const draw = (shader, options = {}, image = scene) =>
  render(shader, {
    width: image.width,
    height: image.height,
    instrumented: true,
    ...options,
    textures: { scene: image, ...options.textures },
  }).pixels;
const chainOf = (build, options = {}) =>
  postChain('chain', { ...options, build: (inputs, tier) => build(inputs.scene, tier) });
const reportOf = (shader, options) => analyse(shader, { targets: ['wgsl'], instrumented: true, ...options });
const bandwidthOf = (shader, options) => reportOf(shader, options).shaders[0].variants[0].bandwidth;
const copy = (name, image, options) => map(name, image, ({ color }) => color, options);
const sum = (name, inputs, options) =>
  postPass(name, {
    inputs,
    ...options,
    fragment: (context) => Object.values(context.inputs).reduce((total, { color }) => total.add(color), vec4(0)),
  });

async function variantsOf(shader, target) {
  const { report, bundles } = await compile(shader, { targets: [target], instrumented: true });
  expect(report.diagnostics).toEqual([]);
  return bundles[target].manifest.shaders[0].variants;
}

describe('fusion', () => {
  test.each(TRICKY.map(([shader, steps]) => [shader.name, shader, steps]))(
    'keeps the picture of %s',
    (_, shader, steps) => {
      expect(bandwidthOf(shader).steps).toHaveLength(1 + steps);
      const fused = draw(shader);
      expect(largestDifference(fused, draw(withFusion(shader, 'none')))).toBeLessThan(1e-4);
      expect(new Set(fused).size).toBeGreaterThan(10);
    },
  );

  test('cuts a result to the format that it skips', () => {
    const through = (format) => {
      const source = postPass('source', { format, fragment: () => vec4(-2, 3, 1e6, 0.5) });
      const output = { format: 'rgba16float', alpha: true };
      return [
        ...render(
          chainOf(() => copy('out', source), { output }),
          { width: 1 },
        ).pixels,
      ];
    };
    expect(through('rgba16float')).toEqual([-2, 3, 65504, 0.5]);
    expect(through('rg11b10ufloat')).toEqual([0, 3, 64512, 1]);
    expect(through('rgba8unorm')).toEqual([0, 1, 1, 0.5]);
    expect(through('r16float')).toEqual([-2, 0, 0, 1]);
  });

  test('says why it leaves a pass alone', () => {
    const reasons = (build) => bandwidthOf(chainOf(build)).steps.flatMap(({ keptBecause }) => keptBecause ?? []);
    expect(reasons((image) => chromaticAberration(vignette(image), { smooth: true }))).toEqual([
      'it would run 9 times for each pixel',
    ]);
    expect(reasons((image) => chromaticAberration(blur(image, { radius: 8 })))).toContain(
      'its reader would take 27 samples',
    );
    const shared = (image) => sum('both', { image, soft: blur(image) });
    expect(reasons((image) => shared(vignette(image)))).toContain('2 steps read it');
    const textured = (image, index) =>
      map(`layer${index}`, image, ({ color }, { uv }) => color.add(texture2d(`t${index}`).sample(uv)));
    expect(reasons((image) => [...Array(20).keys()].reduce(textured, image))).toEqual(
      Array(2).fill('its reader would bind 9 textures'),
    );
  });
});

test('an sRGB output is encoded, as its target would do', () => {
  const flat = () => postPass('flat', { fragment: () => vec4(0.5, 0.001, 1, 0.5) });
  const { pixels } = render(chainOf(flat, { output: { format: 'rgba8unorm-srgb', alpha: true } }), { width: 1 });
  expect([...pixels].map((value) => Math.round(255 * value))).toEqual([188, 3, 255, 128]);
});

test('a picture that is encoded already cannot go into an sRGB output', () => {
  const srgb = (build) => chainOf(build, { output: { format: 'rgba8unorm-srgb' } });
  expect(() => srgb((image) => vignette(toneMapping(image)))).toThrow('encoded as sRGB already');
  const linear = srgb((image) => toneMapping(image, { output: 'linear' }));
  expect(largestDifference(draw(linear), draw(chainOf((image) => toneMapping(image))))).toBeLessThan(1e-3);
  expect(() => srgb((image) => copy('decode', toneMapping(image), { colorSpace: 'linear' }))).not.toThrow();
});

test('an output that keeps its alpha needs room for it', () => {
  expect(() => chainOf((image) => vignette(image), { output: { format: 'rg11b10ufloat', alpha: true } })).toThrow(
    'no room for alpha',
  );
});

describe('the plan', () => {
  test('reuses a target once it has been read, and skips what only a switched pass needs', async () => {
    const [{ plan, passes }] = await variantsOf(camera, 'wgsl');
    expect(
      plan.steps.map(({ pass, reads, target, runsWhen }) => [pass, reads.map((read) => read.target), target, runsWhen]),
    ).toEqual([
      ['bloomBright', ['scene'], 'bloomBright', [['bloom']]],
      ['bloomBlurX', ['bloomBright'], 'bloomBlurX', [['bloom']]],
      ['bloomBlurY', ['bloomBlurX'], 'bloomBright', [['bloom']]],
      ['main', ['scene', 'bloomBright'], 'vignette', undefined],
    ]);
    expect(passes.at(-1).colorFormats).toEqual(['rgba8unorm']);
  });

  test('drops a pass that is listed but never read, with all that feeds it', () => {
    const ignoring = (image) =>
      postPass('ignoring', {
        inputs: { image, soft: blur(image) },
        fragment: ({ inputs }) => vec4(inputs.image.color.rgb, inputs.soft.color.a),
      });
    expect(bandwidthOf(chainOf(ignoring)).deadPasses).toEqual(['blurX', 'blurY']);
    expect(bandwidthOf(chainOf(ignoring, { output: { alpha: true } })).deadPasses).toEqual([]);
  });

  test('keeps steps of one size together', async () => {
    const build = (image) =>
      sum(
        'out',
        Object.fromEntries([0.25, 0.5, 0.25, 0.5].map((scale, index) => [index, copy(`at${index}`, image, { scale })])),
        { scale: 1 },
      );
    const [{ plan }] = await variantsOf(chainOf(build), 'wgsl');
    expect(plan.steps.map(({ pass }) => pass)).toEqual(['at1', 'at3', 'at0', 'at2', 'main']);
  });

  test('has a variant with framebuffer fetch only where that exists, is wanted and helps', async () => {
    const targets = ['spirv', 'msl', 'glsl-es', 'wgsl'];
    const { bundles } = await compile([camera, FETCHING], { targets, instrumented: true });
    const fetchingOn = (target) =>
      bundles[target].manifest.shaders.flatMap(({ variants }) =>
        variants.filter(({ options }) => options.includes('fetch')),
      );
    expect(targets.map((target) => fetchingOn(target).map(({ name }) => name))).toEqual([
      [],
      ['low-fetch', 'default-fetch'],
      ['default-fetch'],
      [],
    ]);
    expect(
      targets
        .slice(0, 2)
        .map((target) => Buffer.from(bundles[target].files.get('camera.params')).includes('low-fetch')),
    ).toEqual([false, true]);
    const [{ plan, passes }] = fetchingOn('msl');
    expect(plan.steps).toMatchObject([{ reads: [], fetches: { target: 'scene', store: 'discard' }, store: 'store' }]);
    expect(passes).toMatchObject([{ textures: [], colorFormats: ['rg11b10ufloat', 'rgba8unorm'] }]);
  });

  test('stores a fetched image that a later step reads, and never fetches for a tap', async () => {
    const [, { plan }] = await variantsOf(naive, 'msl');
    expect(plan.steps.flatMap(({ pass, fetches }) => (fetches ? [[pass, fetches.store]] : []))).toEqual([
      ['bloomBright', 'store'],
      ['bloom', 'discard'],
      ['main', 'discard'],
    ]);
    for (const [index, { fetches, target }] of plan.steps.entries())
      expect(fetches ? (plan.steps[index - 1]?.reads ?? []).map((read) => read.target) : []).not.toContain(target);
    expect(
      await variantsOf(
        chainOf((image) => chromaticAberration(toneMapping(image))),
        'msl',
      ),
    ).toHaveLength(1);
  });
});

describe('the library', () => {
  const output = { format: 'rgba16float' };
  const dot = {
    width: 32,
    height: 32,
    data: new Float32Array(4 * 32 * 32).fill(64, 4 * (32 * 16 + 16), 4 * (32 * 16 + 17)),
  };
  const reds = (pixels) => pixels.filter((_, index) => index % 4 === 0);
  const total = (pixels) => reds(pixels).reduce((a, b) => a + b);

  test('a blur is a Gaussian that keeps all the light', () => {
    const pixels = draw(
      chainOf((image) => blur(image, { radius: 5 }), { output }),
      {},
      dot,
    );
    const row = reds(pixels).slice(32 * 16 + 16, 32 * 16 + 23);
    expect(total(pixels)).toBeCloseTo(64, 2);
    row.forEach((value, x) => expect(value / row[0]).toBeCloseTo(x > 5 ? 0 : Math.exp(-0.5 * (x / 2.5) ** 2), 4));
  });

  test('bloom misses no pixel, and is gone when it is switched off', () => {
    const glowing = chainOf((image) => bloom(image, { switchable: true, radius: 1 }), { output });
    const params = { bloomBright: { threshold: 0 }, bloom: { strength: 0.5 } };
    expect(total(draw(glowing, { params }, dot))).toBeCloseTo(96, 2);
    expect(total(draw(glowing, { params: { bloom: { enabled: false } } }, dot))).toBeCloseTo(64, 2);
  });

  test('grading changes nothing by default, or through a table that changes nothing', () => {
    const data = Float32Array.from({ length: 32 }, (_, index) =>
      index % 4 === 3 ? 1 : ((index >> 2) >> (index % 4)) & 1,
    );
    const graded = chainOf((image) => grading(toneMapping(image), { look: texture3d('table') }));
    const picture = draw(graded, { textures: { table: { width: 2, height: 2, layers: 2, data } } });
    expect(largestDifference(picture, draw(chainOf((image) => toneMapping(image))))).toBeLessThan(1e-5);
  });
});

describe('bandwidth', () => {
  test('follows the display', () => {
    const { bytes, busShare } = bandwidthOf(tuned, { display: { width: 101, height: 50, fps: 30, bus: 1 } });
    expect(bytes).toBe(4 * (4 * 101 * 50 + 6 * 26 * 13));
    expect(busShare).toBeCloseTo((30 * bytes) / 1e9, 9);
  });

  test('advice saves what it says', () => {
    const build = (image) => toneMapping(bloom(image));
    const [before, after] = ['rgba16float', 'rg11b10ufloat'].map((format) => bandwidthOf(chainOf(build, { format })));
    expect(before.advice).toEqual([
      expect.stringContaining(`saves ${((before.bytes - after.bytes) / 1e6).toFixed(1)} MB`),
    ]);
    expect(after.advice).toEqual([]);
    expect(bandwidthOf(chainOf(build, { output: { alpha: true } })).advice[0]).not.toContain('`scene`');
  });

  test('is in each form of the report, and fails the build past its budget', () => {
    const project = new Project({ 'bloom.ts': example('bloom.ts') });
    const forms = [
      project.run('report', 'bloom.ts', '--html', 'page.html'),
      project.run('report', 'bloom.ts', '--markdown'),
    ];
    expect(forms.map(({ status, stderr }) => [status, stderr])).toEqual([
      [0, ''],
      [0, ''],
    ]);
    for (const text of [...forms.map(({ stdout }) => stdout), project.read('page.html')])
      for (const figure of ['306.9 MB', '69.9 MB', '48.0 MB']) expect(text).toContain(figure);
    const failed = project.run('build', 'bloom.ts', '--out', 'out', '--fps', '120');
    expect(failed.status).toBe(1);
    expect(failed.stderr).toMatch(
      /bandwidth-budget[^]*108\.3% of 34 GB\/s[^]*bloom\.ts:\d+[^]*Blur at a lower resolution/,
    );
    expect(project.run('report', 'bloom.ts', '--screen', '0x5').status).toBe(2);
  });
});

test("the config's budgets for a pixel hold for every step", () => {
  const soft = chainOf((image) => sum('out', { small: blur(image, { radius: 8, scale: 1 / 2 }) }, { scale: 1 }));
  const faultsAt = (budget) => reportOf(soft, { budgets: { '*': budget } }).diagnostics.map(({ message }) => message);
  expect(faultsAt({ samples: 8 })).toEqual(
    ['blurX', 'blurY'].map(
      (step) => `Step \`${step}\` of \`chain\` (default) takes 9 samples a pixel, but its budget is 8.`,
    ),
  );
  expect(faultsAt({ samples: 9 })).toEqual([]);
  expect(faultsAt({ arithmetic: 40 })).toHaveLength(2);
});

test('a rise in bandwidth is a regression, unless it is tolerated', () => {
  const source = (format) => `import { postChain } from 'mordant';
    import { grading, vignette } from 'mordant/materials';
    export default postChain('lens', {
      inputs: { scene: 'rgba8unorm' },
      framebufferFetch: [],
      format: '${format}',
      fusion: 'none',
      build: ({ scene }) => vignette(grading(scene)),
    });`;
  const project = new Project({ 'narrow.ts': source('rgba8unorm'), 'wide.ts': source('rgba16float') });
  project.write({ 'baseline.json': project.run('report', 'narrow.ts', '--json', '--screen', '1000x500').stdout });
  const compare = (screen, ...more) =>
    project.run('report', 'wide.ts', '--baseline', 'baseline.json', '--screen', screen, ...more);
  expect(compare('1000x500')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('megabytes a frame from 10 to 14'),
  });
  expect(compare('1000x500', '--tolerance', 'bandwidth=4')).toMatchObject({ status: 0, stderr: '' });
  expect(compare('500x500')).toMatchObject({ status: 1, stderr: expect.stringContaining('--screen 1000x500') });
});

describe('a fault is reported at its line', () => {
  function faultOf(make) {
    try {
      return reportOf(make()).diagnostics[0];
    } catch (error) {
      return error.diagnostics[0];
    }
  }
  const withParam = (image, tier) =>
    postPass('pass', { fragment: () => vec4(1), params: { amount: param.float(tier.length) } });

  test.each([
    ['returned the input', () => chainOf((image) => image)],
    ['must be an image', () => chainOf(() => vignette(texture2d('scene')))],
    ['more than one pass or input named `vignette`', () => chainOf((image) => vignette(vignette(image)))],
    ['has a scale of 0.5', () => chainOf((image) => blur(image, { scale: 0.5 }))],
    ['`scale` cannot be 0.3', () => chainOf((image) => blur(image, { scale: 0.3 }))],
    ['`format` cannot be', () => chainOf((image) => vignette(image, { format: 'rgba32float' }))],
    ['no option `curves`', () => chainOf((image) => toneMapping(image, { curves: 'aces' }))],
    ['`busShare` cannot be 50', () => chainOf((image) => vignette(image), { budget: { busShare: 50 } })],
    ['declared differently in two tiers', () => chainOf(withParam, { tiers: { low: {}, high: {} } })],
    ['no input to hand on', () => chainOf(() => postPass('flat', { switchable: true, fragment: () => vec4(1) }))],
    ['result of pass `short`', () => chainOf(() => postPass('short', { fragment: ({ uv }) => uv }))],
    [
      'discards a pixel',
      () => chainOf(() => postPass('holed', { fragment: ({ uv }) => (when(uv.x.lt(0.5), discard), vec4(1)) })),
    ],
    [
      'also an image of its chain',
      () => chainOf(() => postPass('own', { fragment: ({ uv }) => texture2d('scene').sample(uv) })),
    ],
    ['Its budget is 30 MB', () => chainOf((image) => vignette(image), { budget: { megabytes: 30 } })],
  ])('%s', (message, make) => {
    expect(faultOf(make)).toMatchObject({
      message: expect.stringContaining(message),
      position: { file: expect.stringContaining('post.test.ts') },
    });
  });
});
