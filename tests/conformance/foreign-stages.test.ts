/** What a foreign shader shares with its host and with the other stage. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cross } from 'mordant/compiler';
import { importShaders } from 'mordant/import';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { judge } from '../../tools/conformance/judges.js';
import { Rigs } from '../../tools/conformance/rigs.js';
import { differences, pictureOf, sceneOf } from '../support/conformance.js';
import { drawable, faultsOfWork, imported, throughTypeScript } from '../support/foreign.js';
import { bytesOf } from '../support/glsl-packages.js';
import { ROOT } from '../support/project.js';
import { paint } from '../support/textures.js';

const TARGET_RIGS = ['evaluator', 'webgl2', 'webgpu', 'msl', 'hlsl'];

let rigs;
beforeAll(async () => void (rigs = await Rigs.start()));
afterAll(() => rigs?.close());

const drawOn = async (scene, names = TARGET_RIGS) => (await rigs.draw([scene], names))[0];

async function blocksOf(shaders, uniforms) {
  const passes = await Promise.all(shaders.map(async (shader) => (await cross(shader, 'spirv')).pass));
  return Object.fromEntries(
    passes.flatMap(({ blocks }) => blocks.map((block) => [block.name, bytesOf(block, uniforms)])),
  );
}

const CORNERS = [-1, -1, 3, -1, -1, 3];

test("WebGL's stages link by name, although they declare their varyings in different orders", async () => {
  const [vertex, fragment] = ['vert', 'frag'].map(
    (extension) => importShaders(join(ROOT, `examples/foreign/water.${extension}`))[0],
  );
  const uniforms = { transform: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], deepColor: [0, 0.5, 1] };
  const draw = {
    blocks: await blocksOf([vertex, fragment], uniforms),
    attributes: { position: CORNERS, height: [0.25, 0.25, 0.25] },
  };
  const textures = { floorMap: paint(1, () => [1, 0, 0, 1]) };
  const scene = sceneOf(drawable(fragment, vertex), 2, 2, { ...draw, textures });
  const typescript = await drawShipped(sceneOf(await throughTypeScript(fragment, vertex), 2, 2, { ...draw, textures }));
  const expected = pictureOf(scene, () => [0.25, 0.375, 0.75, 1]);
  expect(differences({ ...(await drawOn(scene)), typescript }, scene, expected, () => ({ error: 2e-3 }))).toEqual({});
});

test('matrices, arrays and structs cross between stages, and a position is not flipped', async () => {
  const shared = 'struct Pair { vec2 a; float b; };';
  const vertex = imported(
    'a.vert',
    `#version 300 es\n${shared} in vec2 corner; out float height; flat out Pair pair; centroid out mat2 turn; flat out int ids[2];
    void main() { height = corner.y; pair = Pair(vec2(1, 2), 3.0); turn = mat2(4); ids = int[](5, 6 + gl_InstanceID); gl_Position = vec4(corner, 0.5, 1); }`,
  );
  const fragment = imported(
    'a.frag',
    `#version 300 es\nprecision highp float; ${shared} in float height; flat in Pair pair; centroid in mat2 turn; flat in int ids[2];
    out vec4 color; void main() { color = vec4(height, pair.a.y + pair.b, turn[1][1], ids[int(gl_FragCoord.x * 2.0)]); }`,
  );
  const scene = sceneOf(drawable(fragment, vertex), 1, 2, { attributes: { corner: CORNERS } });
  const { webgl2, ...others } = await drawOn(scene);
  const rows = [
    [0.5, 5, 4, 6],
    [-0.5, 5, 4, 6],
  ];
  expect(differences(others, scene, rows.flat(), () => ({ error: 1e-5 }))).toEqual({});
  // GL's first row is at the bottom of clip space, as it was for the source.
  expect(differences({ webgl2 }, scene, rows.toReversed().flat(), () => ({ error: 1e-5 }))).toEqual({});
});

/** Writes a vertex stage to a file, and imports it and a fragment stage that links with it. */
function pairOf(vertexText, fragmentText) {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-pair-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const vertex = join(folder, 'a.vert');
  writeFileSync(vertex, vertexText);
  return [imported('a.frag', fragmentText, { vertex }), importShaders(vertex)[0]];
}

test("a varying that only the fragment stage declares keeps clear of the other's matrix", async () => {
  const [fragment] = pairOf(
    'attribute vec4 p; varying mat2 turn; void main() { turn = mat2(p); gl_Position = p; }',
    'varying vec2 unused; varying mat2 turn; void main() { gl_FragColor = turn[1].xyxy; }',
  );
  expect((await cross(fragment, 'wgsl')).code).toContain('@location(1) turn_1');
});

test("in TypeScript, Vulkan's stages keep their own push constants, widths and interpolation", async () => {
  const pair = pairOf(
    `#version 450
    layout(push_constant) uniform Push { float scale; }; layout(location = 0) in vec2 corner;
    layout(location = 0) out vec3 wide; layout(location = 1) out float first;
    void main() { wide = vec3(3, 4, 12) * scale; first = corner.x; gl_Position = vec4(corner, 0.5, 1); }`,
    `#version 450
    layout(push_constant) uniform Push { layout(offset = 8) float scale; };
    layout(location = 0) in vec2 narrow; layout(location = 1) flat in float first; layout(location = 0) out vec4 color;
    void main() { color = vec4(length(narrow), first, scale, 1); }`,
  );
  const bytes = new Uint8Array(Float32Array.of(2, 0, 7, 0).buffer);
  const draw = { blocks: { Push: bytes, Push2: bytes }, attributes: { corner: CORNERS } };
  expect([...(await drawShipped(sceneOf(await throughTypeScript(...pair), 1, 1, draw)))]).toEqual([10, -1, 7, 1]);
  const unlinked = imported('b.vert', 'void main() { gl_Position = vec4(0); }');
  expect(await faultsOfWork(() => throughTypeScript(pair[0], unlinked))).toMatchObject([{ code: 'type-mismatch' }]);
});

test('a position comes out of every language as it went in', async () => {
  const sources = {
    'a.vert': '#version 450\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }',
    'a.wgsl': '@vertex fn main(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }',
  };
  const fragment = imported(
    'a.frag',
    '#version 450\nlayout(location = 0) out vec4 color; void main() { color = vec4(1); }',
  );
  const upperHalf = { attributes: { p: [-1, 0, 0, 1, 3, 0, 0, 1, -1, 4, 0, 1] } };
  for (const [name, text] of Object.entries(sources)) {
    const again = imported('again.spv', (await cross(imported(name, text), 'spirv')).code);
    const scene = sceneOf(drawable(fragment, again), 1, 2, upperHalf);
    expect(differences(await drawOn(scene, ['webgpu', 'msl', 'hlsl']), scene, [1, 1, 1, 1, 0, 0, 0, 0])).toEqual({});
  }
});

/** Each level has its own grey, so a picture shows which one a sample read. */
const LEVELS = {
  width: 64,
  height: 64,
  levels: [64, 32, 16, 8, 4, 2, 1].map((side, level) => new Uint8Array(4 * side * side).fill(40 * level)),
};

test.each([
  [
    'under a branch, after a change to its coordinates',
    'if (at.x < 0.5) { at *= 2.0; if (at.y < 1.0) at *= 2.0; color = texture2D(image, at); }',
  ],
  [
    'after an early return',
    'gl_FragColor = color; if (at.x > 0.5) return; for (int i = 0; i < 2; i++) { at *= 2.0; color += 0.5 * texture2D(image, at); }',
  ],
  [
    'in a loop that pixels leave',
    'for (float t = 1.0; t < 4.0; t += 1.0) { if (t > 4.0 * floor(at.x * 4.0) / 4.0) break; at.y *= 2.0; color = texture2D(image, at); }',
  ],
  [
    'in a loop under a branch, with a discard',
    'if (at.y < 0.5) { for (int i = 1; i < 3; i++) { if (at.x < 0.25) discard; color += 0.5 * texture2D(image, at * float(i)); } }',
  ],
])('a sample %s reads the level that it reads on WebGL', async (_, body) => {
  const fragment = `precision highp float; uniform sampler2D image;
    void main() { vec2 at = gl_FragCoord.xy / 16.0; vec4 color = vec4(0.0); ${body} gl_FragColor = color; }`;
  const textures = { image: LEVELS };
  const original = await rigs.browser.original({ size: 16, fragment, uniforms: {}, textures });
  const shader = imported('a.frag', fragment);
  const sceneWith = (built) => sceneOf(built, 16, 16, { format: 'rgba8', textures });
  const results = {
    ...(await drawOn(sceneWith(drawable(shader)))),
    typescript: await drawShipped(sceneWith(await throughTypeScript(shader))),
  };
  expect(new Set(original).size).toBeGreaterThan(1);
  expect(differences(results, { width: 16 }, original, () => ({ error: 3 / 255 }))).toEqual({});
});

test('projective, offset, layered and comparing reads agree on every target, from GLSL and from WGSL', async () => {
  const image = paint(8, (u, v) => [u, v, u * v, 1], { mipmaps: false });
  const layers = paint(2, (_, __, layer) => [layer / 2, 0, 0, 1], { layers: 3, mipmaps: false });
  const shadow = { width: 2, height: 1, levels: [Uint16Array.of(0x4000, 0xc000)] };
  const glsl = `#version 300 es
    precision highp float; uniform sampler2D image; uniform highp sampler2DArray layers; uniform highp sampler2DShadow shadow; out vec4 color;
    void main() {
      float one = gl_FragCoord.x * 2.0;
      float projected = textureProj(image, vec4(0.625, 0.125, 9, 2) * one).r + texelFetchOffset(image, ivec2(1, 2), 0, ivec2(1, 1)).g;
      color = vec4(projected, texture(layers, vec3(0.5, 0.5, 1.6)).r, textureProj(shadow, vec4(1.5, 1, 1, 2)) - texture(shadow, vec3(0.25, 0.5, 0.5)), textureSize(image, 0).x);
    }`;
  const wgsl = `@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var layers: texture_2d_array<f32>;
    @group(0) @binding(2) var shadow: texture_depth_2d; @group(1) @binding(0) var plain: sampler; @group(1) @binding(1) var compares: sampler_comparison;
    @fragment fn main() -> @location(0) vec4f {
      let projected = textureSample(image, plain, vec2(0.1875, 0.0625), vec2(1, 0)).r + textureLoad(image, vec2u(2, 3), 0u).g;
      let lit = textureSampleCompare(shadow, compares, vec2(0.75, 0.5), 0.5) - textureSampleCompareLevel(shadow, compares, vec2(0.25, 0.5), 0.5);
      return vec4(projected, textureSample(layers, plain, vec2(0.5), 2u).r, lit, f32(textureDimensions(image).x));
    }`;
  for (const shader of [imported('a.frag', glsl), imported('a.wgsl', wgsl)]) {
    const scene = sceneOf(drawable(shader), 1, 1, { textures: { image, layers, shadow } });
    expect(differences(await drawOn(scene), scene, [0.75, 1, 1, 8], () => ({ error: 0.01 }))).toEqual({});
  }
});

test('a frame capture draws the same after it has become TypeScript', async () => {
  const file = join(ROOT, 'examples/foreign/capture.frag');
  const fragment = imported('capture.frag', readFileSync(file));
  const vertex = imported(
    'capture.vert',
    `#version 300 es\nin vec4 position; in vec2 texcoord0; in vec3 normal0; out vec2 vs_TEXCOORD0; out vec3 vs_NORMAL0;
    void main() { gl_Position = position; vs_TEXCOORD0 = texcoord0; vs_NORMAL0 = normal0; }`,
  );
  const uniforms = {
    _DyeColors: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0],
    _RegionCount: [3],
    _LightDirection: [0, 0.6, 0.8],
    _Cutoff: [0.3],
  };
  const draw = {
    blocks: await blocksOf([fragment], uniforms),
    attributes: {
      position: [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1],
      texcoord0: [0, 0, 2, 0, 0, 2],
      normal0: [0, 0, 1, 2, 0, 1, 0, -2, 1],
    },
    textures: { _MainTex: paint(8, (u) => [1, 0.8, 0.6, u]), _MaskTex: paint(8, (u, v) => [u, v, 1 - u, 1]) },
  };
  const scene = sceneOf(await throughTypeScript(fragment), 8, 8, draw);
  const { webgpu: expected } = await drawOn(sceneOf(drawable(fragment, vertex), 8, 8, draw), ['webgpu']);
  expect(new Set(expected).size).toBeGreaterThan(100);
  expect(differences(await drawOn(scene), scene, expected, () => ({ error: 0.01 }))).toEqual({});
});

test('points, interpolation and both kinds of old output pass each judge that has them', async () => {
  const sources = [
    ['a.vert', 'attribute vec4 p; void main() { gl_Position = p; gl_PointSize = p.w; }', ['glsl-es', 'spirv']],
    ['a.vert', 'attribute vec4 p; void main() { gl_Position = p; gl_PointSize = 1.0; }', ['wgsl']],
    ['a.frag', 'void main() { gl_FragData[1] = gl_PointCoord.xyxy; gl_FragDepthEXT = 0.5; }', ['glsl-es', 'spirv']],
    [
      'a.frag',
      '#version 450\nlayout(location = 3) noperspective centroid in float a; layout(location = 0) out vec2 b; void main() { b = vec2(a); }',
      ['spirv', 'hlsl'],
    ],
    [
      'a.frag',
      '#version 450\nlayout(location = 3) centroid in float a; layout(location = 0) out vec2 b; void main() { b = vec2(a); }',
      ['wgsl', 'glsl-es', 'hlsl'],
    ],
  ];
  for (const [name, text, targets] of sources) {
    for (const target of targets) {
      const { code, pass } = await cross(imported(name, text), target);
      expect(await judge(pass.stages[name === 'a.vert' ? 'vertex' : 'fragment'].file, code)).toBe('');
    }
  }
});
