import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate, vec3 } from 'mordant';
import { expect, test } from 'vitest';
import { dye } from '../../examples/import/tunic.js';
import { DYE_TABLE } from '../support/dye-table.js';
import { example, MAIN, Project, ROOT } from '../support/project.js';

const FILES = ['tunic.ts', 'dye.hlsl', 'color.hlsl'];

/** The example, in a folder that is not the one from which commands run. */
const tunic = (change = (text) => text) =>
  new Project({
    'package.json': '{ "type": "module" }',
    ...Object.fromEntries(FILES.map((name) => [`shaders/${name}`, change(example(`import/${name}`), name)])),
  });

const BUILD = ['build', 'shaders', '--out', 'out', '--target', 'glsl-es', '--cache-dir', 'cache'];
const FRAGMENT = 'out/glsl-es/tunic.default.fragment.glsl';

test.each(DYE_TABLE)('the dye in HLSL turns $color into $result', ({ color, hsv, mask, gradient, result }) => {
  expect(evaluate(() => dye({ color: vec3(...color), target: vec3(...hsv), mask, gradient }))).toEqual(
    result.map((channel) => expect.closeTo(channel, 4.7)),
  );
});

test('a byte-order mark, CRLF and comments in other scripts change nothing', () => {
  const awkward = (text, name) => {
    const commented = name.endsWith('.hlsl') ? text.replace(/;$/gm, '; // 染料 краска صبغة 🎨') : text;
    return `\uFEFF${commented.replaceAll('\n', '\r\n')}`;
  };
  const [clean, other] = [tunic(), tunic(awkward)].map((project) => {
    expect(project.run(...BUILD)).toMatchObject({ status: 0, stderr: '' });
    return project.snapshot('out');
  });
  expect(other).toEqual(clean);
});

test('a parasitic effect in HLSL is proved, or fails at the line of its sample', () => {
  const [{ proofs, samples }] = JSON.parse(tunic().run('report', 'shaders', '--json').stdout).shaders[0].variants;
  expect([proofs, samples]).toMatchObject([[{ effect: 'sheen', holds: true }], { max: 2 }]);

  const moved = tunic((text) => text.replace('{ trim } = readRegions({ regions, uv', '$&: uv.yx'));
  const { status, stderr } = moved.run('report', 'shaders');
  expect(status).toBe(1);
  expect(stderr).toMatch(/at shaders\/tunic\.ts:12:19\n[^]*> 12 \| +half4 texel = tex2D/);
});

test.each([
  ['an included file', ['MIN3(rgb);', 'MIN3(rbg);'], 'shaders/color.hlsl:10:33'],
  ['a template', ['texel.g;', 'texel.q;'], 'shaders/tunic.ts:14:18'],
  ['the first line of a template', ['hlsl`', 'hlsl`#oops'], 'shaders/tunic.ts:10:27'],
  ['a formula', [', 4) *', ', four) *'], 'shaders/tunic.ts:33:97'],
  ['what the compiler checks', ['value - MIN3(rgb)', 'value + log(-1)'], 'shaders/color.hlsl:10:28'],
])('a fault in %s is shown in its place', (_, edit, place) => {
  const { status, stderr } = tunic((text) => text.replace(...edit)).run(...BUILD);
  expect([status, stderr.match(/(?<=^ {2}at ).*/gm)]).toEqual([1, [place]]);
});

test('a watcher with a cache follows an included file', async () => {
  const project = tunic();
  const watcher = project.start(MAIN, ...BUILD, '--watch');
  await watcher.next(/Watching for changes/);
  expect(project.read(FRAGMENT)).not.toContain('0.4375');
  project.write({ 'shaders/color.hlsl': example('import/color.hlsl').replace('chroma <= 0', 'chroma <= 0.4375') });
  await watcher.next(/Watching for changes/);
  expect(project.read(FRAGMENT)).toContain('0.4375');
});

const LIBRARY = {
  "it's/lib.hlsl": `#include "light.hlsl"
float3 Shade(Light light, float3 normal, float gain = GAIN) { return light.color * dot(normal, light.directions[0]) * gain; }
float Twice(float a) { return a * 2; } half Twice(half a) { return a * 2; } float2 Twice(float2 a) { return a * 2; }
void Fetch(Texture2D map, SamplerState state, float2 uv, out Light light) { light = (Light)map.Sample(state, uv).r; }
float delete(float function) { return function; } float vec3() { return 3; } float library() { return 1; }
float Exact(double a) { return a; }`,
  'include/light.hlsl': 'struct Light { float3 color; float3 directions[2]; };',
};

const DECLARE = ['declare', "it's/lib.hlsl", '-I', 'include', '-D', 'GAIN=2'];

test('`declare` writes a module that builds, and in which `tsc` refuses each wrong call', () => {
  const project = new Project({ 'package.json': '{ "type": "module" }', ...LIBRARY });
  const { status, stderr } = project.run(...DECLARE, '--out', 'src/lib.ts');
  expect([status, stderr]).toEqual([0, expect.stringMatching(/`Exact` is left out.*`double`.*\n.*lib\.hlsl:6:13/)]);
  expect(project.read('src/lib.ts')).toMatchInlineSnapshot(`
    "// Written by \`mordant declare\`. Run that again instead of editing this file.

    import { arrayOf, f32, struct, texture2d, vec2, vec3 } from 'mordant';
    import { hlsl } from 'mordant/import';

    const library = hlsl.file("../it's/lib.hlsl", {"defines":{"GAIN":"2"},"includePaths":["../include"]});

    export const Light = struct('Light', { color: vec3, directions: arrayOf(vec3, 2) });

    export const Shade = library.fn('Shade', { params: { light: Light, normal: vec3 }, optional: { gain: f32 }, returns: vec3 });
    export const Twice_f32 = library.fn('Twice', { params: { a: f32 }, returns: f32 });
    export const Twice_vec2 = library.fn('Twice', { params: { a: vec2 }, returns: vec2 });
    export const Fetch = library.fn('Fetch', { params: { map: texture2d, uv: vec2 }, outputs: { light: Light } });
    export const delete_ = library.fn('delete', { params: { function: f32 }, returns: f32 });
    export const vec3_ = library.fn('vec3', { returns: f32 });
    export const library_ = library.fn('library', { returns: f32 });
    "
  `);

  const right = [
    'const { light } = lib.Fetch({ map: texture2d("map"), uv });',
    'const color: Vec3 = lib.Shade({ light, normal: lib.Twice_f32({ a: uv.x }) });',
    'lib.Shade({ light, normal: 1, gain: uv.x });',
    'uniformIf(lib.delete_({ function: params.amount }).gt(lib.vec3_()), () => {});',
    'uniformIf(math(f32)`${params.amount} * ${2}`.gt(0), () => {});',
  ];
  const wrong = [
    'lib.Twice_f32({ a: uv });',
    'lib.Twice_vec2({});',
    'lib.Shade({ light, normal: 1, gain: uv });',
    'lib.Fetch({ map: textureCube("sky"), uv });',
    'uniformIf(lib.Twice_f32({ a: uv.x }).gt(0), () => {});',
    'uniformIf(lib.Fetch({ map: texture2d("map"), uv: 0 }).light.color.x.gt(0), () => {});',
    'uniformIf(math(f32)`${params.amount} * ${uv.x}`.gt(0), () => {});',
    'uniformIf(math(f32)`tex2D(${texture2d("map")}, 0).r`.gt(0), () => {});',
    'const flat: Vec3 = math(f32)`1`;',
    'math(f32)`${"1"}`;',
  ];
  const moduleOf = (lines) =>
    [
      "import { f32, fullscreen, param, texture2d, textureCube, uniformIf, vec4, type Vec3 } from 'mordant';",
      "import { math } from 'mordant/import'; import * as lib from './lib.js';",
      "export default fullscreen('test', { params: { amount: param.float(1) }, fragment({ params, uv }) {",
      ...lines,
      'return vec4(color, 1); } });',
    ].join('\n');
  project.write({ 'src/right.ts': moduleOf(right), 'src/wrong.ts': moduleOf([...right, ...wrong]) });
  expect(project.run('build', 'src/right.ts', '--out', 'out', '--no-cache')).toMatchObject({ status: 0, stderr: '' });

  project.link();
  const options = ['--strict', '--noEmit', '--module', 'NodeNext', '--target', 'ES2023', 'src/wrong.ts'];
  const { stdout } = project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...options);
  const refused = [...stdout.matchAll(/^(\S.*)\((\d+),\d+\): error/gm)].map(([text, file, line]) =>
    file === 'src/wrong.ts' ? project.read(file).split('\n')[line - 1] : text,
  );
  expect(refused).toEqual(wrong);
});

test('`declare` replaces only what it wrote, and tells a faulty file from a wrong call', () => {
  const project = new Project({ ...LIBRARY, 'mine.ts': 'mine', 'bad.hlsl': 'float f() { return ; }' });
  const statusOf = (...args) => project.run(...args).status;
  expect(['lib.ts', 'lib.ts', 'mine.ts', "it's/lib.hlsl"].map((out) => statusOf(...DECLARE, '--out', out))).toEqual([
    0, 0, 2, 2,
  ]);
  expect([project.read('mine.ts'), project.run(...DECLARE).stdout]).toEqual(['mine', project.read('lib.ts')]);
  const calls = [
    ['bad.hlsl', '--out', 'bad.ts'],
    ["it's/lib.hlsl"],
    ['absent.hlsl'],
    ['mine.ts'],
    ['bad.hlsl', '-D', '1'],
  ];
  expect(calls.map((args) => statusOf('declare', ...args))).toEqual([1, 1, 2, 2, 2]);
  expect(existsSync(join(project.folder, 'bad.ts'))).toBe(false);
});
