/** What phones' drivers refuse or get wrong. Each rig is shown such code too, to prove that it would notice. */

import { join } from 'node:path';
import * as m from 'mordant';
import { cross } from 'mordant/compiler';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commercialMaster } from '../../examples/commercial-master.js';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { judge } from '../../tools/conformance/judges.js';
import { prepareRun } from '../../tools/conformance/kernels/run.js';
import { driveStage } from '../../tools/conformance/metal/driver.js';
import { dispatchWithClang } from '../../tools/conformance/metal/kernel-rig.js';
import { drawWithClang } from '../../tools/conformance/metal/rig.js';
import { runProgram } from '../../tools/conformance/programs.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { sceneOf } from '../support/conformance.js';
import { faultsOfWork, imported } from '../support/foreign.js';
import { KERNEL_CASES } from '../support/kernels.js';
import { CLANG, passesOf, STRICT, writeBundle } from '../support/native.js';
import { FETCHING } from '../support/post-chains.js';
import { Project } from '../support/project.js';
import { bundleOf, codeOf, screen, variantOf } from '../support/shaders.js';

const kernelOn = (target, start) => prepareRun(KERNEL_CASES.find(({ name }) => name.startsWith(start)).run, target);

const fragment = (declarations, color) =>
  imported(
    'a.frag',
    `#version 450\n${declarations}\nlayout(location = 0) out vec4 color;\nvoid main() { color = ${color}; }`,
  );

/** A prepared scene of one draw, with the code of its stages changed. */
function edited(scene, edit) {
  const [draw] = scene.draws;
  return {
    ...scene,
    draws: [{ ...draw, code: { vertex: edit(draw.code.vertex), fragment: edit(draw.code.fragment) } }],
  };
}

describe('a comparison sampler on Metal', () => {
  const shadow = m.depthTexture2d('shadow');
  const shadowed = screen(({ uv }) => m.vec4(shadow.sampleCompare(uv, 0.5)));

  test("is in the code of each tier of the master material that has shadows, and no host's to make", async () => {
    const { manifest, files } = await bundleOf(commercialMaster, 'msl');
    const comparing = passesOf(manifest).filter(({ textures }) => textures.some(({ depth }) => depth));
    expect(comparing).toHaveLength(2);
    for (const { stages, samplers, textures } of comparing) {
      expect(files.get(stages.fragment.file)).toMatch(/constexpr sampler \w+\(.*compare_func::/);
      const bound = [...files.get(stages.fragment.file).matchAll(/\[\[sampler\((\d+)\)\]\]/g)].map(([, slot]) => +slot);
      expect(samplers.filter((one) => one.stages.includes('fragment')).map(({ slot }) => slot)).toEqual(bound);
      expect(textures.filter(({ depth }) => depth).map(({ sampler }) => sampler)).toEqual([null]);
    }
    expect(files.get('mordant_bundle.h')).not.toMatch(/MordantSamplerState \w+ = .*true/);
  });

  test('still counts against the table, and stays a binding on the other targets', async () => {
    expect(variantOf(shadowed).platforms.map(({ limits }) => limits.samplers.used)).toEqual([1, 1, 1, 1]);
    const [{ samplers }] = passesOf((await bundleOf(shadowed, 'spirv')).manifest);
    expect(samplers).toMatchObject([{ state: { compare: 'less-equal' } }]);
  });

  test('is refused by our header unless it is constant', async () => {
    const textures = { shadow: { width: 1, height: 1, levels: [Uint16Array.of(0xffff)] } };
    const scene = await prepareScene(sceneOf(shadowed, 1, 1, { textures }), 'msl');
    const variable = edited(scene, (code) => code.replace('constexpr sampler', 'sampler'));
    await expect(drawWithClang([variable], 'traps')).rejects.toThrow('a comparison needs a constexpr sampler');
  });

  test('of a foreign shader, whose state is unknown, needs a later profile than A8', async () => {
    const shader = fragment('layout(binding = 0) uniform sampler2DShadow shadow;', 'vec4(texture(shadow, vec3(0.5)))');
    expect(await faultsOfWork(() => cross(shader, 'msl'))).toMatchObject([
      { code: 'platform-limit', fix: expect.stringContaining('--profile metal-a11'), position: { line: 4 } },
    ]);
    expect((await cross(shader, 'msl', { profiles: { msl: 'metal-a11' } })).code).toContain('[[sampler(0)]]');
  });
});

test.each(['bool flag', 'Array<Array<float2x2, 2>, 3> turns', 'Array<Outer, 2> deep'])(
  'the Metal rig refuses `threadgroup %s`',
  (declaration) => {
    const structs = 'struct Inner {\n  bool3 flags;\n};\nstruct Outer {\n  float a;\n  Inner inner;\n};';
    const code = `${structs}\nkernel void test() {\n  threadgroup ${declaration};\n}`;
    expect(() => driveStage(code, 'test')).toThrow('Metal 2 cannot keep');
  },
);

describe('storage across a barrier', () => {
  const ORDERING = {
    msl: [/mem_device/, /mem_texture/],
    'glsl-es': [/coherent buffer[^]*groupMemoryBarrier/, /coherent writeonly[^]*groupMemoryBarrier/],
    wgsl: [/storageBarrier/, /textureBarrier/],
    spirv: [/OpMemberDecorate \S+ 0 Coherent/, /OpDecorate \S+ Coherent/],
  };

  test.each(Object.keys(ORDERING))('is ordered in %s, and other storage is not', async (target) => {
    const orderedIn = async (name) => {
      const { code } = await kernelOn(target, name);
      const text = target === 'spirv' ? String(await runProgram('spirv-dis', ['-'], code)) : code;
      return ORDERING[target].map((pattern) => pattern.test(text));
    };
    expect(await orderedIn('values pass through a buffer')).toEqual([true, false]);
    expect(await orderedIn('a barrier orders two writes')).toEqual([true, false]);
    expect(await orderedIn('a barrier orders two stores')).toEqual([false, true]);
    expect(await orderedIn('a prefix sum')).toEqual([false, false]);
  });

  test('is not seen on the Metal rig without `mem_device`', async () => {
    const run = await kernelOn('msl', 'values pass through a buffer');
    const { out } = await dispatchWithClang({ ...run, code: run.code.replaceAll(' | mem_flags::mem_device', '') });
    expect([...out]).toEqual([1, 2, 3, 4, 5, 6, 7, 0]);
  });

  test("is refused by Vulkan's judge without `Coherent`", async () => {
    const text = String(await runProgram('spirv-dis', ['-'], (await kernelOn('spirv', 'values pass')).code));
    const flags = ['--target-env', 'vulkan1.0', '-', '-o', '-'];
    const plain = await runProgram('spirv-as', flags, text.replace(/.* Coherent$/m, ''));
    expect(await judge('a.spv', plain)).toContain('not Coherent');
  });
});

test('`gl_PointCoord`, which is `mediump`, is widened before it is used', async () => {
  const { code } = await cross(fragment('', 'vec4(gl_PointCoord * 1e5, 0, 1)'), 'glsl-es');
  expect(code).toMatch(/^ {2}vec2 \w+ = gl_PointCoord;$/m);
});

describe("WebGPU's compatibility mode", () => {
  let browser;
  beforeAll(async () => void (browser = await BrowserRig.launch()));
  afterAll(() => browser.close());

  const flats = m.program('flats', {
    state: { cull: 'none' },
    vertex: ({ vertexIndex: index, instanceIndex }) => ({
      position: m.vec4(
        m
          .vec2(m.uvec2(index.bitAnd(1), index.shiftRight(1)))
          .mul(4)
          .sub(1),
        0,
        1,
      ),
      varyings: { whole: instanceIndex.add(2), part: m.flat(m.f32(instanceIndex).add(0.5)) },
    }),
    fragment: ({ varyings }) => m.vec4(m.f32(varyings.whole), varyings.part, 0, 1),
  });
  const withFirstVertex = (code) => code.replaceAll('flat, either', 'flat');

  test('draws flat and integer varyings, but not if they demand the first vertex', async () => {
    const scene = await prepareScene(sceneOf(flats), 'wgsl');
    expect([...(await browser.drawOnWebGpu(scene))]).toEqual([2, 0.5, 0, 1]);
    await expect(browser.drawOnWebGpu(edited(scene, withFirstVertex))).rejects.toThrow(/compatibility mode/);
  });

  test.each(['vertex', 'fragment'])("is the mode of Tint's judge, for a %s stage", async (stage) => {
    const code = await codeOf(flats, 'wgsl', stage);
    expect(await judge('a.wgsl', code)).toBe('');
    expect(await judge('a.wgsl', withFirstVertex(code))).toContain('compatibility mode');
  });

  test('has no linear interpolation, which the other profile keeps', async () => {
    const shader = fragment('layout(location = 0) noperspective in vec4 a;', 'a');
    expect(await faultsOfWork(() => cross(shader, 'wgsl'))).toMatchObject([
      { code: 'platform-limit', fix: expect.stringContaining('--profile webgpu'), position: { line: 4 } },
    ]);
    const { code } = await cross(shader, 'wgsl', { profiles: { wgsl: 'webgpu' } });
    expect(await judge('a.wgsl', code)).toMatch(/Linear[^]*compatibility mode/);
  });

  /** Our default profile must refuse a shader exactly when Dawn does. */
  async function expectLimit(limit, declare) {
    for (const count of [limit, limit + 1]) {
      const shader = declare(count);
      const faults = await faultsOfWork(() => cross(shader, 'wgsl'));
      const { code } = await cross(shader, 'wgsl', { profiles: { wgsl: 'webgpu' } });
      expect([faults.length > 0, (await judge('a.wgsl', code)) !== '']).toEqual([count > limit, count > limit]);
    }
  }
  const each = (count, make, separator = ' ') =>
    Array.from({ length: count }, (_, index) => make(index)).join(separator);

  test('counts the vertex and instance indices as attributes', () =>
    expectLimit(14, (count) =>
      imported(
        'a.vert',
        `#version 450\n${each(count, (at) => `layout(location = ${at}) in vec4 a${at};`)}
        void main() { gl_Position = ${each(count, (at) => `a${at}`, '+')} + float(gl_VertexIndex + gl_InstanceIndex); }`,
      ),
    ));

  test('counts a texture once for each of its samplers', () =>
    expectLimit(8, (count) =>
      fragment(
        `layout(set = 1, binding = 0) uniform sampler a; layout(set = 1, binding = 1) uniform sampler b; ${each(count, (at) => `layout(binding = ${at}) uniform texture2D t${at};`)}`,
        each(count, (at) => `texture(sampler2D(t${at}, a), vec2(0)) + texture(sampler2D(t${at}, b), vec2(0))`, '+'),
      ),
    ));

  test('has one write mask, so a pass must write all its attachments or none', async () => {
    const both = screen(() => ({ colors: [m.vec4(1), m.vec4(0, 1, 0, 1)] }), {}, 'both');
    const drawAfterBoth = (state) => {
      const one = m.fullscreen('one', { state, fragment: () => m.vec4(0.5) });
      return browser.webgpu({ width: 1, height: 1, format: 'rgba8', draws: [{ shader: both }, { shader: one }] });
    };
    expect([...(await drawAfterBoth({ colorWrite: '', blend: 'alpha' }))]).toEqual([1, 1, 1, 1, 0, 1, 0, 1]);
    await expect(drawAfterBoth({})).rejects.toThrow(/writeMask[^]*compatibility mode/);
  });
});

describe('framebuffer fetch is chosen', () => {
  const FETCH = 'GL_EXT_shader_framebuffer_fetch';
  // prettier-ignore
  const DEVICES = [
    ['Adreno (TM) 660', 'OpenGL ES 3.2 V@0530.0', `GL_OES_depth24 ${FETCH}`, 'default-fetch'],
    ['Adreno (TM) 660', 'OpenGL ES 3.2 V@0530.0', `${FETCH}_non_coherent ${FETCH} GL_OES_depth24`, 'default-fetch'],
    ['Adreno (TM) 660', 'OpenGL ES 3.2 V@0530.0', `${FETCH}_non_coherent GL_OES_depth24`, 'default'],
    ['Mali-G78', 'OpenGL ES 3.2 v1.r52p1-01eac0', FETCH, 'default'],
    ['Mali-G715', 'OpenGL ES 3.2 v1.r53p0-00eac0', FETCH, 'default-fetch'],
    ['Mali-G1', 'OpenGL ES 3.2 v2.r1p0', FETCH, 'default-fetch'],
    ['Mali-G715', 'OpenGL ES 3.2 v1.r54p0', 'GL_ARM_shader_framebuffer_fetch', 'default'],
    ['Mali-G57', 'OpenGL ES 3.2 of an unknown driver', FETCH, 'default'],
  ];

  async function choices(...flags) {
    const calls = DEVICES.map((device) => {
      const canFetch = `mordant_gl_can_fetch(${device.slice(0, 3).map((text) => JSON.stringify(text))})`;
      return `puts(mordant_choose_variant(mordant_glsl_es_bundle()->shaders, "default", ${canFetch})->name);`;
    });
    const project = new Project({
      'host.c': `#include <stdio.h>\n#include "mordant_bundle.h"\nint main(void) {\n${calls.join('\n')}\n}\n`,
    });
    await writeBundle(project, '.', FETCHING, 'glsl-es');
    const [source, program] = ['host.c', 'host'].map((name) => join(project.folder, name));
    await runProgram('gcc', ['-std=c99', ...STRICT, ...flags, source, '-o', program]);
    return String(await runProgram(program, []))
      .trim()
      .split('\n');
  }

  test('only on drivers that have it and get it right', async () => {
    expect(await choices()).toEqual(DEVICES.map((device) => device[3]));
  });

  test('never in the iOS simulator, whatever the device says', async () => {
    const macros = await runProgram(CLANG, ['-target', 'arm64-apple-ios14-simulator', '-dM', '-E', '-']);
    const [macro] = /__APPLE\w*SIMULATOR\w*/.exec(String(macros));
    expect(await choices(`-D${macro}`)).toEqual(DEVICES.map(() => 'default'));
  });
});
