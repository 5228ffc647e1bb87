/** Each kind of resource and of access to one, imported from glslang's SPIR-V, written, judged and read back. */

import { printModule, validate } from '@mordant/ir';
import { expect, test } from 'vitest';
import { spirvOf } from '../../../tests/support/foreign.js';
import { runProgram, tryProgram } from '../../../tools/conformance/programs.js';
import { importSpirv, readSpirv, wordsOf, writeSpirv } from './index.js';

const SOURCES = {
  'textures.frag': `
    layout(early_fragment_tests) in;
    layout(location = 0) in vec4 at;
    layout(location = 0) out vec4 color;
    layout(binding = 0) uniform usampler2DArray ids;
    layout(binding = 1) uniform samplerCubeArray probes;
    layout(binding = 2) uniform texture2D depths;
    layout(binding = 3) uniform sampler plain;
    layout(binding = 4) uniform samplerShadow comparing;
    layout(binding = 5) uniform samplerCubeArrayShadow lamps;
    layout(binding = 6) buffer Lights { vec4 lights[]; };
    void main() {
      color = vec4(texelFetch(ids, ivec3(at), 0) + textureGatherOffset(ids, at.xyz, ivec2(1, -2), 2));
      color += texture(probes, at) + textureGather(probes, at) + vec4(textureSize(probes, 0), textureQueryLevels(probes));
      color += textureGather(sampler2DShadow(depths, comparing), at.xy, at.z) + texture(lamps, at, 0.5);
      color += texture(sampler2D(depths, plain), at.xy) + textureGather(sampler2D(depths, plain), at.xy);
      color += texelFetch(sampler2D(depths, plain), ivec2(at), 0) + lights[lights.length() - 1];
    }`,
  'bases.vert': `
    layout(binding = 0) readonly buffer Points { vec4 points[]; };
    void main() { gl_Position = points[gl_VertexIndex - gl_BaseVertex] + float(gl_BaseInstance); }`,
  'memory.comp': `
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Counts { uint count; int least; };
    layout(binding = 1, r32ui) uniform uimage2D tally;
    layout(binding = 2, rgba16i) uniform iimage2DArray signs;
    layout(binding = 3, rgba8) uniform image3D volume;
    shared int lowest;
    shared uint bins[4];
    void main() {
      uint old = atomicAdd(count, 1u) + atomicMax(count, 2u) + atomicAnd(count, 3u) + atomicOr(bins[count], 4u);
      old += atomicXor(count, 5u) + atomicExchange(count, 6u) + atomicCompSwap(count, 7u, 8u);
      atomicMin(lowest, atomicMin(least, -1));
      imageStore(tally, ivec2(0), imageLoad(tally, ivec2(1)) + old);
      imageStore(volume, ivec3(0), vec4(imageLoad(signs, ivec3(1))));
    }`,
};

test.each([
  [
    'textures.frag',
    ['EarlyFragmentTests', 'OpImageGather %v4uint', 'OpImageDrefGather', 'OpImageQueryLevels', 'NonWritable'],
  ],
  ['bases.vert', ['BuiltIn BaseVertex', 'BuiltIn BaseInstance', 'SPV_KHR_shader_draw_parameters']],
  [
    'memory.comp',
    ['OpAtomicUMax', 'OpAtomicSMin', '%uint_8 %uint_7', 'R32ui', '%signs NonWritable', '%volume NonReadable'],
  ],
])('%s is valid for Vulkan, and reading and writing it again changes nothing', async (name, phrases) => {
  const source = await spirvOf(name, `#version 460\n${SOURCES[name]}`);
  const spirv = writeSpirv(importSpirv(wordsOf(source), { owner: { kind: 'foreign', name } })[0].read());
  const bytes = new Uint8Array(spirv.words.buffer);
  expect((await tryProgram('spirv-val', ['--target-env', 'vulkan1.0', '-'], bytes)).complaint).toBe('');
  const text = String(await runProgram('spirv-dis', ['-'], bytes));
  for (const phrase of phrases) expect(text).toContain(phrase);

  const module = readSpirv(spirv);
  validate(module);
  const again = writeSpirv(module);
  expect(again.words).toEqual(spirv.words);
  expect(printModule(readSpirv(again))).toBe(printModule(module));
});
