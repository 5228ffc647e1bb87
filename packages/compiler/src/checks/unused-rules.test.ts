import { texture2d } from 'mordant';
import { analyse } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { screen } from '../../../../tests/support/shaders.js';

const shader = screen(({ uv }) => texture2d('map').sample(uv));

const warningsOf = (slots) => analyse(shader, { slots }).warnings.map(({ message }) => message);

test('a pin under the wrong kind of slot moves nothing, so it is a warning', () => {
  expect(warningsOf({ msl: { pinned: { textures: { map: 3 } } } })).toEqual([]);
  expect(warningsOf({ msl: { pinned: { samplers: { map: 3 } } } })).toEqual([
    'The config has a pin among the samplers for `map`, which none of these shaders has.',
  ]);
});

test("a target's slots may be undefined", () => {
  expect(warningsOf({ msl: undefined })).toEqual([]);
});
