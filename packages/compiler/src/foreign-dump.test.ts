import { analyse } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { imported } from '../../../tests/support/foreign.js';

test("`dump` shows each target's own build of a foreign shader", () => {
  const shader = imported(
    'a.frag',
    `#version 300 es
    precision mediump float;
    in vec4 tint;
    out vec4 color;
    void main() { color = tint * tint; }`,
  );
  const moments = [];
  analyse(shader, { targets: ['msl', 'glsl-es'], dump: (title) => moments.push(title.split('fragment, ')[1]) });
  expect(moments).toEqual(expect.arrayContaining(['after drop-mediump for msl', 'as shipped for glsl-es']));
  expect(moments).not.toContain('after drop-mediump for glsl-es');
});
