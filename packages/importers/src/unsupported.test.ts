/** What the importers cannot keep, they refuse by name and at its line. Each source has its feature on the line marked `HERE`. */

import { evaluate, f32, texture2d, vec2, vec4 } from 'mordant';
import { cross, crossToTypeScript } from 'mordant/compiler';
import { glsl, hlsl } from 'mordant/import';
import { expect, test } from 'vitest';
import { faultsOfWork, imported } from '../../../tests/support/foreign.js';
import { faultsIn } from '../../../tests/support/hlsl.js';

const faultsOf = (name, content, target = 'spirv') =>
  faultsOfWork(() =>
    target === 'ts' ? crossToTypeScript(imported(name, content)) : cross(imported(name, content), target),
  );

const refusal = (feature, text) => [
  {
    code: 'unsupported',
    message: expect.stringContaining(feature),
    position: { line: text.split('\n').findIndex((line) => line.includes('HERE')) + 1 },
  },
];

const vulkan = (extension, declarations, body) => `#version 450
  ${extension && `#extension ${extension} : require`}
  layout(location = 0) out vec4 color;
  ${declarations}
  void main() {
    color = gl_FragCoord;
    ${body} // HERE
  }`;

const PLACE =
  'layout(buffer_reference) buffer Place { vec4 at; }; layout(push_constant) uniform Push { Place place; };';

test.each([
  ['a buffer reference', 'GL_EXT_buffer_reference', PLACE, 'color = place.at;'],
  ['a buffer reference', 'GL_EXT_buffer_reference', PLACE, 'Place copy = place; color = copy.at;'],
  [
    'an array of textures of no fixed length',
    'GL_EXT_nonuniform_qualifier',
    'layout(binding = 0) uniform sampler2D all[];',
    'color = texture(all[int(color.x)], color.xy);',
  ],
  ['subgroup operations', 'GL_KHR_shader_subgroup_arithmetic', '', 'color = subgroupAdd(color);'],
  ['subgroup operations', 'GL_ARB_shader_ballot', '', 'color = readFirstInvocationARB(color);'],
  ['a shader clock', 'GL_ARB_shader_clock', '', 'color.xy = clock2x32ARB();'],
  ['`gl_FragStencilRefARB`', 'GL_ARB_shader_stencil_export', '', 'gl_FragStencilRefARB = 1;'],
  ['a fine derivative', '', '', 'color = dFdxFine(color);'],
  ['64-bit numbers', '', '', 'double wide = 1.0; color.x = float(wide);'],
])("%s in Vulkan's GLSL (%s)", async (feature, ...parts) => {
  const text = vulkan(...parts);
  expect(await faultsOf('a.frag', text)).toMatchObject(refusal(feature, text));
});

test.each([
  ['an external texture', 'a.frag', '\nuniform samplerExternalOES video; // HERE\nvoid main() {}'],
  ['framebuffer fetch', 'a.frag', 'void main() {\ngl_FragColor = gl_LastFragData[0]; // HERE\n}'],
  ['framebuffer fetch', 'a.frag', '#version 300 es\ninout highp vec4 color; // HERE\nvoid main() {}'],
  ['multiview', 'a.vert', '#version 300 es\nlayout(num_views = 2) in; // HERE\nvoid main() {}'],
  ['fixed-function state', 'a.vert', 'void main() {\ngl_Position = gl_Vertex; // HERE\n}'],
  ['invariant(all)', 'a.vert', '\n#pragma STDGL invariant(all) // HERE\nvoid main() { gl_Position = vec4(1); }'],
  [
    '`origin_upper_left`',
    'a.frag',
    '#version 330\nlayout(origin_upper_left) in vec4 gl_FragCoord; // HERE\nvoid main() {}',
  ],
  [
    '`pixel_center_integer`',
    'a.frag',
    '#version 450\nlayout(pixel_center_integer) in vec4 gl_FragCoord; // HERE\nvoid main() {}',
  ],
  [
    'a write to a storage buffer outside a kernel',
    'a.frag',
    '#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() {\natomicAdd(n, 1u); // HERE\nif (n > 1u) discard;\n}',
  ],
  [
    'both reads and writes of `image`',
    'a.comp',
    '#version 450\nlayout(binding = 0, rgba8) uniform image2D image;\nvoid main() {\nvec4 old = imageLoad(image, ivec2(0)); // HERE\nimageStore(image, ivec2(1), old);\n}',
  ],
  [
    'an atomic operation on an image',
    'a.comp',
    '#version 450\nlayout(binding = 0, r32ui) uniform uimage2D image;\nvoid main() {\nimageAtomicAdd(image, ivec2(0), 1u); // HERE\n}',
  ],
  [
    'orders coherent storage between workgroups',
    'a.comp',
    '#version 450\nlayout(binding = 0) coherent buffer B { uint done, sum; };\nvoid main() {\nsum = 1u;\nmemoryBarrierBuffer(); // HERE\natomicAdd(done, 1u);\n}',
  ],
  [
    'more than 128 textures',
    'a.frag',
    '#version 450\nlayout(set = 0, binding = 0) uniform sampler2D all[129];\nvoid main() {\ngl_FragDepth = texture(all[int(gl_FragCoord.x)], vec2(0)).x; // HERE\n}',
  ],
  [
    '`volatile`',
    'a.comp',
    '#version 450\nlayout(binding = 0) volatile buffer B { uint ready; };\nvoid main() {\nready = 1u; // HERE\n}',
  ],
])('%s in %s', async (feature, name, text) => {
  expect(await faultsOf(name, text)).toMatchObject(refusal(feature, text));
});

const wgsl = (declarations, body) => `${declarations}
  @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var color = at;
    ${body}
    return color;
  }`;

const IMAGE = '@group(0) @binding(0) var image:';

test.each([
  ['an external texture', `\n${IMAGE} texture_external; // HERE`, 'color = textureLoad(image, vec2i(0));'],
  [
    'a multisampled texture',
    `${IMAGE} texture_multisampled_2d<f32>;`,
    'color = textureLoad(image, vec2i(0), 0); // HERE',
  ],
  ['`bitcast`', 'enable f16; alias Pair = vec2<f16>;', 'color = vec2f(bitcast<Pair>(at.x)).xyxy; // HERE'],
  [
    '`bitcast`',
    'enable f16;',
    'color = bitcast<vec4f>(vec4i(at)) + bitcast<f32>(1);\ncolor = vec2f(bitcast<f32>(vec2h(at.xy))).xyxy; // HERE',
  ],
  ['a ray query', 'enable wgpu_ray_query;', 'var query: ray_query;\nrayQueryTerminate(&query); // HERE'],
  [
    'subgroup operations',
    'fn sum(v: vec4f) -> vec4f {\nlet twice = v * 2;\nreturn subgroupAdd(twice); // HERE\n}',
    'color = sum(at);',
  ],
  [
    'a fine derivative',
    'struct Pair { a: f32, b: f32 }',
    `for (var i = 0; i < 2; i++) { /* ; { */ if at.x > 1 { continue; } else if at.y > 1 { break; } else {} }
     switch i32(at.x) { case 0, 1: { color.x = 1; } default { { color.y = 1; } } }
     loop { color.z += 1; continuing { color.w += 1; break if color.z > 4; } }
     color = dpdxFine(at); // HERE`,
  ],
])('%s in WGSL, after which the next shader still compiles', async (feature, declarations, body) => {
  const text = wgsl(declarations, body);
  expect(await faultsOf('a.wgsl', text)).toMatchObject(refusal(feature, text));
  expect(await faultsOf('a.wgsl', wgsl('', ''), 'wgsl')).toEqual([]);
});

test('WGSL that exhausts naga is too large', async () => {
  const faults = await faultsOf('a.wgsl', wgsl('', `color = at${' + at'.repeat(50_000)};`));
  expect(faults).toMatchObject([{ code: 'too-large' }]);
});

test('an invariant varying stays so in GLSL ES and SPIR-V, and is refused elsewhere', async () => {
  const text =
    'attribute vec4 at; invariant varying vec4 shade;\nvoid main() { gl_Position = at; shade = at * at; } // HERE';
  expect((await cross(imported('a.vert', text), 'glsl-es')).code).toContain('invariant out vec4 shade;');
  const { code } = await cross(imported('a.vert', text), 'spirv');
  expect((await cross(imported('a.spv', code), 'glsl-es')).code).toContain('invariant out vec4 shade;');
  for (const target of ['msl', 'wgsl', 'ts'])
    expect(await faultsOf('a.vert', text, target)).toMatchObject(refusal('`invariant`', text));
});

const Op = { Extension: 10, Load: 61, Decorate: 71, FMul: 133, ExecutionModeId: 331, DecorateString: 5632 };

/** A small module of ours, with the instructions that `extra` gives before its first decoration. It can change the others. */
async function spirvWith(extra) {
  const { code } = await cross(imported('a.frag', vulkan('', '', 'color *= color;')), 'spirv');
  const words = [...new Uint32Array(code.slice().buffer)];
  const all = [];
  for (let at = 5; at < words.length; at += words[at] >>> 16)
    all.push([words[at] & 0xffff, ...words.slice(at + 1, at + (words[at] >>> 16))]);
  const find = (wanted) => all.find(([opcode]) => opcode === wanted);
  const [OpEntryPoint, product] = [15, find(Op.FMul)[2]];
  all.splice(
    all.indexOf(find(Op.Decorate)),
    0,
    ...extra({ entry: find(OpEntryPoint)[2], product, load: find(Op.Load) }),
  );
  const encoded = all.flatMap(([opcode, ...operands]) => [((operands.length + 1) << 16) | opcode, ...operands]);
  return new Uint8Array(Uint32Array.from([...words.slice(0, 5), ...encoded]).buffer);
}

test.each([
  ['a rounding mode', ({ product }) => [[Op.Decorate, product, 39, 1]]],
  ['decoration 6000', ({ product }) => [[Op.Decorate, product, 6000]]],
  ['decoration 6001', ({ entry }) => [[Op.DecorateString, entry, 6001, 0]]],
  ['execution mode 6002', ({ entry }) => [[Op.ExecutionModeId, entry, 6002]]],
  ['opcode 6003', () => [[6003, 1]]],
  ['`volatile`', ({ load }) => (load.push(1), [])],
])('%s in SPIR-V', async (feature, extra) => {
  expect(await faultsOf('a.spv', await spirvWith(extra))).toMatchObject([
    { code: 'unsupported', message: expect.stringContaining(`uses ${feature},`) },
  ]);
});

test("SPIR-V's hints are passed over, and a feature with no name comes with the module's extensions", async () => {
  const userSemantic = await spirvWith(({ product }) => [[Op.DecorateString, product, 5635, 0]]);
  expect(await faultsOf('a.spv', userSemantic)).toEqual([]);
  const name = [...new Uint32Array(new TextEncoder().encode('SPV_X_y\0').buffer)];
  const [{ notes }] = await faultsOf('a.spv', await spirvWith(() => [[Op.Extension, ...name], [6003]]));
  expect(notes).toMatchObject([{ message: expect.stringContaining('`SPV_X_y`') }]);
});

test('HLSL refuses a fine derivative, and an initial value that changes another variable', () => {
  expect(faultsIn('float f(float x) { return ddx_fine(x); }')).toEqual([expect.stringMatching(/^1:27 .*`ddx_fine`/)]);
  const counting = 'static int count; int Next() { return count++; }\nstatic int a = Next(), b = Next();';
  expect(faultsIn(`${counting} int f() { return b; }`)).toEqual([expect.stringMatching(/^2:24 .*changes a `static`/)]);
  expect(faultsIn('static int a = 2; int Get() { return a; } static int b = Get(); int f() { return b; }')).toEqual([]);
});

test.each([
  ['HLSL', hlsl, 'static'],
  ['GLSL', glsl, ''],
])('a call that only prepares a global of %s for a later call is refused', (_, language, word) => {
  const source = language.source(`${word} float seed; void Seed(float x) { seed = x; }
    void Cut(float x) { seed = x; if (seed < 0.0) discard; }`);
  const call = (name) => evaluate(() => (source.fn(name, { params: { x: f32 } })({ x: 1 }), f32(2)));
  expect(() => call('Seed')).toThrow('`Seed` only sets variables of its source');
  expect(call('Cut')).toBe(2);
});

test.each([
  ['sampler_point_clamp', {}, "{ filter: 'nearest', wrap: 'clamp-to-edge' }"],
  ['sampler_point_clamp', { filter: 'nearest', wrap: 'clamp-to-edge' }, undefined],
  ['Smp_ClampU_RepeatV_Linear', {}, "{ filter: 'linear', wrap: ['clamp-to-edge', 'repeat'] }"],
  ['s_trilinear_repeat_sampler', {}, undefined],
  ['sampler_PointClampMap', {}, undefined],
])("Unity's %s must agree with a texture of %o", async (name, options, advice) => {
  const read = hlsl
    .source(
      `Texture2D _PointClampMap; SamplerState ${name};
       float4 Inner(SamplerState given, float2 uv) { return _PointClampMap.Sample(given, uv); }
       float4 Read(float2 uv) { return Inner(${name}, uv); }`,
    )
    .fn('Read', { params: { uv: vec2, _PointClampMap: texture2d }, returns: vec4 });
  const textures = { map: { width: 1, height: 1, data: new Float32Array(4) } };
  const faults = await faultsOfWork(() =>
    evaluate(read, { uv: 0, _PointClampMap: texture2d('map', options) }, { textures }),
  );
  expect(faults.map(({ fix }) => /`(.*)`/.exec(fix)[1])).toEqual(advice ? [advice] : []);
});
