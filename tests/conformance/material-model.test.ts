/** What bases and effects can read, hand on and change, on every rig. */

import { base, dot, effect, f32, material, u32, uniformBlock, vec2, vec3, vec4 } from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { flatEngine, QUAD } from '../support/flat-engine.js';

const engine = flatEngine();
const dark = base('dark', { surface: () => ({}) });

/** Under the flat engine it gives 0.5, 0.3 and 0.5. */
const matte = base('matte', {
  surface: () => ({ albedo: vec3(0.5), fuzz: f32(3) }),
  direct: ({ surface, light }) => surface.albedo * light.color * dot(surface.normal, light.direction),
  ambient: ({ surface, environment }) => surface.albedo * environment.diffuse(surface.normal),
});

const drawing = (name, parts, expected, draw = {}) => ({
  name,
  scene: sceneOf(material('model', { engine, base: dark, ...parts }), 4, 2, {
    attributes: QUAD,
    vertexCount: 6,
    ...draw,
  }),
  expected: (column, row) => [...expected((column + 0.5) / 2 - 1, 0.5 - row), 1],
  tolerance: { error: 1e-4 },
});

const emitting = (pick, more = {}, name = 'show') =>
  effect(name, {
    ...more,
    apply(pixel) {
      pixel.surface.emissive += pick(pixel);
    },
  });

const passing = (name, varying, value, channel) =>
  emitting(
    ({ varyings }) => vec3(...channel) * varyings[varying],
    { varyings: { [varying]: f32 }, vertex: ({ varyings, geometry }) => void (varyings[varying] = value(geometry)) },
    name,
  );

const weather = uniformBlock('Weather', { fields: { wind: vec3, rain: f32 } });

testOnEveryRig([
  drawing(
    'each effect has varyings of its own, even under names that are spelt alike in code',
    {
      effects: [
        passing('a', 'b_c', ({ objectPosition }) => objectPosition.x, [1, 0, 0]),
        passing('a_b', 'c', ({ objectPosition }) => objectPosition.y, [0, 1, 0]),
        passing('other', 'c', () => 5, [0, 0, 1]),
      ],
    },
    (x, y) => [x, y, 5],
  ),
  drawing(
    'the vertex index tells the triangles apart, and a varying that is not assigned is zero',
    {
      effects: [
        emitting(({ varyings }) => vec3(f32(varyings.triangle), varyings.unset), {
          varyings: { triangle: u32, unset: vec2 },
          vertex: ({ varyings, vertexIndex }) => void (varyings.triangle = vertexIndex / 3),
        }),
      ],
    },
    (x, y) => [Number(x + y > 0), 0, 0],
  ),
  drawing(
    "the model's space ignores the engine's placing and the effects' moves",
    {
      effects: [
        effect('lift', { vertex: ({ vertex }) => void (vertex.position += vec3(0, 0, 0.25)) }),
        emitting(({ geometry }) => geometry.objectPosition + geometry.objectNormal * 100),
      ],
    },
    (x, y) => [x, y + 60, 80.5],
  ),
  drawing(
    "a pixel reads its instance's matrix",
    { effects: [emitting(({ modelMatrix }) => (modelMatrix() * vec4(1, 2, 3, 1)).xyz)] },
    () => [11, 2, 3],
  ),
  drawing(
    'the last of three instances has its own matrix',
    {
      base: base('over', { surface: () => ({}), passes: { main: { state: { depth: { compare: 'always' } } } } }),
      effects: [emitting(({ modelMatrix }) => modelMatrix().at(3).xyz)],
    },
    () => [210, 0, 0],
    { instanceCount: 3 },
  ),
  drawing(
    'the place on the screen, and the depth in view',
    { effects: [emitting(({ screenUv, viewDepth }) => vec3(screenUv(), viewDepth()))] },
    (x, y) => [(x + 1) / 2, (1 - y) / 2, 6.5],
  ),
  drawing(
    'the scene behind, at this pixel and at another',
    { effects: [emitting(({ sceneColor, sceneDepth }) => sceneColor() + sceneDepth(vec2(0.25, 0)))] },
    (x, y) => [(x + 1) / 2 + 4, (1 - y) / 2 + 4, 13],
  ),
  drawing(
    'effects change the response to each light and to ambient light, in their order',
    {
      base: matte,
      effects: [
        effect('coat', {
          addsFields: { coat: f32 },
          apply: ({ surface }) => void (surface.coat = 0.25),
          direct: ({ surface, light, response }) => void (response.color += light.color * surface.coat),
          ambient: ({ view, environment, response }) => void (response.color += environment.specular(view, 0)),
        }),
        effect('twice', { direct: ({ response }) => void (response.color *= 2) }),
      ],
    },
    () => [1.5, 1.1, 2.5],
  ),
  drawing(
    "a base extends another's fields and responses, and keeps the rest",
    {
      base: base('fuzzy', {
        extends: matte,
        fields: { fuzz: f32 },
        varyings: { origin: vec3 },
        vertex: ({ varyings, vertexMatrix }) => void (varyings.origin = vertexMatrix().at(3).xyz),
        surface: ({ inherited, varyings }) => ({
          albedo: inherited.albedo * inherited.fuzz,
          emissive: varyings.origin,
        }),
        direct: ({ light, inherited }) =>
          inherited() + inherited({ light: { ...light, direction: vec3(0, 0, 1) }, surface: { albedo: 100 } }),
      }),
    },
    () => [10 + 1.5 + 100, 0.9 + 100, 1.5],
  ),
  drawing(
    'the host fills a block that an effect brings',
    { effects: [emitting(() => weather.wind * weather.rain)] },
    () => [2, 4, 6],
    { blocks: { Weather: { wind: [1, 2, 3], rain: [2] } } },
  ),
  drawing(
    'a tier has an engine of its own',
    { base: matte, tiers: { high: {}, low: { engine: flatEngine({ light: () => vec3(7) }, 'cheap') } } },
    () => [7, 7, 7],
    { variant: 'low' },
  ),
]);
