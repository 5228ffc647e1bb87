import { effect, engine, base, f32, material, storageBuffer, struct, texture2d, vec2, vec3, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { analyse } from '../../../compiler/src/compile.js';

const image = texture2d('image');
const Lamp = struct('Lamp', { near: f32, far: f32 });
const [lamps, others] = ['lamps', 'others'].map((name) => storageBuffer(name, { element: Lamp, length: 4 }));
const open = storageBuffer('open', { element: f32 });

const flat = base('flat', {
  engine: engine('flat', {
    attributes: { position: vec2 },
    vertex: ({ attributes: { position } }) => ({
      position: vec3(position, 0),
      normal: vec3(1),
      tangent: vec4(1),
      uv: position,
    }),
    project: ({ position }) => vec4(position, 1),
    view: () => vec3(0, 0, 1),
    // Only `near` is live, until an effect asks for the colour.
    instanceColors: () => () => vec4(lamps.get(1).far),
    light: ({ surface }) => surface.emissive.add(lamps.get(1).near),
  }),
  surface: () => ({}),
});

const glowing = (name, read, parasitic) =>
  effect(name, {
    parasitic,
    apply: (context) => void (context.surface.emissive = context.surface.emissive.add(read(context))),
  });

const first = () => lamps.get(0).near;
const gathered =
  (component) =>
  ({ uv }) =>
    image.gather(uv, { component }).x;
const sometimes = (read) => (context) => {
  when(context.uv.x.gt(0), () => void (context.surface.emissive = vec3(read(context))));
  return 0;
};

test.each([
  ['the same gather', gathered('r'), gathered('r'), undefined],
  ['the same word of a buffer', first, first, undefined],
  ['a gather beside a sample', ({ uv }) => image.sample(uv).x, gathered('r'), 'sample of `image`'],
  ['a gather of another channel', gathered('r'), gathered('g'), 'sample of `image`'],
  ['the levels of another texture', first, () => f32(image.levels()), '`image` needs a binding'],
  ['another buffer', first, () => others.get(0).near, 'read of the storage buffer `others`'],
  ['another element', first, () => lamps.get(2).near, 'read of the storage buffer `lamps`'],
  ['another field', first, () => lamps.get(0).far, 'read of the storage buffer `lamps`'],
  ['a word that is read only under a test', sometimes(first), first, 'read of the storage buffer `lamps`'],
  ["a word that only the engine's hook reads", first, ({ instanceColor }) => instanceColor(0).x, 'buffer `lamps`'],
  ['the length of another buffer', first, () => f32(open.count()), '`open.count()` needs a binding'],
])('a parasitic effect that reads %s', (_, owned, borrowed, fault) => {
  const effects = [glowing('owner', owned, false), glowing('guest', borrowed, true)];
  const { diagnostics } = analyse(material('test', { base: flat, effects, platforms: ['webgpu'] }), {
    instrumented: true,
  });
  const refusal = { code: 'not-parasitic', message: expect.stringContaining(fault ?? '') };
  expect(diagnostics).toMatchObject(fault ? [refusal] : []);
});
