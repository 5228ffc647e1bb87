import {
  base,
  engine,
  f32,
  loop,
  material,
  sin,
  struct,
  texture2d,
  uniformBlock,
  variable,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { expect, test } from 'vitest';
import { flatEngine } from '../../../../tests/support/flat-engine.js';
import { faultsOf } from '../../../../tests/support/shaders.js';

const host = uniformBlock('Host', { fields: { isFlipped: f32 } });
const picture = texture2d('picture');
const Pair = struct('Pair', { onMap: vec2, inSpace: vec2 });

function kindOfRead(place) {
  let kind = 'map';
  const flipping = engine('flipping', {
    ...flatEngine().definition,
    attributes: { position: vec3, uv: vec2 },
    vertex: ({ attributes }) => ({ ...attributes, normal: vec3(0, 0, 1), tangent: vec4(1) }),
    rowOrder: { maps: host.isFlipped, images: () => ((kind = 'image'), {}) },
  });
  const reading = base('reading', {
    varyings: { packed: vec4 },
    vertex({ vertex, geometry, varyings }) {
      varyings.packed = vec4(vertex.uv, geometry.objectPosition.xy);
    },
    surface: ({ uv, geometry, varyings }) => ({
      emissive: picture.sample(place({ uv, space: geometry.position.xy, ...varyings })).rgb,
    }),
  });
  expect(faultsOf(() => material('test', { engine: flipping, base: reading }))).toEqual([]);
  return kind;
}

function overwritten({ uv, space }) {
  const both = variable(vec4(uv, uv));
  both.at(3).value = space.x;
  return both.value;
}

function carriedBack({ uv, space }) {
  const both = variable(vec4(uv, space));
  loop(2, () => {
    both.value = both.value.yzwx;
  });
  return both.value.xy;
}

test.each([
  ['map', ({ packed }) => packed.xy],
  ['image', ({ packed }) => packed.zw],
  ['image', ({ packed }) => packed.yz],
  ['image', ({ packed }) => packed.xy + packed.w],
  ['map', ({ packed }) => vec4(packed * 2 + 1).xy],
  ['map', ({ uv, packed }) => uv + sin(packed.x)],
  ['image', ({ packed }) => sin(packed.xy)],
  ['map', ({ uv, space }) => Pair({ onMap: uv, inSpace: space }).onMap],
  ['image', ({ uv, space }) => Pair({ onMap: uv, inSpace: space }).inSpace],
  ['map', (inputs) => overwritten(inputs).xy],
  ['image', (inputs) => overwritten(inputs).zw],
  ['image', carriedBack],
])('each part of a packed value keeps its own source: %s %#', (kind, place) => {
  expect(kindOfRead(place)).toBe(kind);
});
