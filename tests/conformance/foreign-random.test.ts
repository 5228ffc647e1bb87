import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { TARGETS } from '@mordant/targets';
import { cross, crossToTypeScript } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { glslProgram, WIDTH } from '../random/glsl.js';
import { NO_TIME_LIMIT, settingsFor } from '../random/settings.js';
import { sceneOf } from '../support/conformance.js';
import {
  drawable,
  faultsOfWork,
  imported,
  optimised,
  spirvOf,
  throughTypeScript,
  throughWgsl,
} from '../support/foreign.js';
import { REVERSERS } from '../support/kernels.js';

test(
  'random control flow means what it means in JavaScript, from glslang, spirv-opt and naga, and in TypeScript',
  NO_TIME_LIMIT,
  async () => {
    const property = fc.asyncProperty(glslProgram, async ({ text, expected }) => {
      const source = imported('random.frag', text);
      const tuned = imported('random.spv', await optimised(await spirvOf('random.frag', text)));
      const forms = [
        drawable(source),
        drawable(tuned),
        drawable(await throughWgsl(tuned)),
        await throughTypeScript(source),
      ];
      for (const [index, shader] of forms.entries())
        expect([...(await drawShipped(sceneOf(shader, WIDTH, 1)))], `form ${index}`).toEqual(expected);
    });
    await fc.assert(property, settingsFor(40));
  },
);

const SAMPLING = `#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2DArrayShadow shadows;
layout(location = 0) in Block { vec2 uv; flat int layer; mat2 turn; } given;
layout(location = 0) out vec4 result;
void main() {
  vec2 at = given.turn * given.uv;
  if (at.x > 0.5) { at = textureOffset(image, at, ivec2(1)).xy; if (at.y < 0.0) discard; }
  result = textureProj(image, vec3(at, 2.0)) * texture(shadows, vec4(at, given.layer, 0.5));
  gl_FragDepth = float(textureSize(image, 0).x);
}`;

const change = fc.tuple(fc.nat(), fc.constantFrom('small', 'copy', 'bit', 'step', 'opcode'), fc.nat());

function mutate(original, changes) {
  const words = new Uint32Array(new Uint8Array(original).buffer);
  for (const [where, kind, amount] of changes) {
    const index = 5 + (where % (words.length - 5));
    const word = words[index];
    const changed = {
      small: amount % 80,
      copy: words[amount % words.length],
      bit: word ^ (1 << (amount % 32)),
      step: word + (amount % 5) - 2,
    };
    words[index] = changed[kind] ?? (word & 0xffff0000) | (amount % 256);
  }
  return new Uint8Array(words.buffer);
}

test(
  'corrupt SPIR-V is translated or refused with a diagnostic, and cut short it is refused',
  NO_TIME_LIMIT,
  async () => {
    const folder = join(import.meta.dirname, 'cases');
    const texts = [SAMPLING, ...readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))];
    const modules = [];
    for (const [index, text] of texts.entries()) {
      const plain = await spirvOf('seed.frag', text);
      modules.push(...(index === 0 ? Array(8).fill(plain) : [index % 2 ? plain : await optimised(plain)]));
    }
    modules.push(...Array(4).fill(await spirvOf('seed.comp', REVERSERS['vulkan.comp'].replace('_id = 0', ' = 8'))));
    for (let length = 0; length < modules[0].length; length += 6)
      expect(await faultsOfWork(() => imported('cut.spv', modules[0].subarray(0, length)))).toMatchObject([
        { code: 'invalid-spirv' },
      ]);

    const outcomes = { translated: 0, refused: 0 };
    const property = fc.asyncProperty(
      fc.nat(modules.length - 1),
      fc.array(change, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(...TARGETS, 'ts'),
      async (seed, changes, target) => {
        const faults = await faultsOfWork(() => {
          const shader = imported('corrupt.spv', mutate(modules[seed], changes));
          return target === 'ts' ? crossToTypeScript(shader) : cross(shader, target);
        });
        outcomes[faults.length === 0 ? 'translated' : 'refused']++;
      },
    );
    const { numRuns } = settingsFor(4000);
    await fc.assert(property, { ...settingsFor(4000), unbiased: true });
    expect(Math.min(outcomes.translated, outcomes.refused)).toBeGreaterThan(numRuns / 10);
  },
);
