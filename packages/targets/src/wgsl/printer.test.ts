import { BUILTIN_NAMES, BUILTINS, filled } from '@mordant/ir';
import * as m from 'mordant';
import { expect, test } from 'vitest';
import { codeOf, screen } from '../../../../tests/support/shaders.js';
import { primary } from '../text/expression.js';
import { choose } from '../text/spelling.js';
import { isReservedInWgsl } from './reserved.js';
import { WGSL_SPELLINGS } from './spellings.js';

const wgslOf = (fragment) => codeOf(screen(fragment), 'wgsl');

test('state is a `var`, a value is a `let`, and a loop counts', async () => {
  const code = await wgslOf(({ params, uv }) => {
    const total = m.variable(0, 'total');
    m.loop(params.count, (i, { exit }) => {
      const wave = m.sin(uv.x.mul(m.f32(i))).named('wave');
      m.when(wave.lt(0), exit);
      total.set(total.get().add(wave));
    });
    return m.vec4(total.get());
  });
  expect(code.slice(code.indexOf('@fragment'))).toMatchInlineSnapshot(`
    "@fragment
    fn main(in: FragmentInput) -> FragmentOutput {
      var out: FragmentOutput;
      var total = 0.0;
      for (var i = 0; i < material.count; i++) {
        let wave = sin(in.uv.x * f32(i));
        if wave < 0.0 { break; }
        total = total + wave;
      }
      out.fragColor = vec4f(total);
      return out;
    }
    "
  `);
});

test('a resource keeps its name unless WGSL needs it, and a member may have that of a built-in', async () => {
  const names = ['albedo2', 'in', 'out', 'FragmentInput', 'position', 'main', 'target', 'mix'];
  const block = m.uniformBlock('Ray', { group: 0, binding: 0, fields: { step: m.f32, loop: m.f32 } });
  const code = await wgslOf(({ uv }) =>
    names.reduce((sum, name) => sum.add(m.texture2d(name).sample(uv)), m.vec4(block.step.add(block.loop))),
  );
  const declared = [...code.matchAll(/var (\w+): texture_2d/g)].map(([, name]) => name);
  expect(declared.toSorted()).toEqual([...names.slice(0, 5), 'main2', 'target_', 'mix_'].toSorted());
  expect(code).toContain('ray.step + ray.loop_');
  expect(code).toContain('fn main(');
});

test('a block states the sizes in which std140 differs, and has no padding members', async () => {
  const Lamp = m.struct('Lamp', { power: m.f32 });
  const fields = { time: m.f32, lamp: Lamp, weights: m.arrayOf(m.f32, 2), last: m.f32 };
  const block = m.uniformBlock('Scene', { group: 0, binding: 0, fields });
  const code = await wgslOf(() => m.vec4(block.time, block.lamp.power, block.weights.at(1), block.last));
  expect(code.slice(0, code.indexOf('\nstruct Fragment'))).toMatchInlineSnapshot(`
    "struct Lamp {
      @size(16) power: f32,
    }

    struct Scene {
      @size(16) time: f32,
      lamp: Lamp,
      weights: array<vec4f, 2>,
      last: f32,
    }
    "
  `);
});

test('no declaration can hide a function that a built-in is spelt with', () => {
  const words = BUILTIN_NAMES.flatMap((builtin) =>
    BUILTINS[builtin].overloads.flatMap(({ parameters, result }) =>
      [0, 1].flatMap((first) => {
        const operands = parameters.map((type, position) => filled(type, position === 1 ? first : 1));
        const form = choose(WGSL_SPELLINGS, { op: 'apply', builtin, operands, type: result });
        const text = form.print?.(
          operands.map(() => primary('1')),
          'f32',
        ).text;
        return text?.match(/[a-z]\w*/gi) ?? [];
      }),
    ),
  );
  expect(words).toEqual(expect.arrayContaining(['saturate', 'bitcast', 'vec3u', 'pack2x16float']));
  expect(words.filter((word) => !isReservedInWgsl(word))).toEqual([]);
});

test('an element of a block that is used twice is read once', async () => {
  const { lights } = m.uniformBlock('Host', { group: 0, binding: 0, fields: { lights: m.arrayOf(m.vec4, 4) } });
  const code = await wgslOf(({ params, uv }) => {
    const total = m.variable(0);
    m.loop(params.count, (i) => {
      const light = lights.at(i);
      total.set(m.pow(total.get().add(uv.x.mul(light.x)), light.y));
    });
    return m.vec4(total.get());
  });
  expect(code.match(/host\.lights\[/g)).toHaveLength(1);
});
