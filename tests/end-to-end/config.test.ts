import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

const configured = (config, files) =>
  new Project({
    'package.json': '{}',
    'shaders/dress.ts': example('dress.ts'),
    'mordant.config.ts': `import { defineConfig } from 'mordant/compiler';\n\nexport default defineConfig(${config});\n`,
    ...files,
  });

test('it gives the inputs, the output, the targets and the slots, and arguments override it', () => {
  const project = configured(
    `{ inputs: ['shaders'], exclude: ['shaders/drafts/**'], out: 'bundles', targets: ['msl'],
       slots: { msl: { pinned: { textures: { masks: 9 } } } } }`,
    { 'shaders/drafts/broken.ts': 'export default 1 +' },
  );
  expect(project.run('build')).toMatchObject({ status: 0, stderr: '' });
  expect(project.read('bundles/msl/dress.default.fragment.metal')).toContain('masks [[texture(9)]]');
  expect(existsSync(join(project.folder, 'bundles/wgsl'))).toBe(false);
  expect(project.run('build', '--out', 'other', '--target', 'wgsl').stdout).toContain('Wrote wgsl to other');
});

test('it is found from the input, so its budgets hold wherever the command is run', () => {
  const { folder } = configured(`{ budgets: { '*': { samples: 1 } } }`);
  const elsewhere = new Project();
  expect(elsewhere.run('report', join(folder, 'shaders')).stderr).toContain('error[sample-budget]');
  expect(elsewhere.run('report', join(folder, 'shaders'), '--no-config').status).toBe(0);
});

test.each([{}, { 'package.json': '{}' }])("a module's own config cannot be escaped, in a project with %j", (more) => {
  const project = new Project({
    ...more,
    'a/steps.ts': example('steps.ts'),
    'b/deep/dress.ts': example('dress.ts'),
    'b/mordant.config.ts': "export default { budgets: { '*': { samples: 1 } } };",
    'c/helper.ts': 'export const helper = 1;',
    'c/mordant.config.ts': 'export default {};',
  });
  const report = (...args) => project.run('report', ...args, '--target', 'msl');
  project.write({ 'd/all.ts': "export { default } from '../b/deep/dress.js';" });
  for (const inputs of [['b', 'a', 'c'], ['a', 'b'], ['.'], ['d']])
    expect(report(...inputs)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/sample-budget[^]*the config b.mordant.config.ts/),
    });
  expect(report('b/deep/dress.ts').stderr).toContain('error[sample-budget]');
  expect(report('.', '--config', 'c/mordant.config.ts').status).toBe(0);
});

test('the order and the form of the inputs change neither the verdict nor a byte', () => {
  const project = new Project({
    'package.json': '{}',
    'a/coat.ts': example('dress.ts').replace("'dress'", "'coat'"),
    'b/dress.ts': example('dress.ts'),
    'b/draft.ts': 'export default 1 +',
    'b/mordant.config.ts': `export default { exclude: ['draft.ts'], targets: ['msl'], lints: { 'zero-divisor': 'error' },
      budgets: { '*': { samples: 2 } }, slots: { msl: { pinned: { textures: { masks: 9 } } } } };`,
    'c/mordant.config.ts': "export default { targets: ['wgsl'], budgets: { '*': { samples: 0 } } };",
    'c/white.ts': `import { fullscreen, vec4 } from 'mordant'; export default fullscreen('white', { fragment: () => vec4(1) });`,
  });
  const [first, ...others] = [['a', 'b', 'c'], ['c', 'b', 'a'], ['.']].map((inputs, index) => {
    expect(project.run('build', ...inputs, '--out', `.out${index}`)).toMatchObject({ status: 0, stderr: '' });
    return project.snapshot(`.out${index}`);
  });
  expect(others).toEqual([first, first]);
  expect(first['msl/dress.default.fragment.metal']).toContain('masks [[texture(9)]]');
  expect(first['msl/coat.default.fragment.metal']).toMatch(/masks \[\[texture\([01]\)/);
  expect(project.run('build', 'c', 'b', '--out', '.both').stdout).toContain('Wrote msl, wgsl to');
});

test.each([
  ['slots', '{ slots: { msl: { reserved: { textures: [0] } } } }', '{}'],
  ['bindings', '{ bindings: { reserved: [{ group: 1, binding: 0 }] } }', '{}'],
  ['tolerance', '{}', '{ tolerance: { arithmetic: 0 } }'],
])("it is an error if one run cannot honour both configs' `%s`", (key, above, below) => {
  const project = configured(above, { 'shaders/mordant.config.ts': `export default ${below};` });
  const report = (...args) => project.run('report', ...args, '--target', 'msl');
  project.write({ 'base.json': report('shaders', '--json').stdout });
  expect(report('.', '--baseline', 'base.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(
      `shaders/mordant.config.ts, which disagrees with mordant.config.ts about \`${key}\``,
    ),
  });
});

test.each([
  ['cjs', "module.exports = require('mordant/compiler').defineConfig(CONFIG);"],
  ['cts', 'export = CONFIG as object;'],
])('it may be a .%s file, and holds a module whose extension is in capitals', (extension, text) => {
  const project = new Project({
    [`mordant.config.${extension}`]: text.replace('CONFIG', "{ budgets: { '*': { samples: 1 } } }"),
    'steps.ts': example('steps.ts'),
    'DRESS.TS': example('dress.ts'),
  });
  expect(project.run('report', '.', '--target', 'msl').stderr).toContain('error[sample-budget]');
});

test('a shader module may `require` Mordant', () => {
  const source =
    "const { fullscreen, vec4 } = require('mordant'); exports.white = fullscreen('white', { fragment: () => vec4(1) });";
  expect(new Project({ 'a.cjs': source }).run('report', 'a.cjs')).toMatchObject({ status: 0, stderr: '' });
});

test('a profile comes from the config or from --profile', () => {
  const project = configured(`{ inputs: ['shaders'], targets: ['msl'], profiles: { msl: 'metal-a11' } }`);
  const limitWith = (...args) =>
    JSON.parse(project.run('report', '--json', ...args).stdout).shaders[0].variants[0].platforms[0].limits.textures
      .limit;
  expect([limitWith(), limitWith('--profile', 'metal-a13')]).toEqual([96, 128]);
});

test('an unknown key is an error at its line that suggests the right one', () => {
  const { status, stdout, stderr } = configured(`{\n  budgets: {\n    low: { sampels: 4 },\n  },\n}`).run(
    'report',
    'shaders',
  );
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatchInlineSnapshot(`
    "
    error[bad-config]: The config has no key \`budgets.low.sampels\`.
      at mordant.config.ts:5:12
        4 |   budgets: {
      > 5 |     low: { sampels: 4 },
          |            ^
        6 |   },
      fix: Did you mean \`samples\`?
    "
  `);
});

test.each([
  ["{ input: ['shaders'] }", '`inputs`'],
  ["{ profiles: { msl: 'metal-a9' } }", '`metal-a8`'],
  ["{ profiles: { metal: 'metal-a8' } }", 'msl'],
  ["{ lints: { 'zero-divisors': 'off' } }", '`zero-divisor`'],
  ['{ budgets: { low: { samples: -1 } } }', 'wrong at `budgets.low.samples`'],
  ['{ budgets: [{ samples: 1 }] }', 'received a list'],
  ['{ slots: { msl: { pinned: { textures: { a: 1, b: 1 } } } } }', 'pinned to one place'],
  ["{ tolerance: { arithmetic: '5 percent' } }", '"5%"'],
  ['Promise.resolve({ budgets: { low: { samples: 1 } } })', 'received a Promise'],
  ["{ budgets: new Map([['low', { samples: 1 }]]) }", 'received a Map'],
  ['{ targets: [] }', 'wrong at `targets`'],
  ['undefined', 'no default export'],
  ['missing', 'missing is not defined'],
])('%s is refused', (config, hint) => {
  expect(configured(config).run('report', 'shaders')).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(hint),
  });
});

test('lints are warnings in `report` and `build --lint`, and as errors they stop any build', () => {
  const shader = `import { fullscreen, sqrt, vec4 } from 'mordant';
export default fullscreen('root', { fragment: ({ uv }) => vec4(sqrt(uv.x.sub(2))) });`;
  const build = ['build', 'root.ts', '--out', 'out'];
  const lenient = configured('{}', { 'root.ts': shader });
  const warning = { status: 0, stderr: expect.stringMatching(/warning\[negative-base\].*\n {2}at root\.ts:2:64/) };
  expect([lenient.run('report', 'root.ts'), lenient.run(...build, '--lint')]).toMatchObject([warning, warning]);

  const strict = configured(`{ lints: { 'negative-base': 'error' } }`, { 'root.ts': shader });
  expect(strict.run(...build)).toMatchObject({ status: 1, stderr: expect.stringContaining('error[negative-base]') });
  strict.write({ 'root.ts': `${shader} // mordant-ignore negative-base\r\n` });
  expect(strict.run(...build)).toMatchObject({ status: 0, stderr: '' });
});
