/** What only the HLSL target has to get right. Every other suite draws on its rig as well. */

import { cross } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { drawWithVkd3d } from '../../tools/conformance/direct3d/rig.js';
import { checkLinkage, compileHlsl } from '../../tools/conformance/direct3d/vkd3d.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { sceneOf } from '../support/conformance.js';
import { drawable, imported } from '../support/foreign.js';

const crossed = async (name, text) => (await cross(imported(name, `#version 450\n${text}`), 'hlsl')).code;

async function pixelOf(text) {
  const fragment = imported('a.frag', `#version 450\nlayout(location = 0) out vec4 color;\n${text}`);
  return [...(await drawWithVkd3d(await prepareScene(sceneOf(drawable(fragment)), 'hlsl')))];
}

test('stages that are converted apart link, although the pixel stage reads only some varyings', async () => {
  const vertex = await crossed(
    'a.vert',
    `layout(location = 0) out vec2 a; layout(location = 1) out float b; layout(location = 3) flat out int c;
    void main() { a = vec2(1); b = 2.0; c = gl_VertexIndex; gl_Position = vec4(c); }`,
  );
  const pixel = await crossed(
    'a.frag',
    `layout(location = 1) in float b; layout(location = 3) flat in int c; layout(location = 0) out vec4 color;
    void main() { color = vec4(b, c, gl_FrontFacing, 1); }`,
  );
  const stages = [await compileHlsl(vertex, 'vertex'), await compileHlsl(pixel, 'fragment')];
  expect(stages[1].inputs.find(({ semantic }) => semantic === 'TEXCOORD3').register).toBe(4);
  checkLinkage(...stages);

  const packed = await compileHlsl('float4 main(float b : TEXCOORD1) : SV_Target { return b; }', 'fragment');
  expect(() => checkLinkage(stages[0], packed)).toThrow('TEXCOORD1');
});

test('`precise` arithmetic is marked, although vkd3d ignores the word', async () => {
  const text =
    'void main() { precise float rounded = (gl_FragCoord.x + 16777216.0) - 16777216.0; color = vec4(rounded); }';
  const code = await crossed('a.frag', `layout(location = 0) out vec4 color; ${text}`);
  expect(code).toContain('precise float result = value;');
  expect(code).toMatch(/preciseFloat\(preciseFloat\(.* \+ 16777216.0f\) - 16777216.0f\)/);
  expect(await pixelOf(text), 'vkd3d now keeps it, so expect 0').toEqual([0.5, 0.5, 0.5, 0.5]);
});

test.each([
  ['buffer Data { float items[]; };', 'items[0] = float(items.length());'],
  ['writeonly uniform image2D marks;', 'imageStore(marks, ivec2(0), vec4(1));'],
])('vkd3d still cannot measure a %s', async (declaration, statement) => {
  const format = declaration.includes('image') ? ', r32f' : '';
  const code = await crossed(
    'a.comp',
    `layout(local_size_x = 1) in; layout(binding = 0${format}) ${declaration} void main() { ${statement} }`,
  );
  await expect(compileHlsl(code, 'compute'), 'The rig can do without storage-sizes.ts.').rejects.toThrow(
    "'GetDimensions' is not defined",
  );
});

test("an author's names do not hide the printer's own functions", async () => {
  const text = `float selectFloat(float x) { return x > 0.25 ? x * 4.0 : x; }
    void main() { float selectFloat4 = selectFloat(gl_FragCoord.x) + selectFloat(gl_FragCoord.z);
      color = mix(vec4(0), vec4(selectFloat4), bvec4(selectFloat4 > 1.0)); }`;
  expect(await pixelOf(text)).toEqual([4, 4, 4, 4]);
});

test('buffers that are only read share the registers of textures, and the rest have their own', async () => {
  const shader = imported(
    'a.comp',
    `#version 450
    layout(local_size_x = 2) in;
    layout(binding = 0) uniform sampler2D image;
    layout(binding = 2) readonly buffer In { vec4 given[]; };
    layout(binding = 3) buffer Out { ivec2 sums[]; };
    layout(binding = 4, r32f) writeonly uniform image2D marks;
    shared vec2 parts;
    void main() {
      uint at = gl_LocalInvocationIndex;
      parts[at] = given[at][at + 1u] + texelFetch(image, ivec2(0), 0).r;
      barrier();
      sums[at][1u - at] = -int(parts[1u - at]);
      imageStore(marks, ivec2(at, 0), vec4(gl_NumWorkGroups.y));
    }`,
  );
  const { Out, marks } = await KERNEL_RIGS.hlsl({
    shader,
    workgroups: [1, 3, 1],
    textures: { image: { width: 1, height: 1, levels: [Uint8Array.of(255, 0, 0, 0)] } },
    buffers: { In: new Uint32Array(Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7).buffer), Out: new Uint32Array(4) },
    images: { marks: { width: 2, height: 1, layers: 1 } },
  });
  expect([...new Int32Array(Out.buffer)]).toEqual([0, -7, -2, 0]);
  expect([...marks]).toEqual([3, 0, 0, 1, 3, 0, 0, 1]);
});
