import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { evaluate, f32, texture2d, textureCube, vec2, vec4 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { callerOf, faultsIn, faultsOf, run } from '../../../../tests/support/hlsl.js';
import { faultsOf as compileFaults, screen } from '../../../../tests/support/shaders.js';
import { hlsl } from '../index.js';

const inBody = (statements, before = '') => `${before}\nvoid f(float x, float3 v, int n) {\n${statements}\n}`;
const withoutPlace = (fault) => fault.replace(/^\S+ /, '');

test('each fault of syntax is reported, and none for what follows from it', () => {
  const source = inBody(`float a = 1 +;
float b = (2 * 3;
float c = 4
c = a $ b;
for (int i = 0; i < ; i++) { c++; }
if (a b) { c = 1; } else { c = 2; }
float d[2] = { 1 2 };
switch (n) { case 1: c = ]; case 2: c = ); }`);
  expect(faultsIn(source)).toMatchInlineSnapshot(`
    [
      "3:14 syntax: Expected a value, but found \`;\`.",
      "4:17 syntax: Expected \`)\`, but found \`;\`.",
      "5:11 syntax: A \`;\` is missing after this.",
      "6:7 syntax: Expected \`;\`, but found \`$\`.",
      "7:21 syntax: Expected a value, but found \`;\`.",
      "8:7 syntax: Expected \`)\`, but found \`b\`.",
      "9:18 syntax: Expected \`,\`, but found \`2\`.",
      "10:26 syntax: Expected a value, but found \`]\`.",
      "10:41 syntax: Expected a value, but found \`)\`.",
    ]
  `);
});

test('so is each fault of types, in a function and in those that it calls', () => {
  const source = inBody(
    `float4 a = v;
a += colour + 1; a -= colour;
flaot b = 1; b++;
if (v > 0) x = v.w;
x = Inner(1, 2) + Inner(x);
const float c = 1; c = 2;
return x;`,
    'float Inner(float a) { if (a > 0) return a & 1; }',
  );
  expect(faultsIn(source)).toMatchInlineSnapshot(`
    [
      "1:44 type-mismatch: \`&\` needs integers, but is given float.",
      "1:49 missing-return: \`Inner\` can end without returning a value.",
      "3:12 type-mismatch: float3 does not convert to float4.",
      "4:6 unknown-name: There is no variable \`colour\`.",
      "5:1 unknown-name: There is no type \`flaot\`.",
      "6:7 type-mismatch: A condition must be a scalar, but is bool3.",
      "6:18 bad-swizzle: float3 has no \`.w\`.",
      "7:5 type-mismatch: No \`Inner\` takes (int, int).",
      "8:22 read-only: \`=\` writes to something that cannot be changed.",
      "9:1 type-mismatch: This function returns void.",
    ]
  `);
});

test('there are at most twenty', () => {
  expect(faultsIn(inBody('x = ;\n'.repeat(50)))).toHaveLength(20);
  expect(faultsIn(inBody('x = v.q;\n'.repeat(50)))).toHaveLength(20);
});

test('what the function does not reach may be anything whose braces match', () => {
  const source = `
    template<typename T> T Twice(T a) { return a * 2; }
    namespace Other { float f(float x) { return 0; } }
    RWTexture2D<float4> target; struct Empty {}; struct Shape { float Area() { return 1; } };
    UNKNOWN_MACRO(a, b);
    technique Main { pass One { PixelShader = compile ps_3_0 f(); } }
    float Broken() { return 1 + ; }
    double Half(double a) { return a / 2; } float Half(float a) { return a / 2; }
    float f(float x) { return Half(x); }`;
  expect(run(source, { x: 3 })).toBe(1.5);
});

test.each([
  ['x = 1.2.3;', 'syntax: `1.2.3` is not a number.'],
  ['x = 1e39;', 'not-finite: 1e+39 is not a finite 32-bit number.'],
  ['break;', 'syntax: This `break` is in no loop.'],
  ['[unrol] while (x) {}', 'bad-option: This statement cannot have `[unrol]`.'],
  ['float a, a;', 'duplicate-name: `a` is defined twice.'],
  ['switch (n) { case 1: case 1: ; }', 'duplicate-name: This `switch` has that case already.'],
  ['switch (n) { case n: ; }', 'not-constant: A `case` must be a constant integer.'],
  ['float a[n];', "not-constant: An array's size must be a constant integer."],
  ['float a[2]; a[2] = 1;', 'index-out-of-range: Index 2 is outside float[2].'],
  ['float a[2] = { v };', 'type-mismatch: float[2] has 2 components, but is given 3.'],
  ['v.xx = 1;', 'read-only: `=` writes to something that cannot be changed.'],
  ['sincos(x, x, 1);', 'read-only: `sincos` writes to something that cannot be changed.'],
  ['_Gain++;', 'read-only: `++` writes to something that cannot be changed.', 'const float _Gain;'],
  ['v = (float3x3)1 * v;', 'type-mismatch: `*` works by component, and cannot join float3x3 and float3.'],
  ['x = lerp(x, x);', 'type-mismatch: `lerp` takes 3 arguments, but is given 2.'],
  [
    'G(1, 1);',
    'type-mismatch: More than one `G` takes (int, int).',
    'void G(int a, float b) {} void G(float a, int b) {}',
  ],
  ['G();', 'duplicate-name: `G` is defined twice.', 'void G() {} void G() {}'],
  ['G();', 'unknown-name: `G` is declared, but has no body.', 'void G();'],
  ['G();', 'recursion: `f` is used in its own definition.', 'void G() { f(1, 2, 3); }'],
  ['x = A;', 'recursion: `A` is used in its own definition.', 'static const float A = B, B = A;'],
  ['S s;', 'recursion: `S` is used in its own definition.', 'struct S { S inner; };'],
  [
    'x = t.Sample(s, v, n);',
    'bad-option: An offset must be a constant, from -8 to 7 on each axis.',
    'Texture2D t; sampler s;',
  ],
  ['x = texCUBE(t, v);', 'type-mismatch: `texCUBE` needs a cube texture, but is given sampler2D.', 'sampler2D t;'],
  ['x = t.Sample(s, v);', 'type-mismatch: Texture2D of integers has no `Sample`.', 'Texture2D<uint> t; sampler s;'],
  ['{', 'syntax: This `{` is never closed.'],
  ['S s;', 'syntax: Expected `;`, but found `float`.', 'struct S { float a float b; };'],
])('%s: %s', (statements, expected, before) => {
  expect(faultsIn(inBody(statements, before)).map(withoutPlace)).toEqual([expected]);
});

test.each([
  ['double d;', 'the type `double`'],
  ['int2x2 m;', 'matrices of int'],
  ['float4x1 m;', 'matrices of one row or column'],
  ['x = any((float2x2)x > 0);', '`>` of a matrix'],
  ['goto end;', '`goto`'],
  ['x = Noise::Value(x);', '`::`'],
  ['x = Value(x);', '`namespace`', 'namespace Noise { float Value(float a) { return a; } }'],
  ['x = Twice(x);', '`template`', 'template<typename T> T Twice(T a) { return a * 2; }'],
  ['x = RED;', '`enum`', 'enum { RED };'],
  ['Shape s;', '`class`', 'class Shape { float a; };'],
  ['Shape s;', 'methods and inner functions', 'struct Shape { float a; float Area() { return a; } };'],
  ['Shape s;', 'inheritance', 'struct Shape : Base { float a; };'],
  ['Maps m;', 'textures as members of structs', 'struct Maps { Texture2D t; };'],
  ['x = data[0];', 'the type `Buffer`', 'Buffer<float> data;'],
  ['target[0] = 1;', 'the type `RWTexture1D`', 'RWTexture1D<float4> target;'],
  ['x = ids[v.xy];', 'textures of bool', 'Texture2D<bool> ids;'],
  ['x = t.CalculateLevelOfDetail(s, v);', 'the method `CalculateLevelOfDetail`', 'Texture2D t; SamplerState s;'],
  ['InterlockedAdd(data[0], 1);', '`InterlockedAdd` on this uint', 'StructuredBuffer<uint> data;'],
  ['x = countbits(int16_t(x));', '`countbits` of a 16-bit integer'],
  ['x = tile[0];', '`groupshared`', 'groupshared float tile[8];'],
  ['x = WaveActiveSum(x);', 'the intrinsic `WaveActiveSum`'],
  ['printf("%f", x);', 'the intrinsic `printf`'],
  ['x = grid[0][0];', 'arrays of arrays that pass to or from the DSL', 'float grid[2][2];'],
])('%s is refused for %s', (statements, subject, before) => {
  expect(faultsIn(inBody(statements, before)).map(withoutPlace)).toEqual([
    `unsupported: Mordant does not import ${subject}.`,
  ]);
});

const lines = (count, lineAt) => Array.from({ length: count }, (_, index) => lineAt(index)).join('\n');

describe('limits', () => {
  const DEEP = 20_000;
  const nest = (open, inner, close = '', depth = DEEP) => open.repeat(depth) + inner + close.repeat(depth);
  const chain = (count, link, first) => `${first}\n${lines(count, (index) => link(index + 1, index))}`;

  test.each([
    ['brackets', inBody(`x = ${nest('(', 'x', ')')};`)],
    ['calls', inBody(`x = ${nest('sin(', 'x', ')')};`)],
    ['signs', inBody(`x = ${nest('- ', 'x')};`)],
    ['casts', inBody(`x = ${nest('(int)', 'x')};`)],
    ['assignments', inBody(`${nest('x = ', '1')};`)],
    ['choices', inBody(`x = ${nest('n ? 1 : ', '2')};`)],
    ['swizzles', inBody(`x = ${nest('', 'x', '.x')};`)],
    ['blocks', inBody(nest('{', '', '}'))],
    ['branches', inBody(nest('if (x) ', ';'))],
    ['lists', inBody(`float a = ${nest('{', '1', '}')};`)],
    ['structs', inBody(nest('struct { ', 'float a;', '} b;'))],
    ['dimensions', inBody(`float a${nest('[1]', '')};`)],
    [
      'functions',
      inBody(
        'G2000(x);',
        chain(2000, (a, b) => `void G${a}(float x) { G${b}(x); }`, 'void G0(float x) {}'),
      ),
    ],
    [
      'constants',
      inBody(
        'x = K2000;',
        chain(2000, (a, b) => `static const int K${a} = K${b};`, 'static const int K0 = 0;'),
      ),
    ],
    [
      'aliases',
      inBody(
        'T2000 t;',
        chain(2000, (a, b) => `typedef T${b} T${a};`, 'typedef int T0;'),
      ),
    ],
    [
      // The most that the stack ever holds: a body is parsed when a call first reaches it.
      'brackets at the end of deep calls',
      inBody(
        'G7(x);',
        chain(
          7,
          (a, b) => `void G${a}(float x) { ${nest('[unroll] for (;;) ', `G${b}(x);`, '', 9)} }`,
          `void G0(float x) { ${nest('max(1, 1 + ', 'x', ')', 61)}; }`,
        ),
      ),
    ],
  ])('%s nest only so deep', (_, source) => {
    expect(faultsIn(source)).toEqual([expect.stringContaining(' too-deep: ')]);
  });

  test.each([
    ['an array', inBody('float4 a[2000000000];')],
    ['unrolling', inBody('[unroll] for (int i = 0; i < 1000000000; i++) x++;')],
    ['a stated count', inBody('[unroll(5000)] while (x > 0) x--;')],
    ['nested unrolling', inBody(nest('[unroll] for (int i = 0; i < 100; i++) ', ';', '', 6))],
    [
      'inlining',
      inBody(
        'G30(x);',
        chain(30, (a, b) => `void G${a}(inout float x) { G${b}(x); G${b}(x); }`, 'void G0(inout float x) {}'),
      ),
    ],
    [
      'inlining of nothing',
      inBody(
        'G30(s);',
        chain(30, (a, b) => `void G${a}(sampler t) { G${b}(t); G${b}(t); }`, 'sampler s; void G0(sampler t) {}'),
      ),
    ],
  ])('%s is only so large', (_, source) => {
    expect(faultsOf(() => run(source, { x: 1, v: 1, n: 1 }))).toEqual([expect.stringContaining(' too-large: ')]);
  });

  test.each([
    ['a sum', `return 0 ${'+ x '.repeat(5000)};`, 5000 * 600],
    ['`else if`', `${lines(800, (index) => `if (x == ${index}) x = -${index}; else`)} x = 1; return x;`, -600],
    ['`switch`', `switch ((int)x) { ${lines(800, (index) => `case ${index}: return ${2 * index};`)} } return 0;`, 1200],
    ['early returns', `${lines(800, (index) => `if (x < ${index}) return ${index};`)} return 0;`, 601],
  ])('%s may be long', (_, statements, expected) => {
    const source = `float f(float x) { ${statements} }`;
    expect(run(source, { x: 600 })).toBe(expected);
    expect(compileFaults(() => screen(({ uv }) => vec4(callerOf(source)({ x: uv.x }))))).toEqual([]);
  });
});

describe('declarations', () => {
  const library = hlsl`float4 Tint(sampler2D map, float2 uv) { return tex2D(map, uv); }`;

  test('one that differs from the source is refused, with the right one', () => {
    expect(() => library.fn('Tint', { params: { map: texture2d, uv: f32 }, returns: vec4 })).toThrow(
      'Declare it as `{ params: { map: texture2d, uv: vec2 }, returns: vec4 }`.',
    );
    expect(() => library.fn('Tnit', {})).toThrow('The nearest name is `Tint`.');
  });

  test('so is a texture of another kind', () => {
    const tint = library.fn('Tint', { params: { map: texture2d, uv: vec2 }, returns: vec4 });
    expect(() => evaluate(() => tint({ map: textureCube('sky'), uv: 0 }))).toThrow(
      'must be a texture2d, but is textureCube',
    );
  });
});

test('a fault in a template has its line and column, also after an interpolation', () => {
  const count = 2;
  let positions;
  try {
    hlsl`float f() { return first
      + 1; } float g() { f(); int n = ${count /* long */}; return second; }`.fn('g', {});
  } catch (error) {
    positions = error.diagnostics.map(({ position }) => position);
  }
  const own = readFileSync(fileURLToPath(import.meta.url), 'utf8').split('\n');
  expect(positions.map(({ line, column }) => own[line - 1].slice(column - 1, column + 4))).toEqual(['first', 'secon']);
});
