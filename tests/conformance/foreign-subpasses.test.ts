/** Subpass inputs give what an earlier draw left at the same pixel, as a texture and by framebuffer fetch. */

import { describe, expect, test } from 'vitest';
import { drawOnMesa } from '../../tools/conformance/egl/draw.js';
import { drawWithClang } from '../../tools/conformance/metal/rig.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { pictureOf, testOnEveryRig } from '../support/conformance.js';
import { drawable, imported } from '../support/foreign.js';

const SIZE = { width: 2, height: 2 };

const drawOf = (name, text, inputAttachments?) => ({
  shader: { ...drawable(imported('a.frag', `#version 450\n${text}`, { inputAttachments })), name },
});

const input = (index, name) =>
  `layout(input_attachment_index = ${index}, binding = ${index}) uniform subpassInput ${name};`;

const output = (location, declaration) => `layout(location = ${location}) out ${declaration};`;

const PLACES = drawOf(
  'places',
  `${output(0, 'vec4 color')} void main() { color = vec4(floor(gl_FragCoord.xy), 0, 1); }`,
);

describe('as a texture', () => {
  const read = `${input(0, 'earlier')} ${output(0, 'vec4 color')}
    void main() { color = vec4(subpassLoad(earlier).xy - floor(gl_FragCoord.xy), subpassLoad(earlier).zw); }`;
  testOnEveryRig([
    {
      name: 'its rows are in the order in which they were drawn',
      scene: { ...SIZE, draws: [{ ...PLACES, into: 'earlier' }, drawOf('read', read, { earlier: 'texture' })] },
      expected: () => [0, 0, 0, 1],
    },
  ]);
});

describe('by framebuffer fetch', () => {
  const onMetal = async (scene) => (await drawWithClang([await prepareScene(scene, 'msl')], 'traps'))[0];

  test.each([
    ['Metal', onMetal, undefined],
    ['Mesa', drawOnMesa, { earlier: 0 }],
  ])('%s reads the earlier colour after the output is set, and keeps its alpha', async (_, draw, attachments) => {
    const read = `${input(0, 'earlier')} ${output(0, 'vec3 color')}
      void main() { color = vec3(5); color += 10.0 * subpassLoad(earlier).yxw; }`;
    expect([...(await draw({ ...SIZE, draws: [PLACES, drawOf('read', read, attachments)] }))]).toEqual(
      pictureOf(SIZE, (x, y) => [5 + 10 * y, 5 + 10 * x, 15, 1]),
    );
  });

  test('Metal reads the attachments that the author names, and leaves them as they were', async () => {
    const fill = `${['vec4 a', 'vec4 b', 'vec4 c'].map((declaration, slot) => output(slot, declaration)).join('')}
      void main() { a = vec4(9); b = vec4(floor(gl_FragCoord.xy), 2, 3); c = vec4(10, 20, 30, 40); }`;
    const read = `${input(0, 'albedo')} ${input(1, 'light')} ${output(0, 'vec4 color')}
      void main() { color = subpassLoad(light) - subpassLoad(albedo); }`;
    const draws = [drawOf('fill', fill), drawOf('read', read, { albedo: 1, light: 2 })];
    expect([...(await onMetal({ ...SIZE, draws }))]).toEqual([
      ...pictureOf(SIZE, (x, y) => [10 - x, 20 - y, 28, 37]),
      ...pictureOf(SIZE, (x, y) => [x, y, 2, 3]),
      ...pictureOf(SIZE, () => [10, 20, 30, 40]),
    ]);
  });
});
