import { cross } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { sceneOf } from '../../../tests/support/conformance.js';
import { drawable, faultsOfWork, imported } from '../../../tests/support/foreign.js';
import { drawShipped } from '../../../tools/conformance/cpu.js';
import { judge } from '../../../tools/conformance/judges.js';
import { runProgram } from '../../../tools/conformance/programs.js';

const COMPOSITION = `#version 450
  layout(input_attachment_index = 0, set = 0, binding = 4) uniform subpassInput albedo;
  layout(input_attachment_index = 1, set = 0, binding = 5) uniform subpassInput light;
  layout(input_attachment_index = 2, set = 0, binding = 6) uniform subpassInput depth;
  layout(location = 0) out vec3 color;
  vec3 read(subpassInput source) { return subpassLoad(source).rgb; }
  void main() { vec4 far = subpassLoad(depth); color = read(albedo) * read(light) + far.r; }`;

const codeOf = async (target, inputAttachments?, text = COMPOSITION) =>
  (await cross(imported('a.frag', text, { inputAttachments }), target)).code;

/** The colour attachments and the textures that the entry point takes. */
const inputsIn = (msl) => /fragment .*\([^{]*/.exec(msl)[0].match(/color\(\d\)|\w+(?= \[\[texture)/g);

test('as a texture, it is read at the pixel itself', async () => {
  const image = (...bytes) => ({ width: 2, height: 1, levels: [Uint8Array.from(bytes)] });
  const textures = {
    albedo: image(255, 255, 0, 0, 0, 255, 255, 0),
    light: image(255, 0, 255, 0, 255, 255, 0, 0),
    depth: image(0, 0, 0, 0, 255, 0, 0, 0),
  };
  const shader = imported(
    'a.frag',
    COMPOSITION.replace('out vec3', 'out vec4').replace(/color = (.*);/, 'color = vec4($1, 1);'),
  );
  expect([...(await drawShipped(sceneOf(drawable(shader), 2, 1, { textures })))]).toEqual([1, 0, 0, 1, 1, 2, 1, 1]);
  expect(await judge('a.wgsl', await codeOf('wgsl'))).toBe('');
  expect(await codeOf('glsl-es')).not.toContain('framebuffer_fetch');
});

test('Metal fetches the colours, and leaves as a texture what may be a depth', async () => {
  expect(inputsIn(await codeOf('msl')).toSorted()).toEqual(['color(0)', 'color(1)', 'depth']);
});

test('the author says which attachment each is, by name or by index', async () => {
  const inputs = inputsIn(await codeOf('msl', { albedo: 3, 1: 'texture', depth: 1 }));
  expect(inputs.toSorted()).toEqual(['color(1)', 'color(3)', 'light']);
  const glsl = await codeOf('glsl-es', { albedo: 0 });
  expect(glsl).toMatch(/GL_EXT_shader_framebuffer_fetch[^]*inout .*vec4 color;/);
  expect(glsl.match(/texelFetch/g)).toHaveLength(2);
  expect(await faultsOfWork(() => codeOf('msl', { normal: 1 }))).toMatchObject([{ code: 'bad-option' }]);
});

test('an input of integers cannot be the attachment of an output of floats', async () => {
  const text = COMPOSITION.replace('subpassInput albedo', 'usubpassInput albedo').replace(
    'read(albedo)',
    'subpassLoad(albedo).rgb',
  );
  expect(inputsIn(await codeOf('msl', {}, text)).toSorted()).toEqual(['albedo', 'color(1)', 'depth']);
  expect(await faultsOfWork(() => codeOf('msl', { albedo: 0 }, text))).toMatchObject([
    { message: expect.stringContaining('`albedo` cannot be colour attachment 0'), position: { line: 7 } },
  ]);
});

test('Vulkan keeps them, with their indices and bindings', async () => {
  const spirv = await codeOf('spirv');
  expect(await judge('a.spv', spirv)).toBe('');
  const text = String(await runProgram('spirv-dis', ['-'], spirv));
  for (const phrase of ['SubpassData', '%light InputAttachmentIndex 1', '%light Binding 5'])
    expect(text).toContain(phrase);
  expect(text).not.toContain('OpImageFetch');
});
