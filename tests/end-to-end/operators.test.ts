/** Operators wherever shaders load. What each one means is in `instrument/operators.test.ts`. */

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

/** `top` is line 3, and `body` is line 6. */
const coat = (body, top = '') =>
  `import { and, checkValue, dot, effect, f32, fn, loop, material, param, pow, saturate, texture2d, uniformIf, variable, vec2, vec3, when } from 'mordant';
import { gradientNoise, pbr } from 'mordant/materials';
${top}
const rim = effect('rim', { params: { color: param.color('#fff'), near: param.float(0.1), far: param.float(9) },
  apply({ surface, params, view, uv }) { const { near, far } = params, z = uv.x, sum = variable(0);
${body}
  } });
export default material('coat', { base: pbr({}), effects: [rim] });`;

function fragmentOf(files) {
  const project = new Project(files);
  const { status, stderr } = project.run('build', 'coat.ts', '--target', 'glsl-es', '--out', 'out');
  expect(status, stderr).toBe(0);
  return project.read('out/glsl-es/coat.default.fragment.glsl');
}

test('operators give the code that the methods give, names included', () => {
  const operators = `const depth = f32((near * far) / (far - z * (far - near))), twice = -depth * 2;
    surface.emissive += params.color * pow(1 - saturate(dot(surface.normal, view)), 4);
    loop(4, (i) => when(f32(i) < depth, () => { sum.value += 0.25; }));
    enum Step { One = 1, Two = One << 1 }
    const total = sum.value;
    surface.roughness *= ((total as number) % twice!) + twice * Step.Two * total;`;
  const methods = `const depth = near.mul(far).div(far.sub(z.mul(far.sub(near)))), twice = depth.neg().mul(2);
    surface.emissive = surface.emissive.add(params.color.mul(pow(saturate(dot(surface.normal, view)).oneMinus(), 4)));
    loop(4, (i) => when(f32(i).lt(depth), () => sum.set(sum.get().add(0.25))));

    const total = sum.get();
    surface.roughness = surface.roughness.mul(total.rem(twice).add(twice.mul(2).mul(total)));`;
  const code = fragmentOf({ 'coat.ts': coat(operators) });
  expect(code).toBe(fragmentOf({ 'coat.ts': coat(methods) }));
  expect(code).toMatch(/float depth = [^]*float twice = /);
});

test('installed packages of effects have operators, as ES modules and as CommonJS', () => {
  const peer = '"peerDependencies": { "mordant": "*" }';
  const packages = {
    'node_modules/new/package.json': `{ "type": "module", "exports": "./index.js", ${peer} }`,
    'node_modules/new/index.js': 'export const fade = (surface, x) => { surface.roughness *= x * 0.375; };',
    'node_modules/old/package.json': `{ ${peer} }`,
    'node_modules/old/index.js': 'exports.lift = (x) => x + 0.625 // The last line has no end.',
  };
  const top = "import { fade } from 'new'; import { lift } from 'old';";
  expect(fragmentOf({ ...packages, 'coat.ts': coat('fade(surface, lift(z));', top) })).toMatch(/0\.625[^]*0\.375/);
});

const HELPER = "const across = (p) => checkValue('`p`', p, vec2).x;";

test.each([
  ['surface.albedo = view * 2 + /* + */ uv;', '', '6:27', '`+` does not take (vec3<f32>, vec2<f32>).'],
  ['surface.albedo = vec3(view\n  * uv);', '', '7:3', '`*` does not take (vec3<f32>, vec2<f32>).'],
  ['surface.alpha += view;', '', '6:15', '`+=` does not take (f32, vec3<f32>).'],
  ['surface.alpha = ~z;', '', '6:17', '`~` does not take (f32).'],
  ['uniformIf(z * 2 > near, () => { sum.value++; });', '', '6:17', 'can differ from one pixel to the next'],
  ['if (z * 2 > near) surface.alpha = 0;', '', '6:11', 'JavaScript cannot test a shader value'],
  ['when(z > 0 && z < 1, () => {});', '', '6:8', 'JavaScript cannot test a shader value'],
  ['when(z > 0, () => {}); while (!params.color) {}', '', '6:32', 'JavaScript cannot test a shader value'],
  ['let x = z; when(z > 0, () => { x += 1; });', '', '6:32', 'This changes `x`'],
  ['surface.alpha = Math.sin(z * 2);', '', '6:22', 'JavaScript cannot compute with a shader value'],
  ['surface.alpha = [1, 2][z * 2];', '', '6:', 'JavaScript cannot compute with a shader value'],
  ["texture2d('map').sample(uv, { offset: [z, 0] });", '', '6:18', 'a shader value'],
  ['', 'param.float(f32(1) * 2);', '3:7', 'a shader value'],
  ['', 'param.color([f32(1), 0, 0]);', '3:7', 'a shader value'],
  ['surface.alpha = across(view * 2);', HELPER, '6:17', '`p` must be vec2<f32>, but is vec3<f32>.'],
  ['surface.alpha = gradientNoise(view * 2);', '', '6:17', '`point` must be vec2<f32>, but is vec3<f32>.'],
])('`%s%s` is an error', (body, top, position, message) => {
  const { stderr } = new Project({ 'coat.ts': coat(body, top) }).run('report', 'coat.ts', '--target', 'glsl-es');
  const [, text, place] = /^error\[.*?\]: (.*)\n {2}at coat.ts:(.*)/m.exec(stderr) ?? [stderr];
  expect([text, place], stderr).toEqual([expect.stringContaining(message), expect.stringMatching(`^${position}`)]);
});

test('a wrong size inside a plain function shows the call too', () => {
  const source = coat('surface.alpha = across(view);', 'const across = (p) => dot(p, vec2(1, 0));');
  expect(new Project({ 'coat.ts': source }).run('report', 'coat.ts').stderr).toMatch(
    /at coat.ts:3:23[^]*This call led there. \(coat.ts:6:17\)/,
  );
});

test('in vitest, the plugin gives operators, and without it the error names the plugin', () => {
  const project = new Project(
    {
      'package.json': '{ "type": "module" }',
      'with.config.js': "import mordant from 'mordant/vite'; export default { plugins: [mordant()] };",
      'a.test.ts': `import { evaluate, f32, vec2, vec3, type Vec3 } from 'mordant';
import { luminance } from 'mordant/materials';
import { expect, test } from 'vitest';
const halved = (color: Vec3) => color / 2;
test('the library', () => expect(evaluate(() => luminance(vec3(0)))).toBe(0));
test('a formula', () => expect(evaluate(() => halved(vec3(1, 2, 3)) + f32(1))).toEqual([1.5, 2, 2.5]));
test('a fault', () => {
  try { evaluate(() => vec3(1) * vec2(1)); } catch ({ diagnostics: [{ position }] }) { expect(position).toMatchObject({ line: 8, column: 32 }); }
  expect.assertions(1);
});`,
    },
    'mordant-vitest-',
  );
  project.link('vitest', 'vite');
  function vitest(...flags) {
    const main = join(ROOT, 'node_modules/vitest/vitest.mjs');
    const { stdout, stderr } = project.exec(process.execPath, main, 'run', ...flags);
    return stdout + stderr;
  }
  expect(vitest('--config', 'with.config.js')).toMatch(/3 passed/);
  expect(vitest()).toMatch(/1 passed[^]*mordant\/vite/);
});
