import { cross } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { imported } from '../../../../tests/support/foreign.js';

const shader = imported(
  'a.vert',
  `#version 460
  void main() { gl_Position = vec4(gl_VertexIndex - gl_BaseVertex, gl_InstanceIndex - gl_BaseInstance, 0, 1); }`,
);

const basesIn = async (target, profile) => [
  ...new Set(
    (await cross(shader, target, { profiles: { [target]: profile } })).code.match(/\w*base_?(?:vertex|instance).*/gi),
  ),
];

test('a profile that has no bases gets none, and one that has them gets its own', async () => {
  expect(await basesIn('msl', 'metal-a8')).toEqual([]);
  expect(await basesIn('hlsl', 'd3d11')).toEqual([]);
  expect((await basesIn('msl', 'metal-a11')).join()).toMatch(/\[\[base_vertex\]\].*\[\[base_instance\]\]/);
});

test('where the host states them, they have the names that the manual gives', async () => {
  expect((await cross(shader, 'glsl-es')).code).toContain('uniform uint mordant_baseVertex;');
  const { code } = await cross(shader, 'wgsl');
  expect(code).toContain('override mordant_baseVertex: u32 = 0;');
  expect(code).toContain('override mordant_baseInstance: u32 = 0;');
  expect(code.match(/- i32\(mordant_base(?:Vertex|Instance)\)/g)).toHaveLength(2);
});
