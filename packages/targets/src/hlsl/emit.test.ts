import { array, f32, half, i32, loop, select, struct, arrayOf, uniformIf, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { codeOf, screen } from '../../../../tests/support/shaders.js';

const mainIn = (code) => / main\(.*\n.* output = .*\n([^]*)\n {2}return output;/.exec(code)[1];
const mainOf = async (fragment) => mainIn(await codeOf(screen(fragment), 'hlsl'));

test('a loop stays rolled, a branch stays a branch, and a select never becomes one', async () => {
  const shader = screen(({ params, uv }) => {
    const sum = variable(uv.x, 'sum');
    loop(params.count, (i, { exit }) => {
      uniformIf(params.on, () => sum.set(sum.get().mul(f32(i))));
      when(sum.get().gt(4), exit);
    });
    return vec4(select(uv.y.lt(0.5), uv, uv.yx), sum.get(), 1);
  });
  expect(await codeOf(shader, 'hlsl')).toMatchInlineSnapshot(`
    "cbuffer Material : register(b0) {
      uint on : packoffset(c0);
      int count : packoffset(c0.y);
    };

    struct Varyings {
      float4 position : SV_Position;
      float2 uv : TEXCOORD0;
    };

    struct PixelOutput {
      float4 fragColor : SV_Target0;
    };

    float2 selectFloat2(bool test, float2 ifTrue, float2 ifFalse) {
      float2 result = ifFalse;
      [flatten] if (test) result = ifTrue;
      return result;
    }

    PixelOutput main(Varyings input) {
      PixelOutput output = (PixelOutput)0;
      float sum = input.uv.x;
      bool test = on != 0u;
      [loop]
      for (int i = 0; i < count; i++) {
        [branch] if (test) {
          sum = sum * float(i);
        }
        [branch] if (sum > 4.0f) break;
      }
      float4 value = float4(selectFloat2(input.uv.y < 0.5f, input.uv, input.uv.yx), sum, 1.0f);
      output.fragColor = value;
      return output;
    }
    "
  `);
});

test('half precision is min16float, with literals that do not widen it', async () => {
  const text = await mainOf(({ uv }) =>
    vec4(
      half(() => uv.mul(uv.yx).add(0.25)),
      uv.mul(0.25),
    ),
  );
  expect(text).toMatchInlineSnapshot(
    `"  output.fragColor = float4((float2)((min16float2)input.uv * (min16float2)input.uv.yx + 0.25), input.uv * 0.25f);"`,
  );
});

test('an array is initialised in its declaration, and only fragCoord.w is inverted', async () => {
  const text = await mainOf(({ fragCoord }) =>
    vec4(array([f32(1), f32(2), f32(4)]).at(i32(fragCoord.x)), 0, 0, fragCoord.w),
  );
  expect(text).toMatchInlineSnapshot(`
    "  float table[3] = {1.0f, 2.0f, 4.0f};
      output.fragColor = float4(table[clamp(int(input.position.x), 0, 2)], 0.0f, 0.0f, 1.0f / input.position.w);"
  `);
});

// vkd3d takes the plain store, so no rig would notice.
test('an array inside a struct is stored to through a copy, as FXC demands', async () => {
  const Table = struct('Table', { items: arrayOf(f32, 2) });
  const text = await mainOf(({ params, uv }) => {
    const table = variable(Table({ items: array([uv.x, uv.y]) }), 'table');
    loop(params.count, (i) => table.field('items').at(i).set(table.field('items').at(1).get().mul(2)));
    return vec4(table.get().items.at(0));
  });
  expect(text).toMatchInlineSnapshot(`
    "  Table table = {{input.uv.x, input.uv.y}};
      [loop]
      for (int i = 0; i < count; i++) {
        float copy[2] = table.items;
        copy[clamp(i, 0, 1)] = table.items[1] * 2.0f;
        table.items = copy;
      }
      output.fragColor = (float4)table.items[0];"
  `);
});
