import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from '../support/project.js';

const HOVERS = {
  uv: 'Vec2',
  'uv.x': 'F32<Rate>',
  'uv.xyx': 'Vec3<Rate>',
  'params.amount': 'F32<"uniform">',
  'params.amount.mul(2)': 'F32<"uniform">',
  'vec3(uv, 1)': 'Vec3<Rate>',
  'vec3(1).mul(uv.x)': 'Vec3<Rate>',
  'm.mix(vec3(0), vec3(1), uv.x)': 'Vec3<Rate>',
  'm.dot(uv, uv)': 'F32<Rate>',
  'm.reflect(uv, uv.yx)': 'Vec2<Rate>',
  'm.length(uv.add(uv.x))': 'F32<Rate>',
  'm.sin(1)': 'F32<"uniform">',
  'm.dFdx(params.amount)': 'F32<Rate>',
  'uv.gt(0)': 'BVec2<Rate>',
  'm.i32(uv.x).add(1)': 'I32<Rate>',
  'm.mat3(1).mul(vec3(uv, 1))': 'Vec3<Rate>',
  'm.select(uv.x.gt(0), uv, uv.yx)': 'Vec2<Rate>',
  'm.variable(uv).get()': 'Vec2<Rate>',
  "m.texture2d('map').sample(uv).rgb": 'Vec3<Rate>',
  "m.texture2d('map').size()": 'IVec2<"uniform">',
  "m.struct('Lamp', { color: vec3 })({ color: uv.x }).color": 'Vec3<Rate>',
  "m.fn('same', { params: { x: vec3 }, returns: vec3, body: ({ x }) => x })({ x: uv.x })": 'Vec3<Rate>',
};

const SIGNATURES = {
  smoothstep: ['edge0', 'edge1', 'x'],
  clamp: ['x', 'low', 'high'],
  mix: ['from', 'to', 'amount'],
  pow: ['base', 'exponent'],
  step: ['edge', 'x'],
  mod: ['dividend', 'divisor'],
  refract: ['incident', 'normal', 'eta'],
};

// It is never written. Inside the package, `mordant` names the built declarations.
const FILE = join(ROOT, 'hovers.ts').replaceAll('\\', '/');
const SOURCE = `import * as m from 'mordant';
const { vec3 } = m;
m.fullscreen('test', { params: { amount: m.param.float(1) }, fragment({ params, uv }) {
${Object.keys(HOVERS)
  .map((text, index) => `const value${index} = ${text};`)
  .join('\n')}
${Object.keys(SIGNATURES)
  .map((name) => `m.${name}();`)
  .join('\n')}
return m.vec4(1); } });`;

const read = (file) => (file === FILE ? SOURCE : ts.sys.readFile(file));
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => ({ strict: true, module: ts.ModuleKind.NodeNext, types: [], lib: ['lib.es2023.d.ts'] }),
  getScriptFileNames: () => [FILE],
  getScriptVersion: () => '0',
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(read(file) ?? ''),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});

test('an editor shows the types that authors write', () => {
  const shown = Object.keys(HOVERS).map((text, index) => {
    const { displayParts } = service.getQuickInfoAtPosition(FILE, SOURCE.indexOf(`value${index} =`));
    return [text, ts.displayPartsToString(displayParts).replace(/^const \w+: |\bm\./g, '')];
  });
  expect(Object.fromEntries(shown)).toEqual(HOVERS);
});

test.each(Object.entries(SIGNATURES))('an editor names the parameters of %s, and describes it', (name, expected) => {
  const call = SOURCE.indexOf(`m.${name}();`);
  const [{ parameters }] = service.getSignatureHelpItems(FILE, call + `m.${name}(`.length, undefined).items;
  expect(parameters.map((parameter) => parameter.name)).toEqual(expected);
  expect(ts.displayPartsToString(service.getQuickInfoAtPosition(FILE, call + 2).documentation)).toContain(expected[0]);
});
