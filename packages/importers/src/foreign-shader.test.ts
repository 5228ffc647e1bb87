import { analyse, cross, crossToTypeScript, dispatch } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { faultsOfWork, imported } from '../../../tests/support/foreign.js';

const vulkan = (declarations, body = '') =>
  `#version 450\nlayout(location = 0) out vec4 color;\n${declarations}\nvoid main() {\n${body}\n}`;

const faultsOf = (name, text, target = 'msl', options = {}) =>
  faultsOfWork(() =>
    target === 'ts' ? crossToTypeScript(imported(name, text, options)) : cross(imported(name, text, options), target),
  );

const codeOf = async (name, text, target, options) => (await cross(imported(name, text, options), target)).code;

const IMAGE = 'layout(binding = 0) uniform sampler2D image;';

test.each([
  [
    'a storage image outside a kernel',
    'layout(binding = 0, rgba8) readonly uniform image2D image;',
    'color = imageLoad(image, ivec2(0));',
  ],
  [
    'a multisampled texture',
    'layout(binding = 0) uniform sampler2DMS image;',
    'color = texelFetch(image, ivec2(0), 0);',
  ],
  ['an array of uniform blocks', 'layout(binding = 0) uniform Data { vec4 a; } all[2];', 'color = all[1].a;'],
  [
    'a depth comparison above mip level 0',
    'layout(binding = 0) uniform sampler2DShadow image;',
    'color.x = textureLod(image, vec3(0), 2.0);',
  ],
  ['64-bit numbers', '', 'color.x = float(double(gl_FragCoord.x) / 3.0);'],
  ['`gl_SampleID`', '', 'color.x = gl_SampleID;'],
  ['`interpolateAt`', 'layout(location = 0) in vec4 a;', 'color = interpolateAtCentroid(a);'],
  ['dual-source blending', 'layout(location = 0, index = 1) out vec4 second;', 'second = vec4(1);'],
])('%s is refused by name, at its use, and only if it is used', async (feature, declarations, body) => {
  expect(await faultsOf('a.frag', vulkan(declarations, body))).toMatchObject([
    { code: 'unsupported', message: expect.stringContaining(`uses ${feature},`), position: { line: 5 } },
  ]);
  expect(await faultsOf('a.frag', vulkan(declarations, 'color = vec4(1);'))).toEqual([]);
});

const TWO_SAMPLERS =
  'layout(binding = 0) uniform texture2D image; layout(binding = 1) uniform sampler a; layout(binding = 2) uniform sampler b;';

test.each([
  ['`gl_PointCoord`', ['wgsl', 'ts'], '', 'color = gl_PointCoord.xyxy;'],
  ['`noperspective`', ['glsl-es', 'wgsl', 'ts'], 'layout(location = 0) noperspective in vec4 a;', 'color = a;'],
  [
    'two samplers on one texture',
    ['glsl-es', 'ts'],
    TWO_SAMPLERS,
    'color = texture(sampler2D(image, a), vec2(0)) + texture(sampler2D(image, b), vec2(0));',
  ],
  [
    'needs its neighbouring pixels',
    ['wgsl', 'ts'],
    IMAGE,
    'color = gl_FragCoord; while (color.x > 0.0) color = texture(image, color.xy);',
  ],
])('%s is refused on %s alone', async (feature, lacking, declarations, body) => {
  for (const target of ['msl', 'glsl-es', 'wgsl', 'spirv', 'ts']) {
    const fault = { message: expect.stringContaining(feature), position: { line: 5 } };
    const expected = lacking.includes(target) ? [fault] : [];
    expect(await faultsOf('a.frag', vulkan(declarations, body), target)).toMatchObject(expected);
  }
});

test('bindings stay, and on WebGPU a combined sampler and push constants get places of their own', async () => {
  const text = vulkan(
    'layout(set = 2, binding = 5) uniform sampler2D image; layout(binding = 3) uniform Unused { float a; }; layout(push_constant) uniform Push { vec2 at; };',
    'color = texture(image, at);',
  );
  const placesOn = async (target) => {
    const { blocks, textures, samplers } = (await cross(imported('a.frag', text), target)).pass;
    return [...blocks, ...textures, ...samplers].map(({ name, group, binding }) => `${name} ${group} ${binding}`);
  };
  expect(await placesOn('wgsl')).toEqual(['Push 0 127', 'image 2 5', 'imageSampler 2 133']);
  expect((await placesOn('spirv')).slice(1)).toEqual(['image 2 5', 'imageSampler 2 5']);
  expect(await codeOf('a.frag', text, 'wgsl')).toMatch(/@group\(0\) @binding\(127\)\s+var<uniform> push/);
});

test('specialisation constants and overrides take given values, and a wrong name or value is refused', async () => {
  const glsl = vulkan(
    'layout(constant_id = 7) const int COUNT = 3; layout(constant_id = 8) const bool ON = false;',
    'color = vec4(COUNT * 2, ON, 0, 0);',
  );
  const wgsl =
    '@id(7) override count: i32 = 3; /* override a: i32; */ override ON = false;\n@fragment fn main() -> @location(0) vec4f { return vec4f(f32(count * 2), f32(ON), 0, 0); }';
  for (const [name, text] of [
    ['a.frag', glsl],
    ['a.wgsl', wgsl],
  ]) {
    expect(await codeOf(name, text, 'glsl-es', { constants: { 7: 5, ON: true } })).toContain(
      'vec4(10.0, 1.0, 0.0, 0.0)',
    );
    expect(await faultsOf(name, text, 'msl', { constants: { off: 1 } })).toMatchObject([{ code: 'bad-option' }]);
    expect(await faultsOf(name, text, 'msl', { constants: { 7: 0.5 } })).toHaveLength(1);
  }
});

test("version 1.00 may use later versions' words as names, and its errors are in its own words", async () => {
  const text = (last) => `precision mediump float;
#define AT(name) texture2D(name, vec2(0.5))
uniform sampler2D texture, maps[2]; const int N = 1 + 1; uniform struct Light { vec3 flat_; } layout[N * 2];
float round(float uint) { return uint + 1.0; }
void main() { vec4 sample = AT(texture) + AT(maps[1]); gl_FragColor = sample * round(${last}); }`;
  const { code, pass } = await cross(imported('a.frag', text('layout[3].flat_.x')), 'glsl-es');
  expect(code).toContain('float round_(float uint_) {');
  expect(pass.blocks).toMatchObject([{ name: 'Uniforms', binding: 0, byteLength: 64 }]);
  expect(pass.textures.map(({ name, binding }) => [name, binding])).toEqual([
    ['texture', 1],
    ['maps_1', 3],
  ]);
  expect(await faultsOf('a.frag', text('missing'))).toMatchObject([
    { message: '`missing`: undeclared identifier.', position: { line: 5, column: 86 } },
  ]);
});

test('a report counts the iterations of loops as other languages write them', () => {
  const samplesOf = (name, text) => analyse(imported(name, text), { costs: true }).shaders[0].variants[0].samples;
  const glsl = (loop) =>
    samplesOf('a.frag', vulkan(IMAGE, `color = vec4(0); ${loop} color += textureLod(image, color.xy, 0.0);`));
  expect(
    ['for (int i = -2; i <= 2; i++)', 'for (float t = 1.0; t > 0.0; t -= 0.25)', 'while (color.x < 1.0)'].map(glsl),
  ).toEqual([
    { min: 5, max: 5 },
    { min: 4, max: 4 },
    { min: 0, max: null },
  ]);
  const wgsl = `@group(0) @binding(0) var image: texture_2d<f32>;
    @fragment fn main() -> @location(0) vec4f { var sum = vec4f(); for (var i = 0u; i < 3u; i++) { sum += textureLoad(image, vec2(i), 0); } return sum; }`;
  expect(samplesOf('a.wgsl', wgsl)).toEqual({ min: 3, max: 3 });
});

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

test('long chains of else if, of cases and of early returns stay within the nesting that targets allow', async () => {
  const chain = (line) =>
    vulkan(`float pick(int k) { ${line} return -1.0; }`, 'color = vec4(pick(int(gl_FragCoord.x)));');
  for (const line of [
    `float x = 0.0; ${repeat(200, (n) => `if (k == ${n}) x = ${n}.5; else`)} x = 1.0; if (k > -9) return x;`,
    `switch (k) { ${repeat(500, (n) => `case ${n}: return ${n}.5;`)} }`,
    repeat(500, (n) => `if (k == ${n}) return ${n}.5;`),
  ])
    expect(await codeOf('a.frag', chain(line), 'wgsl')).toContain('199.5');
});

test.each([
  ['brackets', 'a.frag', vulkan('', `color = ${'('.repeat(5000)}vec4(1)${')'.repeat(5000)};`), 'too-deep'],
  ['operators', 'a.frag', vulkan('', `color = gl_FragCoord${' + color'.repeat(50_000)};`), 'too-large'],
  [
    'branches',
    'a.frag',
    vulkan('', `${repeat(70, (n) => `if (gl_FragCoord.x > ${n}.0) { color.x += 1.0;`)}${'}'.repeat(70)}`),
    'too-deep',
  ],
  [
    'else if',
    'a.frag',
    vulkan('', `${repeat(300, (n) => `if (gl_FragCoord.x > ${n}.0) color.x = ${n}.0; else`)};`),
    'unsupported',
  ],
  [
    'calls',
    'a.frag',
    vulkan(`void f0() { color += 1.0; }\n${repeat(40, (n) => `void f${n + 1}() { f${n}(); f${n}(); }`)}`, 'f40();'),
    'too-large',
  ],
  ['WGSL brackets', 'a.wgsl', `const a = ${'('.repeat(5000)}1${')'.repeat(5000)};`, 'too-deep'],
])('too many %s are refused, and the next shader still compiles', async (_, name, text, code) => {
  expect(await faultsOf(name, text)).toMatchObject([{ code }]);
  expect(await faultsOf('a.frag', vulkan('', 'color = vec4(1);'), 'wgsl')).toEqual([]);
});

test('glslang leaves no handlers on the process', () => {
  imported('a.frag', vulkan(''));
  expect(process.listeners('uncaughtException').map(String)).not.toContain('function(a){throw a;}');
});

test("WGSL may nest comments, and use the name of naga's own loop guard", async () => {
  const text = `/* a /* b */ override c: f32; */ // /*
    override extra = 2;
    @fragment fn main() -> @location(0) vec4f {
      var loop_bound = 3; var sum = vec4f();
      for (var i = 0; i < loop_bound + extra; i++) { sum = sin(sum) + 1; }
      return sum;
    }`;
  expect(await codeOf('a.wgsl', text, 'glsl-es')).toContain('i < 5;');
  expect(await faultsOf('a.wgsl', '/* /* */ @fragment */')).toMatchObject([
    { message: 'This WGSL has no entry point.' },
  ]);
});

test('a default precision holds from its statement on', async () => {
  const text = `precision highp float; uniform float time; varying vec2 at;
    float noise(float x) { return fract(x * 4375.5); }
    precision mediump float; uniform float gain;
    void main() { gl_FragColor = vec4(noise(at.x), sin(time * at.y), gain * gain, 1.0); }`;
  expect((await codeOf('a.frag', text, 'glsl-es')).match(/mediump \w+ \w+/g)).toEqual(['mediump float gainHalf']);
});

test('a default order of matrices holds for the blocks after it', async () => {
  const text = `#version 300 es\nprecision highp float; out vec4 color;
    uniform A { mat2x4 a; }; layout(row_major) uniform; uniform B { mat2x4 b; }; layout(column_major) uniform C { mat2x4 c; };
    void main() { color = a[0] + b[0] + c[0]; }`;
  const { blocks } = (await cross(imported('a.frag', text), 'spirv')).pass;
  expect(blocks.map(({ byteLength }) => byteLength)).toEqual([32, 64, 32]);
});

test.each([
  ['dual-source blending', 'layout(location = 0, index = 1) out vec4 second;', 'second = vec4(1);'],
  ['`pixel_center_integer`', 'layout(pixel_center_integer) in vec4 gl_FragCoord;', ''],
  ['a uniform with an initial value', 'uniform float gain = 2.0;', ''],
  ['`noperspective`', 'noperspective in vec4 a;', 'color = a;'],
])("%s is refused by name in desktop GL's GLSL too", async (feature, declarations, body) => {
  const text = `#version 330\nout vec4 color; ${declarations} void main() { color = gl_FragCoord; ${body} }`;
  expect(await faultsOf('a.frag', text, 'glsl-es')).toMatchObject([
    { code: 'unsupported', message: expect.stringContaining(`uses ${feature},`) },
  ]);
});

test.each(['330', '420 core', '460 core'])('version %s may have loose uniforms and no locations', async (version) => {
  const text = `#version ${version}
    layout(binding = 0) uniform sampler2D image; uniform vec4 tint; in vec2 at; out vec4 color;
    void main() { color = texture2D(image, at) * tint; }`;
  const { blocks, textures } = (await cross(imported('a.frag', text), 'wgsl')).pass;
  expect([...textures, ...blocks].map(({ name, binding }) => `${name} ${binding}`)).toEqual(['image 0', 'Uniforms 1']);
});

test.each([
  ['a block and a texture', 'layout(binding = 0) uniform Data { vec2 at; };', 'texture(image, at)', ['wgsl', 'spirv']],
  [
    'a texture and the sampler of another',
    'layout(binding = 128) uniform sampler2D other;',
    'texture(image, vec2(0)) + texture(other, vec2(0))',
    ['wgsl'],
  ],
])('%s at one binding are refused where they cannot share it', async (_, declaration, color, refusing) => {
  for (const target of ['msl', 'glsl-es', 'wgsl', 'spirv'])
    expect(await faultsOf('a.frag', vulkan(IMAGE + declaration, `color = ${color};`), target)).toMatchObject(
      refusing.includes(target) ? [{ code: 'binding-clash' }] : [],
    );
});

const kernel = (declarations, body) =>
  `#version 450\nlayout(local_size_x = 2) in;\n${declarations}\nvoid main() { ${body} }`;
const OPEN_BUFFER = 'layout(binding = 5) buffer Data { uint count; vec2 items[]; };';

test.each([
  [
    'a format of storage image',
    'layout(binding = 0, rg16f) writeonly uniform image2D image;',
    'imageStore(image, ivec2(0), vec4(0));',
  ],
])('in a kernel, %s is refused by name', async (feature, declarations, body) => {
  expect(await faultsOf('a.comp', kernel(declarations, body))).toMatchObject([
    { code: 'unsupported', message: expect.stringContaining(feature) },
  ]);
});

test("a buffer's length is counted in its elements, and it keeps its binding", async () => {
  const text = kernel(OPEN_BUFFER, 'count = items.length();');
  const Data = new Uint32Array(12);
  dispatch(imported('a.comp', text), { workgroups: [1], storageBuffers: { Data } });
  expect(Data[0]).toBe(5);
  expect(await codeOf('a.comp', text, 'glsl-es')).toMatch(/binding = 5\) buffer/);
  expect(await codeOf('a.comp', text, 'wgsl')).toContain('arrayLength');
});

test("the elements of Vulkan's arrays take bindings that no other stage is likely to have", async () => {
  const declarations = `layout(set = 1, binding = 0) uniform texture2D maps[2][2];
    layout(set = 1, binding = 1) uniform sampler ways[2]; layout(set = 1, binding = 33) uniform sampler2D other;`;
  const body = 'color = texture(sampler2D(maps[1][0], ways[int(gl_FragCoord.x)]), vec2(0)) + texture(other, vec2(0));';
  const { pass } = await cross(imported('a.frag', vulkan(declarations, body)), 'spirv');
  const bindings = Object.fromEntries([...pass.textures, ...pass.samplers].map(({ name, binding }) => [name, binding]));
  expect(bindings).toEqual({ other: 33, otherSampler: 33, maps_1_0: 36, ways_0: 38, ways_1: 39 });
});

test.each([
  ['msl', {}, '[[early_fragment_tests]]'],
  ['hlsl', {}, '[earlydepthstencil]'],
  ['glsl-es', { 'glsl-es': 'gles31' }, 'layout(early_fragment_tests) in;'],
])('early tests before a discard reach %s', async (target, profiles, spelling) => {
  const shader = imported('a.frag', vulkan('layout(early_fragment_tests) in;', 'if (gl_FragCoord.x > 1.0) discard;'));
  expect((await cross(shader, target, { profiles })).code).toContain(spelling);
  await expect(cross(shader, 'wgsl')).rejects.toThrow('early');
});

test.each([
  ['msl', { msl: 'metal-a11' }, '[[base_vertex]]'],
  ['wgsl', {}, 'override mordant_baseVertex'],
  ['glsl-es', {}, 'uniform uint mordant_baseVertex'],
])("Slang's vertex id, which leaves out the base, gets that base in %s", async (target, profiles, spelling) => {
  const text = '#version 460\nvoid main() { gl_Position = vec4(gl_VertexIndex - gl_BaseVertex); }';
  expect((await cross(imported('a.vert', text), target, { profiles })).code.replace('highp uint', 'uint')).toContain(
    spelling,
  );
});

test('an array of textures of no fixed length takes one from a constant of its name', async () => {
  const text = vulkan(
    'layout(set = 0, binding = 0) uniform sampler2D maps[];',
    'color = texture(maps[int(gl_FragCoord.x)], vec2(0));',
  ).replace('\n', '\n#extension GL_EXT_nonuniform_qualifier : require\n');
  const { pass } = await cross(imported('a.frag', text, { constants: { maps: 3 } }), 'wgsl');
  expect(pass.textures.map(({ name }) => name)).toEqual(['maps_0', 'maps_1', 'maps_2']);
});
