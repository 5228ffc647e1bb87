import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

const kernelWith = (
  access,
  count,
) => `import { compute, storageBuffer, storageTexture2d, f32, ivec2, vec4 } from 'mordant';
const image = storageTexture2d('image', { format: 'r32float' });
const buffers = Array.from({ length: ${count} }, (_, index) =>
  storageBuffer('data' + index, { element: f32, length: 4, access: '${access}' }));
export const sum = compute('sum', {
  workgroupSize: [1],
  main() {
    image.store(ivec2(0), vec4(buffers.reduce((total, buffer) => total.add(buffer.get(0)), f32(0))));
    ${access === 'read' ? '' : 'for (const buffer of buffers) buffer.set(1, 0);'}
  },
});`;

test('HLSL is built only on request, to the code that has been read and approved', async () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  expect(project.run('build', 'dress.ts', '--out', 'usual').status).toBe(0);
  expect(readdirSync(join(project.folder, 'usual'))).not.toContain('hlsl');

  expect(project.run('build', 'dress.ts', '--out', 'out', '--target', 'hlsl').status).toBe(0);
  expect(project.read('out/hlsl/mordant_bundle.h')).toContain('mordant_hlsl_');
  for (const file of ['dress.default.vertex.hlsl', 'dress.default.fragment.hlsl'])
    await expect(project.read(`out/hlsl/${file}`)).toMatchFileSnapshot(`goldens/${file}`);
});

test("the config's slots are the registers of the code and of the manifest", () => {
  const project = new Project({
    'a.ts': `import { fullscreen, texture2d } from 'mordant';
      const [first, second] = [texture2d('first'), texture2d('second')];
      export const both = fullscreen('both', { fragment: ({ uv }) => first.sample(uv).add(second.sample(uv)) });`,
    'mordant.config.ts': `export default { targets: ['hlsl'],
      slots: { hlsl: { reserved: { textures: [0], samplers: [0, 1] }, pinned: { textures: { second: 100 } } } } };`,
  });
  expect(project.run('build', 'a.ts', '--out', 'out').status).toBe(0);
  const [pass] = JSON.parse(project.read('out/hlsl/manifest.json')).shaders[0].variants[0].passes;
  expect([...pass.textures, ...pass.samplers].map(({ slot }) => slot)).toEqual([1, 100, 2]);
  expect(project.read(`out/hlsl/${pass.stages.fragment.file}`).match(/register\(\w+\)/g)).toEqual([
    'register(t1)',
    'register(t100)',
    'register(s2)',
  ]);
});

test('writable buffers and textures share eight registers, and buffers that are only read take none of them', () => {
  const project = new Project({
    'fits.ts': kernelWith('read-write', 7),
    'over.ts': kernelWith('read-write', 8),
    'reads.ts': kernelWith('read', 20),
  });
  const build = (file) => project.run('build', file, '--out', `out-${file}`, '--target', 'hlsl');
  expect(build('fits.ts').status).toBe(0);
  expect(project.read('out-fits.ts/hlsl/sum.default.compute.hlsl')).toContain('image : register(u7);');
  expect(build('over.ts')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('9 storage buffers and textures, but Direct3D 11 allows 8'),
  });
  expect(build('reads.ts').status).toBe(0);
  expect(project.read('out-reads.ts/hlsl/sum.default.compute.hlsl')).toMatch(/register\(t19\);\n.* register\(u0\);/);
});

test('`cross` says which binding each register stands for, and refuses points by name', () => {
  const project = new Project({
    'a.comp': `#version 450
      layout(local_size_x = 1) in;
      layout(set = 1, binding = 4) readonly buffer In { float given[]; };
      layout(set = 2, binding = 5) buffer Out { float copies[]; };
      void main() { copies[0] = given[0]; }`,
    'one.vert': 'attribute vec4 p; void main() { gl_Position = p; gl_PointSize = 1.0; }',
    'large.vert': 'attribute vec4 p; void main() { gl_Position = p; gl_PointSize = 4.0; }',
  });
  expect(project.run('cross', 'a.comp', '--to', 'hlsl').stdout).toContain(
    '// t0 is group 1, binding 4.\n// u0 is group 2, binding 5.\n',
  );
  expect(project.run('cross', 'one.vert', '--to', 'hlsl').stdout).toContain('float4 p : TEXCOORD0;');
  expect(project.run('cross', 'large.vert', '--to', 'hlsl')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`gl_PointSize`, which Mordant cannot express in HLSL'),
  });
});
