import { compile, cross } from 'mordant/compiler';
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

test('Direct3D needs no bases, and a profile that has them gets its own', async () => {
  expect(await basesIn('hlsl', 'd3d11')).toEqual([]);
  expect((await basesIn('msl', 'metal-a11')).join()).toMatch(/\[\[base_vertex\]\].*\[\[base_instance\]\]/);
  expect((await cross(shader, 'spirv', { profiles: { spirv: 'vulkan-android-2022' } })).pass.blocks).toEqual([]);
});

test.each(['msl', 'spirv'])(
  'the smallest profile of %s takes them from a block that the host fills',
  async (target) => {
    const members = [
      { name: 'baseVertex', type: 'u32', offset: 0 },
      { name: 'baseInstance', type: 'u32', offset: 4 },
    ];
    expect((await cross(shader, target)).pass.blocks).toMatchObject([
      { name: 'MordantDrawBases', owner: 'host', group: 0, binding: 126, members },
    ]);
  },
);

test('that block gives way to a binding of the shader, and no other target gets it', async () => {
  const crowded = imported(
    'b.vert',
    `#version 460
    layout(set = 0, binding = 126) uniform Own { float scale; };
    void main() { gl_Position = vec4(scale * gl_BaseVertex); }`,
  );
  const { bundles } = await compile(crowded);
  const bindingsIn = (target) =>
    bundles[target].manifest.shaders[0].variants[0].passes[0].blocks.map(({ binding }) => binding);
  expect(bindingsIn('spirv').toSorted()).toEqual([125, 126]);
  expect(bindingsIn('wgsl')).toEqual([126]);
});

test('where the host states them, they have the names that the manual gives', async () => {
  expect((await cross(shader, 'glsl-es')).code).toContain('uniform uint mordant_baseVertex;');
  const { code } = await cross(shader, 'wgsl');
  expect(code).toContain('override mordant_baseVertex: u32 = 0;');
  expect(code).toContain('override mordant_baseInstance: u32 = 0;');
  expect(code.match(/- i32\(mordant_base(?:Vertex|Instance)\)/g)).toHaveLength(2);
});
