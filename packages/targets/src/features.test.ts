import {
  bake,
  compute,
  depthTexture2d,
  f32,
  fullscreen,
  ivec2,
  postChain,
  postPass,
  program,
  storageBuffer,
  storageTexture2d,
  texture2d,
  textureCubeArray,
  vec3,
  vec4,
} from 'mordant';
import { analyse, compile } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { faultsOf, screen } from '../../../tests/support/shaders.js';
import { PROFILES, TARGETS } from './index.js';

const places = storageBuffer('places', { element: vec4 });
const [image, probes, shadow] = [texture2d('image'), textureCubeArray('probes'), depthTexture2d('shadow')];

const sparks = (options = {}) =>
  program('sparks', {
    ...options,
    vertex: ({ vertexIndex }) => ({ position: places.get(vertexIndex) }),
    fragment: ({ fragCoord }) => image.gather(fragCoord.xy),
  });

const lineOfSparks = sparks().site.position().line;

const profilesOf = (shader, options) =>
  analyse(shader, options).shaders[0].variants[0].platforms.map(({ profile }) => profile);

describe('a feature that a profile lacks', () => {
  test('is an error at its line, which names the profiles that have it', () => {
    const [storage, gather, ...others] = faultsOf(sparks).toSorted((a, b) => a.position.line - b.position.line);
    expect(others).toEqual([]);
    expect(storage).toMatchObject({
      code: 'platform-limit',
      message:
        'This shader uses a storage buffer in the vertex stage, which is missing from `gles3` and `webgpu-compatibility`.',
      position: { line: lineOfSparks + 2 },
      notes: [
        {
          message: expect.stringMatching(/`metal-a8` \(msl\), `gles32-vertex-storage` \(glsl-es\), `webgpu` \(wgsl\)/),
        },
      ],
      fix: expect.stringContaining('`--profile gles32-vertex-storage --profile webgpu`'),
    });
    expect(gather).toMatchObject({
      message: expect.stringContaining('`gather`'),
      position: { line: lineOfSparks + 3 },
    });
  });

  const inPlace = storageTexture2d('heights', { format: 'r32float', access: 'read-write' });

  test.each([
    [
      'gather',
      (own) => fullscreen('test', { ...own, fragment: ({ uv }) => image.gather(uv) }),
      'metal-a8 gles31 webgpu-compatibility vulkan-android',
    ],
    [
      'a buffer for pixels',
      (own) => fullscreen('test', { ...own, fragment: () => places.get(0) }),
      'metal-a8 gles32 webgpu-compatibility vulkan-android',
    ],
    ['two features', sparks, 'metal-a8 gles32-vertex-storage webgpu vulkan-android'],
    [
      'a cube array',
      (own) => fullscreen('test', { ...own, fragment: ({ uv }) => probes.sample(vec3(uv, 1), 0) }),
      'metal-a11 gles32 webgpu vulkan-android-2022',
    ],
    [
      'depth read in both ways',
      (own) => fullscreen('test', { ...own, fragment: ({ uv }) => vec4(shadow.sampleCompare(uv, shadow.sample(uv))) }),
      'metal-a8 webgpu vulkan-android',
    ],
    [
      'a texture changed in place',
      (own) =>
        compute('test', { ...own, workgroupSize: [1], main: () => inPlace.store(ivec2(0), inPlace.load(ivec2(1))) }),
      'metal-a11 gles3 webgpu-compatibility vulkan-android',
    ],
  ])('%s: the `platforms` that its first error advises end every error', (_, declare, names) => {
    const platforms = /`platforms: \['(.*?)'\]`/.exec(faultsOf(() => declare({}))[0].fix)[1].split("', '");
    expect(platforms).toEqual(names.split(' '));
    expect(faultsOf(() => declare({ platforms }))).toEqual([]);
  });

  test('is no error in code that nothing uses', () => {
    expect(faultsOf(() => screen(({ uv }) => (image.gather(uv), places.get(0), vec4(1))))).toEqual([]);
  });
});

test.each(TARGETS)('each profile of %s has all that those before it have', (target) => {
  const profiles = Object.values(PROFILES[target]);
  profiles.slice(1).forEach(({ lacks = [], limits }, index) => {
    const earlier = profiles[index];
    expect(earlier.lacks ?? []).toEqual(expect.arrayContaining(lacks));
    expect(Object.keys(limits).filter((name) => limits[name] < earlier.limits[name])).toEqual([]);
  });
});

describe('a shader that names its platforms', () => {
  const plain = screen(() => vec4(1), {}, 'plain');

  test('is only in their bundles, and changes no other shader', async () => {
    const { bundles } = await compile([plain, sparks({ platforms: ['webgpu', 'metal-a8'] })]);
    const namesIn = (target) => bundles[target].manifest.shaders.map(({ name }) => name).join();
    expect(Object.keys(bundles).map(namesIn)).toEqual(['plain,sparks', 'plain', 'plain,sparks', 'plain']);
    const alone = (await compile(plain)).bundles;
    for (const target of ['glsl-es', 'spirv']) expect(bundles[target].files).toEqual(alone[target].files);
  });

  test("gets the later of its own profile and the build's", () => {
    const options = { profiles: { msl: 'metal-a13', wgsl: 'webgpu-compatibility' } };
    expect(profilesOf(sparks({ platforms: ['metal-a11', 'webgpu', 'd3d11'] }), options)).toEqual([
      'metal-a13',
      'webgpu',
    ]);
  });

  test('may be a post chain', () => {
    const chain = postChain('chain', {
      platforms: ['gles31'],
      build: ({ scene }) =>
        postPass('corners', { inputs: { scene }, fragment: ({ inputs, uv }) => inputs.scene.sample(uv) }),
    });
    expect(profilesOf(chain)).toEqual(['gles31']);
  });

  test('may be a bake, but only if each of its readers is in no other bundle', () => {
    const table = bake('table', { width: 2, platforms: ['webgpu', 'gles31'], texel: ({ uv }) => image.gather(uv) });
    const reader = (name, options) => fullscreen(name, { ...options, fragment: ({ uv }) => table.texture.sample(uv) });
    const readers = [reader('first', { platforms: ['webgpu'] }), reader('second')];
    expect(analyse(readers, { instrumented: true }).diagnostics).toMatchObject([
      { code: 'bad-option', message: '`second` is built for msl, spirv, but its bake `table` is not.' },
    ]);
  });

  test('gets a warning from a build that has none of them', async () => {
    const { report, bundles } = await compile([plain, sparks({ platforms: ['webgpu'] })], { targets: ['msl'] });
    expect(report.warnings).toMatchObject([{ message: '`sparks` is in no bundle, since it is only for webgpu.' }]);
    expect(bundles.msl.manifest.shaders).toHaveLength(1);
  });

  test.each([
    [['webgpu', 'metal-a9'], 'which is no profile'],
    [['wgsl'], 'which is no profile'],
    [['gles32', 'gles32-vertex-storage', 'webgpu'], 'has both'],
    [[], 'is empty'],
    ['webgpu', 'must be a list'],
  ])('cannot name %j', (platforms, complaint) => {
    expect(faultsOf(() => sparks({ platforms }))[0]).toMatchObject({
      code: 'bad-option',
      message: expect.stringContaining(complaint),
    });
  });
});

describe('storage buffers in a draw', () => {
  const reading = (count, length) =>
    screen(() =>
      vec4(
        Array.from({ length: count }, (_, index) => storageBuffer(`b${index}`, { element: f32, length }).get(0)).reduce(
          (a, b) => a.add(b),
        ),
      ),
    );

  test.each([
    ['glsl-es', 'gles32', 4],
    ['wgsl', 'webgpu-compatibility', 4],
    ['wgsl', 'webgpu', 8],
    ['spirv', 'vulkan-android', 4],
    ['msl', 'metal-a8', 31],
  ])('on %s with %s: %i fit, and one more does not', (target, profile, limit) => {
    const options = { targets: [target], profiles: { [target]: profile } };
    expect(faultsOf(() => reading(limit, 1), options)).toEqual([]);
    expect(faultsOf(() => reading(limit + 1, 1), options)[0]).toMatchObject({ code: 'platform-limit' });
  });

  test('on Metal, the list of their sizes takes a slot too', () => {
    const measuring = (count) =>
      screen(() =>
        vec4(
          Array.from({ length: count }, (_, index) => storageBuffer(`b${index}`, { element: f32 }).count()).reduce(
            (a, b) => a.add(b),
          ),
        ),
      );
    expect(faultsOf(() => measuring(30), { targets: ['msl'] })).toEqual([]);
    expect(faultsOf(() => measuring(31), { targets: ['msl'] })[0].message).toContain('32 buffers');
  });
});
