import { evaluate, f32, fn, full, half, i32, max, program, texture2d, variable, vec2, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { codeOf, screen } from '../../../../tests/support/shaders.js';

const image = texture2d('image');
const shift = fn('shift', { params: { at: vec2 }, returns: vec2, body: ({ at }) => half(() => at.add(0.5)) });

test('colour is half in MSL and mediump in GLSL ES, and so is a variable that only holds halves', async () => {
  const shader = screen(({ uv }) => {
    const color = variable(vec4(0), 'color');
    when(uv.x.gt(0.5), () => half(() => color.set(image.sampleLevel(uv, 0).mul(0.25))));
    return color.get().add(uv.y);
  });
  expect(/out = \{\};\n([^]*)/.exec(await codeOf(shader, 'msl'))[1]).toMatchInlineSnapshot(`
    "  half4 color = half4(0.0h);
      if (in.uv.x > 0.5f) {
        float4 imageTexel = image.sample(linearRepeat, in.uv, level(0.0f));
        color = half4(imageTexel) * 0.25h;
      }
      out.fragColor = float4(color) + in.uv.y;
      return out;
    }
    "
  `);
  expect(/main\(\) \{\n([^]*)/.exec(await codeOf(shader, 'glsl-es'))[1]).toMatchInlineSnapshot(`
    "  mediump vec4 color = vec4(0.0);
      if (v_uv.x > 0.5) {
        vec4 imageTexel = textureLod(image, v_uv, 0.0);
        mediump vec4 imageTexelHalf = imageTexel;
        color = imageTexelHalf * 0.25;
      }
      fragColor = color + v_uv.y;
    }
    "
  `);
});

test.each([
  ['coordinates', ({ uv }) => image.sample(uv.mul(3).add(0.5))],
  [
    'coordinates that come through a function and a variable',
    ({ uv }) => image.sample(variable(shift({ at: uv.mul(3) })).get()),
  ],
  ['an index', ({ uv, fragCoord }) => vec4(fragCoord.at(i32(uv.x.mul(4))))],
  ['a depth', ({ uv }) => ({ depth: uv.x.mul(0.5) })],
  ['a constant that a half cannot hold', ({ uv }) => vec4(max(uv.x, 1e-6))],
  ['what is marked full', ({ uv }) => full(() => uv.xyxy.mul(3))],
])('%s stay in full precision', async (_, fragment) => {
  expect(
    await codeOf(
      screen((inputs) => half(() => fragment(inputs))),
      'msl',
    ),
  ).not.toContain('half');
});

test('positions and varyings stay in full precision', async () => {
  const shader = program('test', {
    attributes: { at: vec4 },
    vertex: ({ attributes }) =>
      half(() => ({ position: attributes.at.mul(2), varyings: { uv: attributes.at.xy.add(1) } })),
    fragment: ({ varyings }) => image.sample(varyings.uv),
  });
  expect(await codeOf(shader, 'msl', 'vertex')).not.toContain('half');
});

test('the evaluator rounds to half when it is asked to', () => {
  const third = fn('third', { params: { x: f32 }, returns: f32, body: ({ x }) => half(() => x.div(3)) });
  expect([evaluate(third, { x: 1 }), evaluate(third, { x: 1 }, { half: true })]).toEqual([
    Math.fround(1 / 3),
    0.333_251_953_125,
  ]);
});
