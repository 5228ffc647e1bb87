import { discard, fullscreen, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { record } from '../../../../tests/support/shaders.js';
import { Resources } from '../resources.js';
import { draw } from './draw.js';
import { Framebuffer } from './framebuffer.js';

const cutOut = fullscreen('cut-out', {
  state: { depth: { compare: 'always', write: true } },
  fragment({ uv }) {
    when(uv.x.lt(0.5), discard);
    return { colors: [vec4(1)], depth: 0.75 };
  },
});

function depthsAfter(earlyFragmentTests) {
  const target = new Framebuffer(2, 1, 'float');
  const program = { vertex: record(cutOut, 'vertex'), fragment: { ...record(cutOut), earlyFragmentTests } };
  const resources = new Resources({}, { textures: [], samplers: [] });
  draw(target, { program, state: cutOut.passes[0].state, resources, mesh: { vertexCount: 3 } });
  return [...target.depths];
}

test("early tests write the triangle's depth, whatever the stage discards or returns", () => {
  expect(depthsAfter(false)).toEqual([1, 0.75]);
  expect(depthsAfter(true)).toEqual([0, 0]);
});
