/** Includes what `export` writes in shaders written by hand, has each judged, and draws it against the evaluator. */

import { join } from 'node:path';
import { evaluate, fullscreen, texture2d } from 'mordant';
import { hsvToRgb } from 'mordant/materials';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { drawWithVkd3d } from '../../tools/conformance/direct3d/rig.js';
import { drawPreparedOnMesa } from '../../tools/conformance/egl/draw.js';
import { judge } from '../../tools/conformance/judges.js';
import { findDifference } from '../../tools/conformance/rigs.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { DYE_TABLE } from '../support/dye-table.js';
import * as fns from '../support/include-functions.js';
import { Project, ROOT } from '../support/project.js';
import { paint } from '../support/textures.js';

const FUNCTIONS = join(ROOT, 'tests/support/include-functions.ts');
const DYE = join(ROOT, 'examples/export/dye.ts');

function exported(file, language, ...args) {
  const { status, stdout, stderr } = new Project().run('export', file, '--to', language, '--no-config', ...args);
  expect(status, stderr).toBe(0);
  return stdout;
}

const list = (numbers) => numbers.map((number) => number.toFixed(6)).join(', ');
const padded = (...values) => [...values.flat().map(Number), 0, 0, 0, 0].slice(0, 4);

// No matrix is symmetric. These are by columns, and HLSL is given the same matrices by rows.
const [TURN, FRAME] = [
  [2, 1, -3, 0.5],
  [1, 2, 3, 5, -7, 11],
];
const [TURN_ROWS, FRAME_ROWS] = ['float2x2(2, -3, 1, 0.5)', 'float3(1, 3, -7), float3(2, 5, 11)'];

const lit = evaluate(fns.shade, { lamp: { color: [0.1, 0.5, 0.75], isOn: true, turn: TURN }, at: [4, 2.5], unused: 9 });
const split = evaluate(fns.Split, { m: FRAME, v: [1, 0.5, 2] });

/**
 * Each case is a pixel. `one` is 1, but no compiler knows that. The GLSL is also the WGSL, with its types respelt. A case
 * for HLSL is statements that set `r`, and `node` does so through the entry points for Shader Graph, whose precision is `$`.
 */
const CASES = [
  {
    expected: padded(evaluate(hsvToRgb, { hsv: [0.6, 0.8, 0.9] })),
    glsl: 'vec4(hsvToRgb(vec3(0.6, 0.8, 0.9) * one), 0.0)',
    hlsl: 'r.xyz = hsvToRgb(float3(0.6, 0.8, 0.9) * one);',
    node: '$3 c; hsvToRgb_$($3(0.6, 0.8, 0.9) * one, c); r.xyz = c;',
  },
  {
    expected: padded(evaluate(fns.hash, { cell: [-3, 70] })),
    glsl: 'vec4(hash(ivec2(-3, 70) * int(one)), 0.0, 0.0)',
    hlsl: 'r.xy = hash(int2(-3, 70) * int(one));',
    node: '$2 h; hash_$($2(-2.999, 69.999) * one, h); r.xy = h;',
  },
  {
    expected: padded(lit.color, lit.count),
    glsl: `vec4(shade(Lamp(vec3(0.1, 0.5, 0.75), true, mat2(${list(TURN)})), vec2(4.0, 2.5) * one, 9.0).color, float(shade(Lamp(vec3(0.0), false, mat2(${list(TURN)})), vec2(4.0, 2.5), 9.0).count))`,
    hlsl: `Lamp lamp = {float3(0.1, 0.5, 0.75), true, ${TURN_ROWS}}; Lit l = shade(lamp, float2(4, 2.5) * one, 9); r = float4(l.color, l.count);`,
    node: `$3 c; $ n; shade_$($3(0.1, 0.5, 0.75), 1, ${TURN_ROWS}, $2(4, 2.5) * one, 9, c, n); r = float4(c, n);`,
  },
  {
    expected: padded(evaluate(fns.project, { frame: FRAME, position: [1, 0.5, 2] })),
    glsl: `vec4(project(mat3x2(${list(FRAME)}), vec3(1.0, 0.5, 2.0) * one), 0.0, 0.0)`,
    hlsl: `r.xy = project(float2x3(${FRAME_ROWS}), float3(1, 0.5, 2) * one);`,
    node: `$2 p; project_$(${FRAME_ROWS}, $3(1, 0.5, 2) * one, p); r.xy = p;`,
  },
  {
    expected: padded(evaluate(fns.undo, { turn: TURN }).slice(0, 2)),
    glsl: `vec4(undo(mat2(${list(TURN)}) * one) * vec2(1.0, 0.0), 0.0, 0.0)`,
    hlsl: `r.xy = mul(undo(${TURN_ROWS} * one), float2(1, 0));`,
    node: `$2x2 m; undo_$(${TURN_ROWS} * one, m); r.xy = mul(m, float2(1, 0));`,
  },
  {
    expected: padded(evaluate(fns.wrapped, { cell: [5, -8], bits: 7, flips: [true, false] })),
    glsl: 'vec4(vec2(wrapped(ivec2(5, -8) * int(one), 7u, bvec2(true, false))), 0.0, 0.0)',
    hlsl: 'r.xy = wrapped(int2(5, -8) * int(one), 7u, bool2(true, false));',
    node: '$2 w; wrapped_$($2(5, -8) * one, 7, $2(1, 0), w); r.xy = w;',
  },
  {
    // These are exact in half precision.
    expected: padded(evaluate(fns.soft, { color: [0.5, 0.25, 1.5], amount: 0.375 })),
    glsl: 'vec4(soft(vec3(0.5, 0.25, 1.5) * one, 0.375), 0.0)',
    hlsl: 'r.xyz = soft(float3(0.5, 0.25, 1.5) * one, 0.375);',
    node: '$3 c; soft_$($3(0.5, 0.25, 1.5) * one, 0.375, c); r.xyz = c;',
  },
  {
    expected: padded(evaluate(fns.sums, { weights: [1, 10, 100], count: 2, doubles: true })[0]),
    glsl: 'vec4(sums(float[3](1.0, 10.0, 100.0), 2 * int(one), true)[0], 0.0, 0.0, 0.0)',
    hlsl: 'float w[3] = {1, 10, 100}; float s[2] = sums(w, 2 * int(one), true); r.x = s[0];',
    node: '$ a, b; sums_$(1, 10, 100, 2 * one, 1, a, b); r.x = a * b;',
  },
  {
    expected: [(2 * 5 + 3 * 7 + 4 - 0.5) * 3, 1, 0, 0],
    glsl: 'vec4(switch_(struct_(2.0, 3.0), 4.0, vec2(5.0, 7.0), 0.5, 3.0 * one), float(isBright(vec3(one))), 0.0, 0.0)',
    hlsl: 'struct_ odd = {2, 3}; r.x = switch_(odd, 4, float2(5, 7), 0.5, 3 * one); r.y = isBright((float3)one);',
    node: '$ a, b; switch_$(2, 3, 4, $2(5, 7), 0.5, 3 * one, a); isBright_$(($3)one, b); r.xy = float2(a, b);',
  },
  {
    expected: padded(split.product, split.returned),
    glsl: `vec4(Split(mat3x2(${list(FRAME)}), vec3(1.0, 0.5, 2.0) * one).product, Split(mat3x2(${list(FRAME)}), vec3(one)).returned, 0.0)`,
    hlsl: `SplitOutputs s = Split(float2x3(${FRAME_ROWS}), float3(1, 0.5, 2) * one); r.xyz = float3(s.product, s.returned);`,
    node: `$2 p; $ m; Split_$(${FRAME_ROWS}, $3(1, 0.5, 2) * one, p, m); r.xyz = float3(p, m);`,
  },
  {
    expected: [2, 0, 0, 4],
    glsl: 'tinted(vec2(0.75, 0.25), vec4(2.0, 3.0, 1.0, 4.0) * one, IMAGE)',
    hlsl: 'r = tinted(float2(0.75, 0.25), float4(2, 3, 1, 4) * one, image, state);',
    node: 'UnityTexture2D t; t.tex = image; t.samplerstate = state; $4 c; tinted_$($2(0.75, 0.25), $4(2, 3, 1, 4) * one, t, c); r = c;',
  },
  ...DYE_TABLE.map(({ color, hsv, mask, gradient, result }) => {
    const args = (vector) =>
      `${vector}(${list(color)}) * one, hsvToRgb(${vector}(${list(hsv)})), ${list([mask, gradient])}`;
    const curve = list([1.1, 0.5, 8, 0.02, 0.25]);
    return {
      expected: padded(result),
      glsl: `vec4(dyeRegion(${args('vec3')}, DyeCurve(${curve})), 0.0)`,
      hlsl: `DyeCurve curve = {${curve}}; r.xyz = dyeRegion(${args('float3')}, curve);`,
      node: `$3 c; dyeRegion_$(${args('float3')}, ${curve}, c); r.xyz = c;`,
    };
  }),
];

const asWgsl = (glsl) =>
  glsl
    .replace('float[3]', 'array<f32, 3>')
    .replace(/\b(vec\d|mat3x2)\(/g, '$1f(')
    .replace(
      /\b(mat2|ivec2|bvec2|float|int)\(/g,
      (_, type) => `${{ mat2: 'mat2x2f', ivec2: 'vec2i', bvec2: 'vec2<bool>', float: 'f32', int: 'i32' }[type]}(`,
    )
    .replace('IMAGE', 'image, state');

const each = (spell) => CASES.map(spell).join('\n');

/** As Unity declares it, but for the members that no entry point uses. */
const UNITY =
  '#define UNITY_TEXTURE_INCLUDED\n#define real half\nstruct UnityTexture2D { Texture2D tex; SamplerState samplerstate; };';

const hlslWith =
  (statementsOf, before = '') =>
  (includes) => `${before}
${includes}
Texture2D<float4> image : register(t0);
SamplerState state : register(s0);
float4 main(float4 position : SV_Position) : SV_Target {
  float one = position.y * 2;
  float4 color = 0;
  ${each((item, index) => `{ float4 r = 0; ${statementsOf(item)} if (int(position.x) == ${index}) color = r; }`)}
  return color;
}`;

// An include must not count on the host's default precision.
const glslHost = (includes, version = '300 es') => `#version ${version}
precision mediump float;
precision mediump int;
${includes}
precision highp float;
uniform highp sampler2D cloth;
out vec4 color;
void main() {
  float one = gl_FragCoord.y * 2.0;
  color = vec4(0.0);
  ${each(({ glsl }, index) => `{ vec4 r = ${glsl.replace('IMAGE', 'cloth')}; if (int(gl_FragCoord.x) == ${index}) color = r; }`)}
}`;

const wgslHost = (includes, { textures: [image], samplers: [state] }) => `${includes}
@group(${image.group}) @binding(${image.binding}) var image: texture_2d<f32>;
@group(${state.group}) @binding(${state.binding}) var state: sampler;
@fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let one = position.y * 2.0;
  var color = vec4f();
  ${each(({ glsl }, index) => `color = select(color, ${asWgsl(glsl)}, i32(position.x) == ${index});`)}
  return color;
}`;

/** Its fragment stage is replaced, and the rest gives a vertex stage and binds a texture. */
const cloth = texture2d('cloth', { filter: 'nearest' });
const SCENE = {
  width: CASES.length,
  height: 1,
  textures: { cloth: paint(2, (u, v) => [Number(u > 0.5), Number(v > 0.5), 0, 1]) },
  draws: [{ shader: fullscreen('frame', { fragment: ({ uv }) => cloth.sample(uv) }) }],
};

async function expectToDraw(target, extension, hostOf, draw) {
  const prepared = await prepareScene(SCENE, target);
  const [first] = prepared.draws;
  const fragment = hostOf(first.pass);
  expect(await judge(`host.fragment.${extension}`, fragment)).toBe('');
  const picture = await draw({ ...prepared, draws: [{ ...first, code: { ...first.code, fragment } }] });
  const expected = CASES.flatMap((item) => item.expected);
  expect(findDifference(picture, expected, SCENE, { error: 2e-5 })).toBeUndefined();
}

/** A second file with other functions, which needs the same helpers, and has a function and a struct of the first. */
function otherInclude(language, ...args) {
  const project = new Project({
    'include-functions.ts': `import { bool, fn, inverse, mat2, select, struct, vec3 } from 'mordant';
import { hsvToRgb } from 'mordant/materials';
export { hash } from 'mordant/materials';
const Lamp = struct('Lamp', { color: vec3, isOn: bool, turn: mat2 });
export const other = fn('other', { params: { lamp: Lamp }, returns: vec3,
  body: ({ lamp }) => select(lamp.isOn, hsvToRgb({ hsv: lamp.color }), vec3(inverse(lamp.turn) * lamp.color.xy, 1)) });`,
  });
  return exported(join(project.folder, 'include-functions.ts'), language, ...args);
}

/** Where there are guards, the first file is included twice. */
function includesOf(language) {
  const [own, dye] = [exported(FUNCTIONS, language), exported(DYE, language)];
  return language === 'wgsl'
    ? own + dye + otherInclude(language, '--prefix', 'other_')
    : otherInclude(language) + own + dye + own;
}

describe('HLSL', () => {
  let includes;
  const expectHost = (host) =>
    expectToDraw('hlsl', 'hlsl', () => host((includes ??= includesOf('hlsl'))), drawWithVkd3d);

  test('its functions compute what the evaluator does, outside Unity', () => expectHost(hlslWith(({ hlsl }) => hlsl)));

  test.each(['float', 'half'])('so do the _%s entry points for Shader Graph', (precision) =>
    expectHost(hlslWith(({ node }) => node.replaceAll('$', precision), UNITY)),
  );
});

test('GLSL computes what the evaluator does, in a host of medium precision, and is desktop GLSL too', async () => {
  const includes = includesOf('glsl');
  await expectToDraw('glsl-es', 'glsl', () => glslHost(includes), drawPreparedOnMesa);
  expect(await judge('host.fragment.glsl', glslHost(includes, '330 core'))).toBe('');
});

describe('WGSL', () => {
  let browser;
  beforeAll(async () => void (browser = await BrowserRig.launch()));
  afterAll(() => browser?.close());

  test('it computes what the evaluator does', () =>
    expectToDraw(
      'wgsl',
      'wgsl',
      (pass) => wgslHost(includesOf('wgsl'), pass),
      (scene) => browser.drawOnWebGpu(scene),
    ));
});
