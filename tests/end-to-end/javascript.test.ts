/** JavaScript that cannot mean what it says, wherever it is loaded from. The forms of a change are in `instrument.test.ts`. */

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

/** `top` is line 2, and `body` is line 7. */
const shader = (body, top = '') =>
  `import { array, f32, fn, fullscreen, loop, param, texture2d, uniformIf, variable, vec4, when, type F32 } from 'mordant';
${top}
const [dry, wet] = [texture2d('dry'), texture2d('wet')];
export default fullscreen('test', {
  params: { on: param.toggle(true), mode: param.int(0), list: param.list(param.float(0), { max: 2 }) },
  fragment({ params, uv }) { const color = variable(vec4(0)), right = uv.x.gt(0.5);
${body}
    return color.get();
  },
});`;

const build = (files) => new Project(files).run('report', 'shader.ts', '--target', 'glsl-es');

function faultIn(files) {
  const { status, stderr } = build(files);
  expect(status, stderr).toBe(1);
  return /^error\[(.*?)\].*\n {2}at (.*)/m.exec(stderr)?.slice(1).join(' ');
}

test.each([
  ['let map = dry; uniformIf(params.on, () => { map = wet; });', '', 'javascript-assignment shader.ts:7:45'],
  ['when(right, () => { r = f32(1); });', 'let r;', 'javascript-assignment shader.ts:7:21'],
  ['let hit = false; when(right, () => { hit ||= true; });', '', 'javascript-assignment shader.ts:7:46'],
  ['let r; when(right, () => { (r as F32) = f32(1); });', '', 'javascript-assignment shader.ts:7:28'],
  [
    'const o = { sum: f32(0) }; loop(4, () => { o.sum = o.sum.add(0.25); });',
    '',
    'javascript-assignment shader.ts:7:46',
  ],
  ['const taps = []; when(right, () => { taps!.push(1); });', '', 'javascript-assignment shader.ts:7:44'],
  ["let n = 0; fn('f', { params: {}, body: () => void n++ })();", '', 'javascript-assignment shader.ts:7:51'],
  ['let n; when(right, () => { try { n = 1; } catch {} });', '', 'javascript-assignment shader.ts:7:34'],
  [
    'class A { accessor n = 0; } const a = new A(); when(right, () => { a.n = 1; });',
    '',
    'javascript-assignment shader.ts:7:70',
  ],
  ['Array(params.mode).fill(0);', '', 'javascript-operator shader.ts:7:2'],
  ['Number.isInteger(uv.x);', '', 'javascript-operator shader.ts:7:8'],
  ['switch (true) { case right: color.set(1); }', '', 'javascript-test shader.ts:7:22'],
  ['const o = [{ right }]; o[0].right ||= right;', '', 'javascript-test shader.ts:7:24'],
  ['[right].filter(Boolean);', '', 'javascript-test shader.ts:7:9'],
  ['[0, 1].includes(params.mode);', '', 'javascript-operator shader.ts:7:8'],
  ['new Map([[0, dry]]).get(params.mode);', '', 'javascript-operator shader.ts:7:21'],
  ['for (let i = 0; i < params.list.length; i++) color.set(1);', '', 'not-an-array shader.ts:7:33'],
  ['for (const item of params.list) color.set(item);', '', 'not-an-array shader.ts:7:20'],
  ['for (let i = 0; i < uv.length; i++) color.set(1);', '', 'not-an-array shader.ts:7:24'],
  ['if (uv[0] > 0.5) color.set(1);', '', 'not-an-array shader.ts:7:5'],
  ['color.set((globalThis.n = (globalThis.n ?? 0) + 1));', '', 'impure-callback shader.ts:7:23'],
  ['color.set((process.env.N += 1).length);', '', 'impure-callback shader.ts:7:24'],
  ['color.set(calls++);', 'let calls = 0;', 'impure-callback shader.ts:7:11'],
  ['log.push(1); color.set(state.calls++);', 'const log = [], state = { calls: 0 };', 'impure-callback shader.ts:7:30'],
  ['color.set(ids.next().value);', 'const ids = [1, 2, 3, 4].values();', 'impure-callback shader.ts:7:15'],
  ['if (Math.random() < 0.5) color.set(1);', '', 'impure-callback shader.ts:7:10'],
  ['color.set(new Date().getFullYear());', '', 'impure-callback shader.ts:7:11'],
])('`%s`', (body, top, fault) => {
  expect(faultIn({ 'shader.ts': shader(body, top) })).toBe(fault);
});

test('the message names the state and the branch', () => {
  const { stderr } = build({ 'shader.ts': shader("let mode = 'off'; when(right, () => { mode = 'on'; });") });
  expect(stderr).toMatchInlineSnapshot(`
    "
    error[javascript-assignment]: This changes \`mode\`, which JavaScript made outside the \`when\`. It would change once, at build time, whatever the \`when\` does on the GPU.
      at shader.ts:7:39
        6 |   fragment({ params, uv }) { const color = variable(vec4(0)), right = uv.x.gt(0.5);
      > 7 | let mode = 'off'; when(right, () => { mode = 'on'; });
          |                                       ^
        8 |     return color.get();
      note: The \`when\` is here. (shader.ts:7:19)
      > 7 | let mode = 'off'; when(right, () => { mode = 'on'; });
          |                   ^
      fix: Keep a value that the GPU changes in a \`variable\`, and assign to its \`value\`. Anything else must be made inside the \`when\`, or changed before it.
    "
  `);
});

test('a callback may keep a cache or a log, and is seen to run only as often as it is recorded', () => {
  const top = `const tables = new Map(), byUv = new WeakMap(); let calls = 0, made; process.on('exit', () => console.log(calls));`;
  const body = `calls++; made ??= texture2d('lazy'); if (!tables.has(2)) tables.set(2, [0.25, 0.5]); byUv.set(uv, 1);
    const weights = array([1, 2]), sugar = { set red(value) { color.at(0).set(value); } };
    when(right, () => { const taps = []; for (let i = 0; i < weights.length; i++) taps.push(tables.get(2)[i]); sugar.red = taps[1]; });
    color.at(1).set(made.sample(uv).g);`;
  const project = new Project({ 'shader.ts': shader(body, top), 'plain.ts': shader('console.log("run");') });
  const runs = (file) => project.run('build', file, '--out', `out-${file}`, '--no-cache');
  const { status, stderr } = runs('shader.ts');
  expect([status, stderr]).toEqual([0, `${runs('plain.ts').stderr.match(/run/g).length}\n`]);
  expect(project.read('out-shader.ts/glsl-es/test.default.fragment.glsl')).toMatch(/color(\.x|\[0\]) = 0\.5/);
});

test('modules that a loader could trip over still build', () => {
  const top = `import old from './old.cjs'; const data = await import('./data.json', { with: { type: 'json' } });`;
  const body = `const registry = { add: () => () => {} }; @registry.add('a') class A {}
    color.set(old + data.default + [0, uv.x].indexOf(0));`;
  const files = { 'old.cjs': 'module.exports = 1; return;', 'data.json': '2', 'shader.ts': shader(body, top) };
  const { status, stderr } = build(files);
  expect(status, stderr).toBe(0);
});

const CUT = '(x) => (x.gt(0.5) ? 1 : 0);';
const IMPORT = "import { cut } from 'cut';";
const ES_MODULE = { 'node_modules/cut/package.json': '{ "type": "module", "exports": "./index.js" }' };

test.each([
  ['a .jsx file', "import { cut } from './cut.jsx';", { 'cut.jsx': `export const cut = ${CUT}` }, 'cut.jsx:1:28'],
  [
    'an ES module that an installed package imports',
    IMPORT,
    {
      ...ES_MODULE,
      'node_modules/cut/index.js': "export * from './cut.js';",
      'node_modules/cut/cut.js': `export const cut = ${CUT}`,
    },
    'node_modules/cut/cut.js:1:28',
  ],
  [
    'a CommonJS module that an installed package imports',
    IMPORT,
    {
      ...ES_MODULE,
      'node_modules/cut/index.js': "export { cut } from 'old';",
      'node_modules/old/index.js': "exports.cut = require('./' + 'cut.js');",
      'node_modules/old/cut.js': `module.exports = ${CUT}`,
    },
    'node_modules/old/cut.js:1:26',
  ],
  [
    'a module that is imported under a computed name',
    "const { cut } = await import(new URL('cut.mjs', import.meta.url).href);",
    { 'cut.mjs': `export const cut = ${CUT}` },
    'cut.mjs:1:28',
  ],
  [
    'a module that `createRequire` loads',
    "import { createRequire } from 'node:module'; const cut = createRequire(import.meta.url)('./cut.cjs');",
    { 'cut.cjs': `module.exports = ${CUT}` },
    'cut.cjs:1:26',
  ],
])('a test in %s', (_, top, files, position) => {
  expect(faultIn({ ...files, 'shader.ts': shader('color.set(cut(uv.x));', top) })).toBe(`javascript-test ${position}`);
});

const EFFECTS = {
  ...ES_MODULE,
  'node_modules/cut/package.json':
    '{ "type": "module", "exports": "./index.js", "peerDependencies": { "mordant": "*" } }',
  'node_modules/cut/index.js': `import { when } from 'mordant';
let level = 0;
export const cut = (x) => (when(x.gt(0.5), () => { level = 1; }), level);`,
};

test("a package of effects is held to the author's rules, and a note shows the call", () => {
  const { stderr } = build({ ...EFFECTS, 'shader.ts': shader('color.set(cut(uv.x));', IMPORT) });
  expect(stderr).toMatch(
    /javascript-assignment.*\n {2}at node_modules.cut.index.js:3:52[^]*calls it here. \(shader.ts:7:11\)/,
  );
});

test("a library's scratch values are its own affair, until a shader depends on them", () => {
  const withLibrary = (body) => ({
    ...ES_MODULE,
    'node_modules/cut/index.js': `const scratch = [0]; let seed = 1;
export const cut = { twice: (n) => (scratch[0] = n) * 2, random: () => (seed = (seed * 7) % 11) };`,
    'shader.ts': shader(body, IMPORT),
  });
  expect(build(withLibrary('when(right, () => color.set(cut.twice(2)));')).status).toBe(0);
  expect(faultIn(withLibrary('color.set(cut.random());'))).toBe('impure-callback node_modules/cut/index.js:2:73');
});

test('state that one recording leaves for the next cannot make a false proof', () => {
  const source = `import { effect, material, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';
const detail = texture2d('detail'), wanted = new Set();
const guest = effect('guest', { parasitic: true, apply: () => void wanted.add(detail) });
const host = effect('host', {
  apply: ({ surface, uv }) => wanted.forEach((texture) => (surface.albedo = texture.sample(uv).rgb)),
});
export default material('coat', { base: pbr({}), effects: [guest, host] });`;
  expect(faultIn({ 'shader.ts': source })).toBe('impure-callback shader.ts:4:75');
  // The hooks do not see into Node's own classes, so this one is found by its baseline.
  const unseen = source
    .replace('new Set()', 'new URLSearchParams()')
    .replace('add(detail)', "set('a', '')")
    .replace('texture.sample', 'detail.sample');
  expect(faultIn({ 'shader.ts': unseen })).toBe('impure-callback shader.ts:8:16');
  const tiers = source
    .replace('parasitic: true, ', '')
    .replace('host] }', 'host], tiers: { a: {}, b: { without: [guest] } } }');
  expect(faultIn({ 'shader.ts': tiers })).toBe('impure-callback shader.ts:4:58');
});

test('`mordant/vite` gives vitest the same checks', () => {
  const project = new Project(
    {
      ...EFFECTS,
      'package.json': '{ "type": "module", "dependencies": { "cut": "*" } }',
      'vite.config.js':
        "import mordant from 'mordant/vite'; export default { plugins: [mordant({ unchecked: ['**/sent.js'] })] };",
      'sent.js': 'export const sent = () => [1].push(2);',
      'sum.ts': `import { f32, loop } from 'mordant';
export function sum() { const o = { sum: f32(0) }; loop(4, () => { o.sum = o.sum.add(0.25); }); return o.sum; }`,
      'a.test.ts': `import { cut } from 'cut';
import { evaluate, f32, variable } from 'mordant';
import { expect, test, vi } from 'vitest';
import { sent } from './sent.js';
import { sum } from './sum.js';
const { answer } = vi.hoisted(() => ({ answer: [42] }));
vi.mock('node:os', () => ({ answer }));
const faultOf = (run) => { try { evaluate(run); } catch ({ diagnostics: [{ code, position }] }) { return [code, position.line, position.column]; } };
test('faults', () => {
  expect(faultOf(sum)).toEqual(['javascript-assignment', 2, 70]);
  expect(faultOf(() => f32(variable(1).get() ? 1 : 0))).toEqual(['javascript-test', 11, 28]);
  expect(faultOf(() => f32(cut(variable(1).get())))).toEqual(['javascript-assignment', 3, 52]);
});
test('the rest works as before', async () => {
  let calls = 0;
  expect([evaluate(() => f32(++calls)), calls, (await import('node:os')).answer]).toEqual([1, 1, [42]]);
  expect(String(sent)).toBe('() => [1].push(2)');
});`,
    },
    'mordant-vitest-',
  );
  project.link('vitest', 'vite');
  const { status, stdout, stderr } = project.exec(
    process.execPath,
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
  );
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/2 passed/);
});
