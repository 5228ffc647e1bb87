import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { f32, loop, texture2d, variable, vec4, when } from 'mordant';
import { commercialMaster } from 'mordant/materials';
import { globSync } from 'tinyglobby';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasAppleCompiler, judge } from '../../tools/conformance/judges.js';
import { buildExecutable } from '../../tools/conformance/metal/clang.js';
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

describe.each(['spirv', 'glsl-es', 'wgsl', ...(hasAppleCompiler() ? ['msl'] : [])])(
  'the outside judge of %s',
  (target) => {
    test.each([...FEATURES, sampleThenSkip, commercialMaster()])('accepts $name', async (shader) => {
      const { manifest, files } = await bundleOf(shader, target);
      for (const { file } of Object.values(manifest.shaders[0].variants[0].passes[0].stages))
        expect(await judge(file, files.get(file))).toBe('');
    });
  },
);

/** How vkd3d fails on a shader that FXC compiles. The test demands that, so that an excuse cannot outlive its fault. */
const VKD3D_FAULTS = {
  // It demands three components of an array's gradients.
  textures: /convert from float2 to float3/,
  // Its memory doubles with each loop around another.
  deepNest: /ended with/,
};

test.each([...FEATURES, sampleThenSkip, commercialMaster()])('vkd3d judges the HLSL of $name', async (shader) => {
  const { manifest, files } = await bundleOf(shader, 'hlsl');
  const { vertex, fragment } = manifest.shaders[0].variants[0].passes[0].stages;
  expect(await judge(vertex.file, files.get(vertex.file))).toBe('');
  expect(await judge(fragment.file, files.get(fragment.file))).toMatch(VKD3D_FAULTS[shader.name] ?? /^$/);
});

test('every file that the examples build to is accepted', async () => {
  const project = new Project();
  const targets = ['spirv', 'glsl-es', 'wgsl', 'hlsl'].flatMap((target) => ['--target', target]);
  expect(project.run('build', `${ROOT}examples`, '--out', 'out', ...targets).status).toBe(0);
  const files = Object.entries(project.snapshot('out')).filter(([name]) => /\.(spv|glsl|wgsl|hlsl)$/.test(name));
  expect(files.length).toBeGreaterThanOrEqual(
    8 * globSync('examples/*.ts', { cwd: ROOT, ignore: '**/*.test.ts' }).length,
  );
  for (const [name, bytes] of files) {
    // vkd3d cannot measure storage. The kernel rig runs such code with the sizes written in.
    const expected = /sizeOf(?:RW|Buffer)/.test(bytes) ? /'GetDimensions' is not defined|resinfo for buffers/ : /^$/;
    // Compatibility mode has no storage in a vertex stage, so such a shader names the core profile.
    const profiles = /var<storage[^]*@vertex/.test(bytes) ? { wgsl: 'webgpu' } : {};
    expect(await judge(name, name.endsWith('.spv') ? Buffer.from(bytes, 'latin1') : bytes, profiles), name).toMatch(
      expected,
    );
  }
});

test('each judge can say no', async () => {
  const unguarded = `@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
    @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
      for (var i = 0; i < 4; i++) { if (textureSample(t, s, uv).a < 0.5) { continue; } }
      return vec4f(1);
    }`;
  expect(await judge('a.wgsl', unguarded)).toContain('uniform control flow');
  expect(await judge('a.fragment.glsl', '#version 300 es\nvoid main() { int a = 1.0; }')).toContain('ERROR');
  expect(await judge('a.fragment.hlsl', 'float4 main() : SV_Target { return float4(1); }')).toContain('components');
  expect(await judge('a.spv', new Uint8Array(new Uint32Array([0x07230203, 0x10000, 0, 1, 0]).buffer))).toContain(
    'error',
  );
});

test("Apple's compiler is used where `xcrun` has it", async () => {
  const project = new Project({ xcrun: '#!/bin/sh\n[ "$1" = --find ] || { echo "$@"; cat; exit 1; }' });
  chmodSync(join(project.folder, 'xcrun'), 0o755);
  vi.stubEnv('PATH', project.folder + delimiter + process.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
  expect(hasAppleCompiler()).toBe(true);
  expect(await judge('a.metal', 'not Metal')).toMatch(/metal -x metal -c -[^]*not Metal/);
});

test("clang compiles every shader's MSL against our header, and refuses what Metal refuses", async () => {
  const folder = new Project().folder;
  const compiles = (...shaders) =>
    buildExecutable(
      shaders.map((code) => `${code}\nvoid drive(double*) {}`),
      'traps',
      join(folder, 'shaders'),
    );
  const { files } = await bundleOf([...FEATURES, commercialMaster()], 'msl');
  await compiles(...[...files].filter(([name]) => name.endsWith('.metal')).map(([, code]) => code));
  const inFunction = (statement) =>
    `using namespace metal; void test(float3 v, float2x2 m, texture2d_array<float> t, sampler s) { ${statement}; }`;
  await compiles(inFunction('float4(v, 1.0)'));
  for (const wrong of [
    'int3 a = v',
    'v + v.xy',
    'float4(v, v)',
    'v.xyzw',
    'v % v',
    'length(v.x)',
    'mod(v, v)',
    '-m',
    'inverse(m)',
    'max(1, 1u)',
    'if (v < v) {}',
    't.sample(s, v.xy, 1.0)',
    'float kernel = 1',
  ]) {
    await expect(compiles(inFunction(wrong)), wrong).rejects.toThrow('error');
  }
});
