import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';

const RIGHT = [
  'uniformIf(params.on.and(params.amount.mul(2).gt(1)), () => {});',
  'uniformIf(params.list.at(0).weight.lt(frame.time), () => {});',
  'uniformIf(select(params.on, params.amount, 0).gt(max(params.amount, 1)), () => {});',
  'uniformIf(twice({ x: params.amount }).gt(f32(image.size().x)), () => {});',
  'loop(params.list.count, (i) => uniformIf(params.list.at(i).weight.gt(0), () => {}));',
  'const varying: F32 = params.amount;',
  "const uniform: Vec3<'uniform'> = vec3(params.amount, 1, 2).zyx;",
  'const widened: Vec2 = uv.x.mul(uv);',
  'const product: Vec4 = frame.view.mul(frame.view).mul(vec4(uv, 0, 1)).mul(frame.view);',
  'const whole: I32 = clamp(params.list.count, 0, 2).shiftLeft(1);',
  'const chosen: Vec2 = select(uv.gt(0.5), 1, 0);',
  'const light: Infer<typeof Light> = select(params.on, Light({ color: 1, range: uv.x }), Light({ color: vec3(0), range: 2 }));',
  'const element: Vec2 = array([uv, vec2(1)]).at(i32(uv.x));',
  "variable(Light({ color: 1, range: 1 })).field('color').at(1).set(uv.y);",
  'variable(f32(0)).set(uv.x);',
  "fn('first', { params: { lights: arrayOf(Light, 2) }, returns: f32, body: ({ lights }) => lights.at(0).color.x });",
  'const luma = <R extends Rate>(c: Vec3<R>, t: F32<R>): F32<R> => saturate(dot(mix(c, vec3(t, 1, 1), t), vec3(1)).sub(t));',
  'uniformIf(luma(vec3(params.amount), params.amount).gt(0), () => {});',
  'const brighten = (color: Variable<Vec3>) => color.set(color.get().add(1)); brighten(variable(vec3(0)));',
  "const one: F32 = fn('one', { params: {}, returns: f32, body: () => 1 })();",
  'const depth: F32 = f32((uv.x * uv.y) / (uv.y - uv.x * (uv.y - 1)));',
  'const unit: Vec2 = normalize(uv - uv.yx), first: F32 = normalize(uv - 1).x.add(1);',
  'const mixed: Vec2 = mix(uv * uv, uv, uv.x), rim: F32 = pow(1 - saturate(dot(uv, uv)), 4);',
  'const padded: Vec4 = vec4(uv * 2, 0, 1), cut: F32 = dot(uv * 2, uv);',
  'const sum = variable(vec2(0)); sum.value += uv; sum.value = uv * 2; sum.at(0).value++; sum.value.yx;',
  'when(uv.x < 0.5, () => {}); uniformIf(and(params.amount > 0, !params.on, params.list.count === 2), () => {});',
  'const picked: Vec2 = select(uv.x < uv.y, uv * 2, uv), index: Vec2 = array([uv]).at(abs(params.list.count - 1) & 1);',
  'array([uv]).at(clamp(params.list.count - 1, 0, 1)); loop(params.list.count + 1, (i) => void (i << 1));',
  'const placed: Vec4 = vec4(frame.view * vec4(uv, 0, 1)), square = mat4(frame.view * frame.view);',
  'const normal: Vec3 = cross(vec3(uv, 1) - 1, vec3(1)), doubled: F32 = twice({ x: -uv.x });',
  "fn('scaled', { params: { x: vec3 }, returns: vec3, body: ({ x }) => x * 2 });",
  'let total: number = uv; total += uv; const longer = (v: Formula<Vec2>) => length(v * 2); longer(total); longer(uv);',
  'const halve = (x: F32 | number) => (isShaderValue(x) ? x.div(2) : x / 2), scale = (x: Operand<"f32", 1>) => x * 2;',
  'const summed: Vec2 = [1, 2].reduce((sum, n) => sum.add(n), uv), again: Vec2 = [1, 2].reduce((sum, n) => sum + n, uv);',
  'const joined: Vec2 = [uv].reduce((sum, v) => sum.add(v), vec2(0)), plain: number = [1].reduce((a, b) => a + b, 0);',
  'const chained: Vec3 = normalize(uv.x - 1).mul(2).add(vec3(1)), either: Vec3 = select(params.on, sin(uv * 2), cos(uv * 2));',
  'const checked: Vec2<"uniform"> = checkValue("`p`", params.amount * 2, vec2), held = variable(uv * 2); held.value += uv; held.value.xy;',
  'const scaled: Vec2 = uv.mul(sin(uv.x * 2)), least: F32 = min(uv.x * 2, 1).add(uv.y), whole2: I32 = max(1 + 1, 0);',
  // What is computed from a plain `number` is still a scalar to a program that takes it for one.
  'let loose = max(uv.x, Math.PI); loose = uv.y; const tight: F32 = loose; const state: Variable<F32> = variable(Math.PI);',
];

const WRONG = [
  'uniformIf(uv.x.gt(0.5), () => {});',
  'uniformIf(params.amount.add(uv.x).gt(0), () => {});',
  'uniformIf(params.on.and(uv.x.gt(0)), () => {});',
  'uniformIf(mix(0, params.amount, uv.x).gt(0), () => {});',
  'uniformIf(vec3(params.amount, uv).x.gt(0), () => {});',
  'uniformIf(image.sample(vec2(0)).a.gt(0), () => {});',
  'uniformIf(variable(1).get().gt(0), () => {});',
  'uniformIf(twice({ x: uv.x }).gt(0), () => {});',
  'uniformIf(dFdx(params.amount).gt(0), () => {});',
  'uniformIf(params.list.at(i32(uv.x)).weight.gt(0), () => {});',
  'uniformIf(vec4(1).at(i32(uv.x)).gt(0), () => {});',
  'loop(i32(uv.x), (i) => uniformIf(i.gt(0), () => {}));',
  'uniformIf(luma(vec3(uv, 0), params.amount).gt(0), () => {});',
  'uv.z;',
  'uv.add(vec3(1));',
  'uv.x.add(params.list.count);',
  'uv.x.and(true);',
  'uv.x.bitAnd(1);',
  'params.on.add(1);',
  'mix(uv, vec3(1), 0.5);',
  'max(uv.x, params.list.count);',
  'sin(params.list.count);',
  'vec4(uv, 1);',
  'frame.view.mul(vec3(1));',
  'when(uv.x, () => {});',
  'loop(uv.x, () => {});',
  'params.amount = f32(1);',
  'params.missing;',
  'variable(uv).set(vec3(1));',
  'image.sample(vec3(1));',
  'twice({ x: uv });',
  'Light({ color: 1 });',
  'dot(vec3(1), uv);',
  'const shorter2: Vec2 = sin(uv * 2).add(vec3(1));',
  'uniformIf(normalize(uv * 2).add(uv).x.gt(0), () => {});',
  'const shorter: Vec2 = mix(uv * 2, vec3(1), 0.5);',
  'normalize(uv - 1).xq;',
  'const count: I32 = sin(uv.x * 2);',
  'const untyped: Vec2 = uv * 2;',
  'vec2(uv * 2, 0, 1);',
  'uv.x.mul(Math.PI).y;',
  'variable(uv).value = vec3(1);',
  'params.amount += 1;',
  'params.on * 2;',
  'and(uv.x < 1, uv.y);',
];

const PREAMBLE = `import { abs, and, checkValue, cos, min, length, cross, isShaderValue, normalize, pow, type Formula, type Operand, dot, saturate, type Rate, type Variable, array, arrayOf, clamp, dFdx, f32, fn, fullscreen, i32, loop, mat4, max, mix, param, select, sin, struct, texture2d, uniformBlock, uniformIf, variable, vec2, vec3, vec4, when, type F32, type I32, type Infer, type Vec2, type Vec3, type Vec4 } from 'mordant';
const image = texture2d('image'), frame = uniformBlock('Frame', { group: 0, binding: 0, fields: { view: mat4, time: f32 } }), Light = struct('Light', { color: vec3, range: f32 });
const twice = fn('twice', { params: { x: f32 }, returns: f32, body: ({ x }) => x.mul(2) });
export default fullscreen('test', { params: { on: param.toggle(true), amount: param.float(1), list: param.list(param.group({ weight: param.float(0) }), { max: 2 }) }, fragment({ params, uv }) {`;

/** What `tsc` prints, in a project that has the built package. */
function typeCheck(project, source) {
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/mordant'), 'junction');
  const compilerOptions = { strict: true, noEmit: true, module: 'NodeNext', target: 'ES2023', types: [] };
  project.write({
    'main.mts': source,
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.mts'] }),
    'package.json': '{ "type": "module" }',
  });
  return project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc')).stdout;
}

function refusedLines(project, source) {
  const stdout = typeCheck(project, source);
  return [
    ...new Set(
      [...stdout.matchAll(/^(\S.*)\((\d+),\d+\): error/gm)].map(([text, file, line]) =>
        file === 'main.mts' ? source.split('\n')[line - 1] : text,
      ),
    ),
  ];
}

test('tsc refuses each wrong program, and no right one', () => {
  expect(refusedLines(new Project(), [PREAMBLE, ...RIGHT, ...WRONG, 'return vec4(1); } });'].join('\n'))).toEqual(
    WRONG,
  );
});

test("a material's callbacks take formulas and plain numbers, and no value of a wrong size", () => {
  const wrong = ['environment.diffuse(uv);', 'environment.specular(view, view);', 'varyings.crest = uv.x;'];
  const source = [
    "import { effect, f32 } from 'mordant';",
    "effect('own', { varyings: { crest: f32 }, vertex({ vertex, varyings }) { varyings.crest += vertex.position.y * 2; },",
    'ambient({ environment, response, view, uv, varyings }) {',
    'response.color += environment.diffuse(-view) + environment.specular(view * 2, 0.1) * varyings.crest;',
    'environment.splitSum?.(1 - uv.x, 0.5).x;',
    ...wrong,
    '} });',
  ];
  expect(refusedLines(new Project(), source.join('\n'))).toEqual(wrong);
});

test("a bundle's `pack` is typed", () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  project.run('build', 'dress.ts', '--out', 'out', '--target', 'wgsl');
  const wrong = [
    "pack(manifest, 'dres');",
    "pack(manifest, 'dress', { shine: { powr: 2 } });",
    "pack(manifest, 'dress', { shine: { enabled: 1 } });",
    "pack(manifest, 'dress', {}, 'low');",
  ];
  const right =
    "pack(manifest, 'dress', { tint: { colors: ['#c03050', [1, 0, 0]] }, shine: { power: 2 } }, 'default');";
  expect(
    refusedLines(
      project,
      [
        "import { pack, type Manifest } from './out/wgsl/index.js';",
        'declare const manifest: Manifest;',
        right,
        ...wrong,
      ].join('\n'),
    ),
  ).toEqual(wrong);
});

test('tsc explains an operand of the wrong size in two lines', () => {
  const stdout = typeCheck(
    new Project(),
    "import { dot, vec2, vec3 } from 'mordant';\nvec3(1).mul(vec2(1));\ndot(vec3(1), vec2(1));",
  );
  expect(stdout.trim().split('\n')).toEqual(
    [2, 3].flatMap((line) => [
      expect.stringMatching(`^main.mts.${line},.*'Vec2`),
      expect.stringContaining('a size and type that fit'),
    ]),
  );
});
