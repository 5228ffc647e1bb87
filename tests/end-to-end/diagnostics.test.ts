import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

function errorsOf(source) {
  const { status, stderr } = new Project({ 'shader.ts': source }).run('report', 'shader.ts');
  expect(status).toBe(1);
  return stderr;
}

/** `body` is line 6. */
const fragment = (
  body,
) => `import { f32, fn, fullscreen, i32, loop, param, texture2d, uniformIf, variable, vec2, vec4, when } from 'mordant';
const image = texture2d('image');
export default fullscreen('test', {
  params: { on: param.toggle(true), list: param.list(param.float(0), { max: 2 }) },
  fragment({ params, uv }) { const color = variable(vec4(0));
${body}
    return color.get();
  },
});`;

test('a ninth texture', () => {
  const source = `import { effect, material, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';

const layers = (name: string, ...names: string[]) =>
  effect(name, {
    apply({ surface, uv }) {
      for (const layer of names) surface.albedo = surface.albedo.mul(texture2d(layer).sample(uv).rgb);
    },
  });

export default material('heavy', {
  base: pbr(),
  effects: [layers('lace', 'a', 'b', 'c', 'd'), layers('dirt', 'e', 'f', 'g', 'h', 'i')],
});`;
  expect(errorsOf(source)).toMatchInlineSnapshot(`
    "
    error[texture-budget]: \`heavy\` binds 9 textures, but its budget is 8.
      at shader.ts:11:16
        10 |
      > 11 | export default material('heavy', {
           |                ^
        12 |   base: pbr(),
      note: \`a\` comes from lace. (shader.ts:7:87)
      note: \`b\` comes from lace. (shader.ts:7:87)
      note: \`c\` comes from lace. (shader.ts:7:87)
      note: \`d\` comes from lace. (shader.ts:7:87)
      note: \`e\` comes from dirt. (shader.ts:7:87)
      note: \`f\` comes from dirt. (shader.ts:7:87)
      note: \`g\` comes from dirt. (shader.ts:7:87)
      note: \`h\` comes from dirt. (shader.ts:7:87)
      note: \`i\` comes from dirt. (shader.ts:7:87)
      advice: Leaving \`lace\` out of tier \`default\` brings it to 5.
      advice: Leaving \`dirt\` out of tier \`default\` brings it to 4.
      fix: Move one-channel textures into the mask atlas with \`masks\`, leave an effect out, or raise \`budget: { textures }\`.
    "
  `);
});

test('a false parasitic claim', () => {
  const source = example('dress.ts')
    .replace('const regions = masks.sample(uv);', '')
    .replace('when(regions', 'const regions = masks.sample(uv); when(regions');
  expect(errorsOf(source)).toMatchInlineSnapshot(`
    "
    error[not-parasitic]: \`shine\` is declared parasitic, but this sample of \`masks\` cannot merge with the equal one, which is taken inside a branch or loop.
      at shader.ts:24:40
        23 |       const rim = pow(1 - saturate(dot(surface.normal, view)), params.power);
      > 24 |       surface.emissive += select(masks.sample(uv).a > 0.5, rim, 0);
           |                                        ^
        25 |     });
      note: In variant \`default\`, fragment stage.
      note: It adds a sample when shine.enabled is on.
      note: \`tint\` takes it here. (shader.ts:12:29)
      > 12 |       const regions = masks.sample(uv); when(regions.at(i) < 0.001, next);
           |                             ^
      fix: Take the other sample outside its switch, or ask for a mask, which is always sampled, or remove \`parasitic: true\`.
    "
  `);
});

test('a varying test in uniformIf', () => {
  expect(errorsOf(fragment('    uniformIf(image.sample(uv).a.gt(0.5), () => color.set(1));'))).toMatchInlineSnapshot(`
    "
    error[varying-uniform-if]: The test of this \`uniformIf\` can differ from one pixel to the next.
      at shader.ts:6:5
        5 |   fragment({ params, uv }) { const color = variable(vec4(0));
      > 6 |     uniformIf(image.sample(uv).a.gt(0.5), () => color.set(1));
          |     ^
        7 |     return color.get();
      note: It depends on this sample of \`image\`. (shader.ts:6:21)
      > 6 |     uniformIf(image.sample(uv).a.gt(0.5), () => color.set(1));
          |                     ^
      fix: Use \`select\` to choose a value, or \`when\` for a branch that may diverge.
    "
  `);
});

test('a JavaScript if', () => {
  expect(errorsOf(fragment('    if (uv.x.gt(0.5)) color.set(1);'))).toMatchInlineSnapshot(`
    "
    error[javascript-test]: JavaScript cannot test a shader value: it has no value until the GPU runs, so this would always be true.
      at shader.ts:6:9
        5 |   fragment({ params, uv }) { const color = variable(vec4(0));
      > 6 |     if (uv.x.gt(0.5)) color.set(1);
          |         ^
        7 |     return color.get();
      fix: Use \`when\`, \`uniformIf\` or \`select\` in place of \`if\` and \`?:\`, and \`and(a, b)\` and \`or(a, b)\` in place of \`&&\` and \`||\`. To ask whether a value was given, use \`!== undefined\`.
    "
  `);
});

test('a sample that cannot leave its per-pixel loop', () => {
  const body = `    loop(4, (i, { exit }) => {
      color.set(image.sample(uv.add(f32(i))));
      when(color.get().a.gt(0.5), exit);
    });`;
  expect(errorsOf(fragment(body))).toMatchInlineSnapshot(`
    "
    error[divergent-derivative]: This sample of \`image\` needs its neighbouring pixels, but not all of them reach it, and it cannot move earlier because it depends on the index of a loop there.
      at shader.ts:7:23
        6 |     loop(4, (i, { exit }) => {
      > 7 |       color.set(image.sample(uv.add(f32(i))));
          |                       ^
        8 |       when(color.get().a.gt(0.5), exit);
      note: Pixels leave the loop at different iterations through this branch. (shader.ts:8:7)
      > 8 |       when(color.get().a.gt(0.5), exit);
          |       ^
      fix: Use \`sampleLevel\`, or \`sampleGrad\` with derivatives taken beforehand; or do this before the per-pixel test.
    "
  `);
});

test.each([
  ['color.set(params.on ? 1 : 0);', 'javascript-test', 11],
  ['params.on && color.set(1);', 'javascript-test', 1],
  ['when(params.on || uv.x.gt(0), () => {});', 'javascript-test', 6],
  ['when(!uv.x, () => {});', 'javascript-test', 6],
  ['while (uv.x.lt(1)) break;', 'javascript-test', 8],
  ['for (; color; ) break;', 'javascript-test', 8],
  ['switch (params.list.count) { default: }', 'javascript-test', 9],
  ['Boolean(params.on);', 'javascript-test', 9],
  ['let all = params.on; all &&= uv.x.gt(0);', 'javascript-test', 22],
  ['if (params.list.count === 0) color.set(1);', 'javascript-test', 23],
  ['if (uv.x != uv.y) color.set(1);', 'javascript-test', 10],
  ['color.set(Math.abs(uv.x));', 'javascript-operator', 16],
  ['color.set(f32(1).div(0));', 'undefined-constant', 18],
  ['[uv.x, uv.y].some((axis) => axis.gt(0));', 'javascript-test', 14],
  ['let c = vec4(0); when(params.on, () => { c = vec4(1); }); color.set(c);', 'javascript-assignment', 42],
  ['let c = 0; when(params.on, () => { c = 1; }); color.set(c);', 'javascript-assignment', 36],
  ['let gain = 1; loop(2, () => { color.set(gain); gain *= 2; });', 'javascript-assignment', 48],
  ['((p) => loop(2, () => { color.set(p.x); p = p.mul(2); }))(uv);', 'javascript-assignment', 41],
  ['when(params.on, async () => color.set(1));', 'async-callback', 1],
  ['color.set(uv.x.mul(0 / 0));', 'not-finite', 16],
  ['color.set(uv.x.add([1][1]));', 'not-a-value', 16],
  ['color.set(vec4(uv, undefined, 1));', 'not-a-value', 11],
  ['color.set(uv.at(2));', 'index-out-of-range', 14],
  ['color.set(params.list.at(-1));', 'index-out-of-range', 23],
  ['params.on = false;', 'read-only', 8],
  ['params.list.at(0).set(1);', 'read-only', 19],
  ['uv.x = 1;', 'read-only', 4],
  ["const f = fn('f', { params: {}, returns: f32, body: () => f() }); color.set(f());", 'recursion', 59],
  ['null.x;', 'exception', 6],
  ['const = 1;', 'syntax', 7],
  ["import('./missing.js');", 'module', 8],
])('`%s` is %s at its own line and column', (body, code, column) => {
  const errors = errorsOf(fragment(body));
  expect(/^error\[(.*?)\].*\n {2}at (.*)/m.exec(errors)?.slice(1)).toEqual([code, `shader.ts:6:${column}`]);
  expect(errors).toMatch(/\n {2}fix: \w/);
  expect(errors).not.toMatch(/dist[\\/]|node:/);
});

test("JavaScript's tests still work on JavaScript's values, and a condition may go unused", () => {
  const body = `const tier = 'low', unused = uv.x.gt(0), optional = tier === 'low' ? uv : undefined;
    when(params.on, () => { let sum = f32(0); [1, 2].forEach((term) => { sum = sum.add(term); }); color.set(sum); });
    let count; count ||= 2; count &&= count + 1
    if(!(count != 3)&&optional !== undefined)color.set(vec4(optional ?? 0, (0, count), typeof(uv)==='object'?4:5));`;
  const project = new Project({ 'shader.ts': fragment(body) });
  expect(project.run('build', 'shader.ts', '--out', 'out').stderr).toBe('');
  expect(project.read('out/glsl-es/test.default.fragment.glsl')).toContain('vec4(v_uv, 3.0, 4.0)');
});

test('a fault in a declaration points at it, not into the library', () => {
  const source =
    "import { commercialMaster } from 'mordant/materials';\nexport default commercialMaster({ dye: { regions: 9 } });";
  expect(errorsOf(source)).toMatch(/`regions` cannot be 9.\n {2}at shader.ts:2:16/);
});

test('a set of options that makes too long a name for a file', () => {
  const source = `import { engine, material } from 'mordant';
import { defaultEngine, unlit } from 'mordant/materials';
const options = Array.from({ length: 64 }, (_, index) => 'option' + index);
const wide = engine('wide', { ...defaultEngine().definition, options });
export default material('coat', { engine: wide, base: unlit(), options: [options] });`;
  expect(errorsOf(source)).toMatch(/too-large.*at most 240 fit.\n {2}at shader.ts:5:16/);
});

test('a module that never finishes loading is an error', () => {
  expect(errorsOf('await new Promise(() => {}); export {};')).toContain('never finished loading');
});

test('a value that is kept from one shader and used in another', () => {
  const source = `import { fullscreen, vec4 } from 'mordant';
let kept;
export const first = fullscreen('first', { fragment: ({ uv }) => vec4((kept = uv.x.mul(2))) });
export const second = fullscreen('second', { fragment: () => vec4(kept) });`;
  expect(errorsOf(source)).toMatch(/^error\[foreign-value\].*\n {2}at shader.ts:4:62/m);
});

test('an async fragment', () => {
  const source = fragment('await 0; color.set(1);').replace('fragment(', 'async fragment(');
  expect(errorsOf(source).match(/^error.*\n.*/gm)).toEqual([
    expect.stringMatching(/async-callback.*\n {2}at shader.ts:3:16/),
  ]);
});

test('a plain function that recurses without end', () => {
  expect(errorsOf(fragment('const f = (x) => f(x).add(1); color.set(f(uv.x));'))).toMatch(
    /Maximum call stack.*\n {2}at shader.ts:6:/,
  );
});
