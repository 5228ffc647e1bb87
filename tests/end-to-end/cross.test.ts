import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { crossToTypeScript } from 'mordant/compiler';
import { importShaders } from 'mordant/import';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';

const WATER = { 'water.vert': example('foreign/water.vert'), 'water.frag': example('foreign/water.frag') };

const WGSL = `@vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }
@fragment fn shade() -> @location(0) vec4f { return vec4f(1); }\n`;

test.each(['msl', 'ts'])('a frame capture becomes readable %s on standard output', async (target) => {
  const { status, stdout, stderr } = new Project().run(
    'cross',
    join(ROOT, 'examples/foreign/capture.frag'),
    '--to',
    target,
  );
  expect([status, stderr]).toEqual([0, '']);
  await expect(stdout).toMatchFileSnapshot(`goldens/capture.${target}.txt`);
});

test("the manual's listing is part of what the capture becomes", async () => {
  const [, listing] = /```text\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/foreign-shaders.md'), 'utf8'));
  const printed = await crossToTypeScript(...importShaders(join(ROOT, 'examples/foreign/capture.frag')));
  expect(printed.replace(/^ {4}/gm, '')).toContain(listing);
});

test('files with a byte-order mark, CRLF and comments in other scripts give the same code', () => {
  const awkward = (text) => `\uFEFF// 水面 — вода\n${text}/* مياه */`.replaceAll('\n', '\r\n');
  const files = { ...WATER, 'both.wgsl': WGSL };
  const [clean, saved] = [(text) => text, awkward].map((save) => {
    const project = new Project(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])));
    return ['water.frag', 'both.wgsl'].map((file) => project.run('cross', file, '--to', 'ts'));
  });
  expect(saved).toEqual(clean);
  expect(clean.map(({ status }) => status)).toEqual([0, 0]);
});

test('SPIR-V goes to a file and comes back, in either byte order', () => {
  const project = new Project(WATER);
  expect(project.run('cross', 'water.frag', '--to', 'spirv', '--out', 'out/water.spv')).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  project.write({ 'swapped/water.spv': readFileSync(join(project.folder, 'out/water.spv')).swap32() });
  const [direct, ...back] = ['water.frag', 'out/water.spv', 'swapped/water.spv'].map(
    (file) => project.run('cross', file, '--to', 'glsl-es').stdout,
  );
  expect(direct).toContain('uniform highp sampler2D floorMap;');
  expect(back[1]).toBe(back[0]);
  expect(back[0].slice(0, direct.indexOf('void main'))).toBe(direct.slice(0, direct.indexOf('void main')));
});

test('a fault is shown at its line with status 1, and the last output stays', () => {
  const project = new Project({
    'a.frag': '#include "lib/tint.glsl"\nvoid main() { gl_FragColor = tint(); }\n',
    'lib/tint.glsl': 'vec4 tint() {\n  return vec4(LEVEL);\n}\n',
    'a.wgsl': 'fn a() {\n  let x = ;\n}\n',
    'cut.spv': Buffer.from([3, 2, 35, 7, 0, 0]),
  });
  const run = (...args) => project.run('cross', ...args, '--to', 'msl', '--out', 'out.metal');
  run('a.frag', '-D', 'LEVEL=0.5');
  expect(run('a.frag').stderr).toMatchInlineSnapshot(`
    "
    error[glsl]: \`LEVEL\`: undeclared identifier.
      at lib/tint.glsl:2:15
        1 | vec4 tint() {
      > 2 |   return vec4(LEVEL);
          |               ^
        3 | }
      fix: Correct the GLSL here.
    "
  `);
  expect(run('a.wgsl')).toMatchObject({ status: 1, stderr: expect.stringContaining('at a.wgsl:2:11') });
  expect(run('cut.spv')).toMatchObject({ status: 1, stderr: expect.stringContaining('it is cut short') });
  expect(project.read('out.metal')).toContain('float4(0.5f)');
  expect(run('a.frag', '-D', 'LEVEL=0.25').status).toBe(0);
  expect(project.read('out.metal')).toContain('float4(0.25f)');
});

test.each([
  [['cross', 'water.frag'], "'--to <target>' not specified"],
  [['cross', 'water.frag', '--to', 'dxil'], 'Allowed choices'],
  [['cross', 'none.frag', '--to', 'msl'], 'There is no file none.frag'],
  [['cross', 'notes.txt', '--to', 'msl'], 'is not a .vert'],
  [['cross', 'water.frag', '--to', 'msl', '--out', './water.frag'], 'it is an input'],
  [['cross', 'water.frag', '--to', 'msl', '--out', 'water.vert'], 'it is an input'],
  [['cross', 'both.wgsl', '--to', 'msl'], '--entry: place, shade'],
  [['build', 'water.frag', '--out', 'out'], 'mordant cross'],
])('%j is a wrong call', (args, message) => {
  const project = new Project({ ...WATER, 'both.wgsl': WGSL, 'notes.txt': '' });
  expect(project.run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(project.read('water.vert') + project.read('water.frag')).toBe(WATER['water.vert'] + WATER['water.frag']);
});

test('a report counts foreign shaders beside modules, and holds them to the budgets', () => {
  const project = new Project({ ...WATER, 'both.wgsl': WGSL, 'steps.ts': example('steps.ts') });
  const files = ['water.frag', 'both.wgsl', 'steps.ts'];
  const { status, stdout } = project.run('report', ...files, '--json', '--html', 'page.html');
  expect([
    status,
    JSON.parse(stdout).shaders.map(({ name, foreign, variants }) => [name, foreign, variants[0].samples.max]),
  ]).toEqual([
    0,
    [
      ['both.wgsl:place', 'vertex', 0],
      ['both.wgsl:shade', 'fragment', 0],
      ['steps', undefined, 0],
      ['water.frag', 'fragment', 1],
    ],
  ]);
  expect(project.read('page.html')).toContain('water.frag.default.fragment.metal');
  expect(project.read('page.html')).not.toContain('water.frag.default.vertex.metal');
  project.write({ 'mordant.config.ts': 'export default { budgets: { default: { samples: 0 } } };' });
  expect(project.run('report', 'water.frag')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`water.frag`'),
  });
});

test('the modules that it prints pass tsc and build', async () => {
  const files = globSync(['tests/conformance/cases/!(undefined-constants).frag', 'examples/foreign/*.{vert,frag}'], {
    cwd: ROOT,
    absolute: true,
  });
  const project = new Project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({
      compilerOptions: {
        strict: true,
        module: 'NodeNext',
        noEmit: true,
        noUnusedLocals: true,
        types: [],
        skipLibCheck: true,
      },
    }),
  });
  for (const [index, file] of files.entries()) {
    const [shader] = importShaders(file);
    project.write({ [`shaders/${index}.ts`]: await crossToTypeScript({ ...shader, name: `shader${index}` }) });
  }
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/mordant'));
  expect(project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'))).toMatchObject({
    status: 0,
    stdout: '',
  });
  expect(project.run('build', 'shaders', '--out', 'out', '--target', 'spirv', '--no-cache')).toMatchObject({
    status: 0,
    stderr: '',
  });
});
