import { describe, expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

const examples = () =>
  new Project({ 'shaders/dress.ts': example('dress.ts'), 'shaders/post/steps.ts': example('steps.ts') });
const BROKEN = example('steps.ts').replace('vec4(uv, total.value, 1)', 'vec4(uv)');

describe('build', () => {
  test('writes a bundle for each target and prints the budgets with the witness', () => {
    const project = examples();
    const { status, stdout, stderr } = project.run('build', 'shaders', '--out', 'out');
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout).toMatchInlineSnapshot(`
      "| Shader | Variant | Textures | Samples | Bytes | All textures | Samplers | Buffers |
      | ------ | ------- | -------: | ------: | ----: | -----------: | -------: | ------: |
      | dress  | default |    2 / 8 |       2 |   128 |       2 / 16 |   1 / 16 |  2 / 12 |
      | steps  | default |        0 |       0 |    16 |       0 / 16 |   0 / 16 |  1 / 12 |

      dress
        1 variant, where one for each permutation of the switches would be 2
        proved: shine adds no samples
          it reuses the sample of masks, owned by tint (shaders/dress.ts:10:27)
        on the CPU: about 49 operations of pbr, from roughness, metallic, into 44 bytes
        per-pixel branch in tint (shaders/dress.ts:12:7)

      Wrote msl, glsl-es, wgsl, spirv to out
      "
    `);
    const expected = Object.entries({ msl: 'metal', 'glsl-es': 'glsl', wgsl: 'wgsl', spirv: 'spv' }).flatMap(
      ([target, extension]) => [
        ...['dress', 'steps'].flatMap((shader) =>
          ['vertex', 'fragment'].map((stage) => `${target}/${shader}.default.${stage}.${extension}`),
        ),
        ...(target === 'wgsl'
          ? []
          : [`${target}/dress.params`, `${target}/steps.params`, `${target}/mordant_bundle.h`]),
        `${target}/index.ts`,
        `${target}/manifest.json`,
      ],
    );
    expect(Object.keys(project.snapshot('out')).toSorted()).toEqual(expected.toSorted());
  });

  test('gives the same bytes from any folder and in any order', () => {
    const [first, second] = [
      examples(),
      new Project({ 'a.ts': example('steps.ts'), 'deep/down/b.mts': example('dress.ts') }),
    ];
    first.run('build', 'shaders', '--out', 'out');
    second.run(
      'build',
      'a.ts',
      'deep/down/b.mts',
      '--out',
      'elsewhere',
      ...['wgsl', 'spirv', 'msl', 'glsl-es'].flatMap((target) => ['--target', target]),
    );
    expect(second.snapshot('elsewhere')).toEqual(first.snapshot('out'));
  });

  test('leaves the last bundle untouched when it fails', () => {
    const project = examples();
    project.run('build', 'shaders', '--out', 'out');
    const before = project.snapshot('out');
    project.write({
      'shaders/post/steps.ts': BROKEN,
      'shaders/dress.ts': example('dress.ts').replace('0.001', '0.002'),
    });
    expect(project.run('build', 'shaders', '--out', 'out').status).toBe(1);
    expect(project.snapshot('out')).toEqual(before);
  });

  test('removes only what an earlier build wrote in that folder', () => {
    const project = examples();
    project.run('build', 'shaders', '--out', 'out', '--target', 'msl');
    const manifest = JSON.parse(project.read('out/msl/manifest.json'));
    const edited = JSON.stringify({ ...manifest, files: [...manifest.files, '../keep.txt', '..'] });
    project.write({ 'out/msl/mine.metal': 'mine', 'out/keep.txt': 'keep', 'out/msl/manifest.json': edited });
    expect(project.run('build', 'shaders/post', '--out', 'out', '--target', 'msl').status).toBe(0);
    expect(Object.keys(project.snapshot('out')).toSorted()).toEqual([
      'keep.txt',
      'msl/index.ts',
      'msl/manifest.json',
      'msl/mine.metal',
      'msl/mordant_bundle.h',
      'msl/steps.default.fragment.metal',
      'msl/steps.default.vertex.metal',
      'msl/steps.params',
    ]);
  });

  test.each(['index.ts', 'manifest.json'])("refuses to overwrite someone else's %s", (name) => {
    const project = examples();
    project.write({ [`out/wgsl/${name}`]: '{ "name": "my app" }' });
    expect(project.run('build', 'shaders', '--out', 'out')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would be overwritten'),
    });
    expect(project.snapshot('out')).toEqual({ [`wgsl/${name}`]: '{ "name": "my app" }' });
  });
});

describe('report --json', () => {
  test('is all that standard output holds, whatever the module prints', () => {
    const project = new Project({ 'dress.ts': `console.log('debugging');\n${example('dress.ts')}` });
    const { status, stdout, stderr } = project.run('report', 'dress.ts', '--json');
    expect({ status, stderr }).toEqual({ status: 0, stderr: 'debugging\n' });
    const witnesses = [{ texture: 'masks', owner: 'tint', position: { file: 'dress.ts', line: 11, column: 27 } }];
    expect(JSON.parse(stdout)).toMatchObject({
      formatVersion: 1,
      ok: true,
      shaders: [
        {
          name: 'dress',
          variants: [
            {
              name: 'default',
              materialTextures: 2,
              samples: { min: 2, max: 2 },
              proofs: [{ effect: 'shine', holds: true, witnesses }],
            },
          ],
        },
      ],
    });
    expect(Object.keys(project.snapshot('.'))).toEqual(['dress.ts']);
  });

  test('is printed when a proof fails, and when a module does not load', () => {
    const project = new Project({
      'dress.ts': example('dress.ts').replace('masks.sample(uv).a', 'masks.sample(uv.yx).a'),
      'broken.ts': 'const = 1;',
    });
    const failed = project.run('report', 'dress.ts', '--json');
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout)).toMatchObject({
      ok: false,
      shaders: [{ variants: [{ samples: { min: 2, max: 3 }, proofs: [{ holds: false }] }] }],
    });
    expect(JSON.parse(project.run('report', 'broken.ts', '--json').stdout)).toMatchObject({
      ok: false,
      diagnostics: [{ code: 'syntax', position: { file: 'broken.ts', line: 1 } }],
    });
  });
});

test.each([
  [[], 'Usage: mordant'],
  [['build', 'shaders'], 'with --out or as `out`'],
  [['build', 'shaders', '--out', 'out', '--target', 'dxil'], 'The targets are msl, glsl-es, wgsl, spirv, hlsl.'],
  [['report', 'missing.ts'], 'There is no file or folder missing.ts.'],
  [['report', 'notes.txt'], 'is not a TypeScript or JavaScript module'],
  [['report', 'empty.ts'], 'No shader is exported'],
  [['build', 'shaders', '--out', 'notes.txt'], 'notes.txt'],
  [['biuld'], 'Did you mean build?'],
])('%j is a wrong call', (args, message) => {
  const project = examples();
  project.write({ 'notes.txt': '', 'empty.ts': 'export const answer = 42;' });
  expect(project.run(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('--dump shows the IR as recorded and as shipped', () => {
  expect(examples().run('report', 'shaders/post', '--dump').stderr).toMatch(
    /fragment, as recorded\nfragment \{[^]*fragment, as shipped\nfragment \{[^]*loop i < 4i/,
  );
});

describe('loading', () => {
  test('follows imports of every usual kind, in a CommonJS package', () => {
    const project = new Project({
      'package.json': '{ "type": "commonjs" }',
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@art/*": ["./art/*"] } } }',
      'art/level.ts': 'export enum Level { Half = 2 }',
      'shaders/name.txt': 'loaded',
      'shaders/color.json': '[0.25, 0.5]',
      'shaders/helper/index.ts': 'export const isOn = (value?: number): boolean => !!value && value !== 7;',
      'shaders/legacy.cjs': "module.exports = require('node:path').basename('a/b').length ? 1 : 0;",
      'shaders/main.test.ts': "throw new Error('Tests are not shaders.');",
      'node_modules/installed/package.json': '{ "main": "main.js" }',
      'node_modules/installed/main.js': "exports.depth = __dirname.endsWith('installed') ? 3 : 0;",
      'shaders/main.ts': `
        import { readFileSync } from 'node:fs';
        import { Level } from '@art/level';
        import { depth } from 'installed';
        import { fullscreen, vec4 } from 'mordant';
        import color from './color.json';
        import { isOn } from './helper';
        import one from './legacy.cjs';
        const name = await Promise.resolve(readFileSync(new URL('name.txt', import.meta.url), 'utf8'));
        export const all = [fullscreen(name, { fragment: () => vec4(...color, Level.Half, isOn(one) ? depth : 0) })];`,
    });
    expect(project.run('build', 'shaders', '--out', 'out', '--target', 'glsl-es').stderr).toBe('');
    expect(project.read('out/glsl-es/loaded.default.fragment.glsl')).toContain('vec4(0.25, 0.5, 2.0, 3.0)');
  });

  test('a byte-order mark, CRLF and comments in other scripts change nothing', () => {
    const saved = `\uFEFF${example('dress.ts').replace('const masks', '/* 染料 🎨 */ const masks').replaceAll('\n', '\r\n')}`;
    const [clean, messy] = [example('dress.ts'), saved].map((source) => {
      const project = new Project({ 'dress.ts': source });
      return [project.run('build', 'dress.ts', '--out', 'out'), project.snapshot('out')];
    });
    expect(messy).toEqual(clean);
  });
});
