import { expect, test } from 'vitest';
import { sceneOf } from '../../../../tests/support/conformance.js';
import { drawable, faultsOfWork, imported } from '../../../../tests/support/foreign.js';
import { drawShipped } from '../../../../tools/conformance/cpu.js';

const shaderOf = (body) => `requires swizzle_assignment;
struct Paint { rgb: vec3f, r: f32, g: f32, b: f32 }
var<private> calls: i32; var<private> pair: vec2f; var<private> triple: vec3f;
fn next() -> i32 { calls++; return calls - 1; } fn bump() -> f32 { pair.x += 10; return 7; } fn poke() -> f32 { triple.z = 5; return 1; }
@fragment fn main() -> @location(0) vec4f {
  var v = vec4f(1, 2, 3, 4);
${body}
  return v;
}`;

test.each([
  ['v.zx = vec2(7, 8);', [8, 2, 7, 4]],
  ['v.xy = v.yx;', [2, 1, 3, 4]],
  ['v.gba *= 2; v.xw -= v.yy;', [-3, 4, 6, 4]],
  ['v.wzy.xz = vec2(7, 8);', [1, 8, 3, 7]],
  ['v.wz.y = 9; v.yx[next()] += 5;', [1, 7, 9, 4]],
  ['let p = &v; (*p).xy = vec2(0); p.zw += 1;', [0, 0, 4, 5]],
  ['var n = vec2(1, 2); n.yx[0]++; v.xy = vec2f(n);', [1, 3, 3, 4]],
  ['var list = array(v, v); (list[next()]).xy += 10; v = list[0] + f32(calls);', [12, 13, 4, 5]],
  ['var p = Paint(); p.rgb = v.xyz; p.rgb.bg = vec2(5, 6); v = vec4(p.rgb, p.b);', [1, 6, 5, 0]],
  ['/* 𐐀 */ v /* ; */\n  .yz =\n  vec2(0);', [1, 0, 0, 4]],
  ['loop { continuing { v.xy += 1; break if v.x > 2; } }', [3, 4, 3, 4]],
  ['pair.yx[0] = bump(); pair.yx[u32(bump()) - 6] += 1; v = vec4(pair, pair);', [21, 7, 21, 7]],
  ['v.wzy.zx[next() + 1] = 9;', [1, 2, 3, 9]],
  ['triple.xy = vec2(poke()); v = vec4(triple, 0);', [1, 1, 5, 0]],
  ['for (v.xy = v.yx; v.x < 5; v.xz += vec2(1, 10)) { if v.x == 3 { continue; } v.w *= 2; }', [5, 1, 33, 16]],
  ['let k = 1f; for (;; v.xy += k) { let k = 50f; if v.x > 2 { v.w = k; break; } }', [3, 4, 3, 50]],
  ['for (var i = vec2(0); i.x < 2; i.xy += 1) { for (v.zw += 1; false;) {} } let i = 7f; v.x = i;', [7, 2, 5, 6]],
  ['for (var i = vec2(0); i.x < 2; i.yx[1]++) {} for\n(;\nv.x < 3;\nv.xy\n+= 1)\n{}', [3, 4, 3, 4]],
])('%s', async (body, expected) => {
  expect([...(await drawShipped(sceneOf(drawable(imported('a.wgsl', shaderOf(body))))))]).toEqual(expected);
});

test.each([
  ['v.xy = v.zw; v.zw = missing;', 'missing', '`missing`'],
  ['v.xy = v.zw; v.xx = v.zw;', 'v.xx', 'one component twice'],
  ['let w = v; w.xy = v.zw;', 'w =', 'invalid left-hand side'],
  ['for (; v.x < 3; v.xy += missing) {}', 'missing', '`missing`'],
  ['for (v.xy = v.zw; v.x < 3; v.xy += 1) { v.x = missing; }', 'missing', '`missing`'],
  ['for (; v.x < 3; v.xy += 1) {} v.x = missing;', 'missing', '`missing`'],
])("%s is an error in the author's line", async (body, culprit, message) => {
  const [fault] = await faultsOfWork(() => imported('a.wgsl', shaderOf(body)));
  expect(fault).toMatchObject({ message: expect.stringContaining(message), position: { line: 7 } });
  expect(fault.position.column).toBe(body.indexOf(culprit) + 1);
});
