import { f32, loop, texture2d, variable, vec4, when } from 'mordant';
import { commercialMaster } from 'mordant/materials';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { judge } from '../../tools/conformance/judges.js';
import { FEATURES } from '../support/features.js';
import { Project, ROOT } from '../support/project.js';
import { bundleOf, screen } from '../support/shaders.js';

const image = texture2d('image');

const sampleThenSkip = screen(
  ({ params, uv }) => {
    const total = variable(vec4(0));
    loop(params.count, (i, { next }) => {
      const texel = image.sample(uv.add(f32(i).mul(0.1)));
      when(texel.a.lt(0.5), next);
      total.set(total.get().add(texel));
    });
    return total.get();
  },
  undefined,
  'sampleThenSkip',
);

describe.each(['spirv', 'glsl-es', 'wgsl'])('the outside judge of %s', (target) => {
  test.each([...FEATURES, sampleThenSkip, commercialMaster()])('accepts $name', async (shader) => {
    const { manifest, files } = await bundleOf(shader, target);
    for (const { file } of Object.values(manifest.shaders[0].variants[0].passes[0].stages))
      expect(await judge(file, files.get(file))).toBe('');
  });
});

test('every file that the examples build to is accepted', async () => {
  const project = new Project();
  expect(project.run('build', `${ROOT}examples`, '--out', 'out').status).toBe(0);
  const files = Object.entries(project.snapshot('out')).filter(([name]) => /\.(spv|glsl|wgsl)$/.test(name));
  expect(files.length).toBeGreaterThanOrEqual(
    6 * globSync('examples/*.ts', { cwd: ROOT, ignore: '**/*.test.ts' }).length,
  );
  for (const [name, bytes] of files)
    expect(await judge(name, name.endsWith('.spv') ? Buffer.from(bytes, 'latin1') : bytes), name).toBe('');
});

test('each judge can say no', async () => {
  const unguarded = `@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
      for (var i = 0; i < 4; i++) { if (textureSample(t, s, uv).a < 0.5) { continue; } }
      return vec4f(1);
    }`;
  expect(await judge('a.wgsl', unguarded)).toContain('uniform control flow');
  expect(await judge('a.fragment.glsl', '#version 300 es\nvoid main() { int a = 1.0; }')).toContain('ERROR');
  expect(await judge('a.spv', new Uint8Array(new Uint32Array([0x07230203, 0x10000, 0, 1, 0]).buffer))).toContain(
    'error',
  );
});
