import { flat, program, u32, vec2, vec3, vec4 } from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { codeOf } from '../../../../tests/support/shaders.js';

test('short varyings share locations with those that interpolate alike, and keep their values', async () => {
  const shader = program('test', {
    state: { cull: 'none' },
    vertex: ({ vertexIndex }) => ({
      position: vec4(vec2(vertexIndex.eq(1), vertexIndex.eq(2)).mul(4).sub(1), 0, 1),
      varyings: { fog: 1, uv: vec2(2, 3), normal: vec3(4, 5, 6), detail: vec2(7, 8), level: flat(9), id: u32(10) },
    }),
    fragment: ({ varyings: { fog, uv, normal, detail, level, id } }) =>
      vec4(normal.z.add(fog), uv.y, detail.x, level.add(vec4(id).x)),
  });
  expect((await codeOf(shader, 'glsl-es')).match(/^(flat )?in .*/gm)).toEqual([
    'in vec4 v_normal_fog;',
    'in vec4 v_uv_detail;',
    'flat in float v_level;',
    'flat in uint v_id;',
  ]);
  expect([...render(shader, { width: 1 }).pixels]).toEqual([7, 3, 7, 19]);
});
