import { interfaceOf } from '@mordant/ir';
import { program, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { record } from '../../../../tests/support/shaders.js';
import { linkVaryings } from './link-varyings.js';

test('unread varyings go, and the rest close up', () => {
  const shader = program('test', {
    vertex: () => ({ position: vec4(0), varyings: { first: 1, second: 2, third: 3 } }),
    fragment: ({ varyings }) => vec4(varyings.third, varyings.first, 0, 1),
  });
  const { vertex, fragment } = linkVaryings({ vertex: record(shader, 'vertex'), fragment: record(shader) });
  const locations = (variables) => Object.fromEntries(variables.map(({ name, slot }) => [name, slot]));
  expect(locations(interfaceOf(vertex).outputs)).toEqual({ first: 0, third: 1, position: 'position' });
  expect(locations(interfaceOf(fragment).inputs)).toEqual({ first: 0, third: 1 });
});
