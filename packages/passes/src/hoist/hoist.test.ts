import {
  dot,
  exp,
  f32,
  fn,
  fullscreen,
  i32,
  loop,
  max,
  param,
  program,
  saturate,
  select,
  sin,
  sqrt,
  texture2d,
  uniformBlock,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { analyse, render } from 'mordant/compiler';
import { pack } from 'mordant/runtime';
import { expect, test } from 'vitest';
import { dyePass } from '../../../../examples/dye-pass.js';
import { bundleOf, codeOf, screen, variantOf } from '../../../../tests/support/shaders.js';

const blockOf = async (shader) =>
  (await bundleOf(shader, 'wgsl')).manifest.shaders[0].variants[0].passes[0].blocks.at(-1);
const memberNames = async (shader) => (await blockOf(shader)).members.map(({ name }) => name);
const floatsOf = async (shader, values) => [
  ...new Float32Array(pack((await bundleOf(shader, 'wgsl')).manifest, shader.name, values)),
];

test('an expression of parameters becomes a uniform, the parameters leave the block, and the report says so', async () => {
  const shader = screen(({ params, uv }) => vec4(uv.x.add(sqrt(params.amount.add(f32(params.any))).named('root'))));
  expect(await memberNames(shader)).toEqual(['root']);
  expect(await floatsOf(shader, { amount: 2, any: 7 })).toEqual([3, 0, 0, 0]);
  expect(await codeOf(shader, 'glsl-es')).not.toContain('sqrt');
  expect(variantOf(shader).hoisted).toEqual([
    { member: 'root', owner: 'test', parameters: ['amount', 'any'], bytes: 4, saves: 4 },
  ]);
  expect(variantOf(shader, { hoist: false })).toMatchObject({ hoisted: [] });
});

test('in a loop over a list it becomes a table with a row for each element', async () => {
  const shader = screen(
    ({ params, uv }) => {
      const total = variable(0);
      loop(params.waves.count, (i) => {
        const { size, phase } = params.waves.at(i);
        total.set(total.get().add(sin(uv.x.add(phase)).mul(size.mul(size).add(f32(i)).named('height'))));
      });
      return vec4(total.get());
    },
    {
      waves: param.list(
        param.group({ size: param.float(0), phase: param.float(0), unused: param.vec4([0, 0, 0, 0]) }),
        { max: 2 },
      ),
    },
  );
  expect((await blockOf(shader)).members).toMatchObject([
    { stride: 16, members: [{ name: 'phase_height' }] },
    { name: 'wavesCount' },
  ]);
  expect(
    (
      await floatsOf(shader, {
        waves: [
          { size: 2, phase: 5 },
          { size: 3, phase: 6 },
        ],
      })
    ).slice(0, 6),
  ).toEqual([5, 4, 0, 0, 6, 10]);
  expect(await codeOf(shader, 'glsl-es')).toContain('for (');
});

test("a function's work on parameters moves too, branches and all", async () => {
  const ramp = fn('ramp', {
    params: { t: f32, scale: f32 },
    returns: f32,
    body({ t, scale }) {
      const level = variable(t.mul(4));
      when(t.gt(0.5), () =>
        when(
          t.gt(0.75),
          () => level.set(9),
          () => level.set(level.get().neg()),
        ),
      );
      return level.get().mul(scale);
    },
  });
  const shader = screen(({ params, uv }) => vec4(ramp({ t: params.amount, scale: uv.x })));
  expect(await codeOf(shader, 'glsl-es')).not.toMatch(/if \(|mix|ramp/);
  expect(await Promise.all([0.25, 0.625, 1].map(async (amount) => (await floatsOf(shader, { amount }))[0]))).toEqual([
    1, -2.5, 9,
  ]);
});

test("the author's loop, select and uniformIf stay, and so does a value carried between iterations", async () => {
  const code = await codeOf(
    screen(({ params }) => {
      const [power, chosen] = [variable(params.amount, 'power'), variable(0)];
      loop(3, () => power.set(power.get().mul(params.amount)));
      uniformIf(params.amount.mul(2).gt(1), () => chosen.set(params.amount.add(1)));
      return vec4(power.get(), chosen.get(), select(params.on, params.amount.mul(3), 2), 1);
    }),
    'msl',
  );
  expect(code).toMatch(/for \(.*\n +power = power \* material.amount;[^]*if \([^]*select\(/);
});

test("an engine's block is left alone, and so is what would save nothing", async () => {
  const frame = uniformBlock('Frame', { group: 0, binding: 0, fields: { time: f32, spare: vec3 } });
  const shader = screen(({ params, uv }) =>
    vec4(sin(frame.time.mul(params.amount)), params.amount.neg(), params.count.gt(2), uv.x),
  );
  expect(variantOf(shader).hoisted).toEqual([]);
});

test('work behind a switch may divide by zero on the host, to no effect', () => {
  const shader = screen(({ params }) => {
    const share = variable(vec2(5));
    uniformIf(params.any.ne(0), () => share.set(vec2(i32(6).div(params.any), f32(6).div(f32(params.any)))));
    return vec4(share.get(), 0, 1);
  });
  const pixelWith = (any) => [...render(shader, { width: 1, params: { any } }).pixels];
  expect(variantOf(shader).hoisted).toHaveLength(2);
  expect([pixelWith(0), pixelWith(4)]).toEqual([
    [5, 5, 0, 1],
    [1, 1.5, 0, 1],
  ]);
});

test('it stays within the size of a block', () => {
  const listed = (length) =>
    screen(
      ({ params, uv }) => {
        const total = variable(0);
        loop(params.rows.count, (i) => total.set(total.get().add(dot(sin(params.rows.at(i)), uv.xyxy))));
        return vec4(total.get());
      },
      { rows: param.list(param.vec4([0, 0, 0, 0]), { max: length }) },
    );
  expect([500, 1000].map((length) => variantOf(listed(length)))).toMatchObject([
    { hoisted: [{}], uniformBytes: 8016 },
    { hoisted: [], uniformBytes: 16_016 },
  ]);
});

test('a hoisted count keeps its bound', () => {
  const image = texture2d('image');
  const shader = screen(({ params, uv }) => {
    const total = variable(vec4(0));
    loop(max(params.count.mul(2), 1), (i) => total.set(total.get().add(image.sampleLevel(uv, f32(i)))));
    return total.get();
  });
  expect(variantOf(shader)).toMatchObject({ hoisted: [{}], samples: { min: 1, max: 8 } });
});

test('matrices multiply on the host, and the stages share the block', async () => {
  const shader = program('test', {
    params: { view: param.mat4(), model: param.mat4() },
    attributes: { position: vec4 },
    vertex: ({ params, attributes }) => ({
      position: params.view.mul(params.model).named('modelView').mul(attributes.position),
    }),
  });
  expect(await memberNames(shader)).toEqual(['modelView']);
});

test('a chain of 20,000 operations on a parameter needs no deep stack', () => {
  const shader = fullscreen('test', {
    params: { step: param.float(1) },
    fragment: ({ params }) => vec4(Array.from({ length: 20_000 }).reduce((sum) => sum.add(params.step), f32(0))),
  });
  expect(render(shader, { width: 1 }).pixels[0]).toBe(20_000);
});

test('of the dye pass, two max remain of one conversion, and nothing of the other', async () => {
  const code = await codeOf(dyePass, 'glsl-es');
  expect(code).toMatch(/max\((\w+)\.x, max\(\1\.y, \1\.z\)\)/);
  expect(code).not.toMatch(/min\(|fract|abs|smoothstep|Hsv/);
});

test('the floats of an iteration share vectors, and each keeps its own range', async () => {
  const image = texture2d('image');
  const layer = param.group({ gain: param.float(1), reach: param.float(1, { min: 0, max: 2 }) });
  const shader = fullscreen('test', {
    params: { layers: param.list(layer, { max: 2 }) },
    fragment({ params, uv }) {
      const total = variable(vec4(0));
      loop(params.layers.count, (i) => {
        const { gain, reach } = params.layers.at(i);
        const add = () => total.set(total.get().add(image.sampleLevel(total.get().xy, 0).mul(exp(gain))));
        loop(i32(saturate(uv.x).mul(reach.mul(2))), add);
      });
      return total.get();
    },
  });
  expect(await codeOf(shader, 'glsl-es')).toMatch(/vec2 from\w+_from\w+;/);
  const [hoisted, plain] = [true, false].map((hoist) => analyse(shader, { hoist }).shaders[0].variants[0].samples);
  expect([hoisted.max, plain.max]).toEqual([8, 8]);
});

test('a list that is read at a computed index counts against the limit on the host', async () => {
  const shader = fullscreen('test', {
    params: { items: param.list(param.vec4([0, 0, 0, 0]), { max: 200 }), first: param.int(0) },
    fragment({ params: { items, first }, uv }) {
      const total = variable(vec4(0));
      loop(items.count, (i) => total.set(total.get().add(sin(items.at(i.add(first))).mul(uv.x))));
      return total.get();
    },
  });
  const { manifest } = await bundleOf(shader, 'spirv');
  expect(manifest.shaders[0].variants[0].packing.steps.length).toBeLessThan(1000);
});

test('an invariant position is computed alike whatever else its stage computes', async () => {
  const positionOf = async (varyingsOf) => {
    const shader = program('test', {
      invariant: true,
      params: { a: param.float(1, { min: 0, max: 4 }), b: param.float(1, { min: 0, max: 4 }) },
      attributes: { at: vec4 },
      vertex({ params, attributes }) {
        const scaled = attributes.at.mul(params.a);
        return { position: scaled.mul(params.b), varyings: varyingsOf(scaled) };
      },
      fragment: ({ varyings }) => varyings.scaled ?? vec4(1),
    });
    return (await codeOf(shader, 'glsl-es', 'vertex')).match(/\* material\.\w+/g);
  };
  const expected = ['* material.a', '* material.b'];
  expect([await positionOf(() => ({})), await positionOf((scaled) => ({ scaled }))]).toEqual([expected, expected]);
});
