import { base, effect, engine, f32, material, texture2d, vec2, vec3, vec4 } from 'mordant';
import { analyse } from 'mordant/compiler';
import { defaultEngine, pbr } from 'mordant/materials';
import { expect, test } from 'vitest';
import { faultsOf } from '../../../../tests/support/shaders.js';

const returning = (fields, rest = {}, options = {}) =>
  material('test', { engine: defaultEngine(), base: base('own', { surface: () => fields, ...rest }), ...options });

const inThisFile = { file: import.meta.filename };
const CLEAN = { diagnostics: [], warnings: [] };

test.each([
  ['emisive', 'emissive'],
  ['Albedo', 'albedo'],
  ['rough', 'roughness'],
  ['metalness', 'metallic'],
  ['opacity', 'alpha'],
])('a base that returns `%s`, which nothing reads, is asked whether it meant `%s`', (field, meant) => {
  expect(faultsOf(() => returning({ [field]: f32(1) }))).toMatchObject([
    {
      code: 'unread-field',
      message: expect.stringContaining(field),
      fix: `Did you mean \`${meant}\`?`,
      position: inThisFile,
    },
  ]);
});

test('any other unread field is a warning, which a comment can silence', () => {
  const shader = returning({ wetness: f32(1), albedo: vec3(1), albedo2: vec3(1), normal2: vec3(1) });
  expect(analyse(shader)).toMatchObject({
    diagnostics: [],
    warnings: ['wetness', 'albedo2', 'normal2'].map((field) => ({
      code: 'unread-field',
      message: expect.stringContaining(field),
    })),
  });
  expect(analyse(shader, { readLines: () => Array(99).fill('// mordant-ignore unread-field') })).toMatchObject(CLEAN);
});

test('a field is read if any pass or any tier reads it, even one that is not being built', () => {
  const fields = { emisive: vec3(1) };
  const passes = { extra: { fragment: ({ surface }) => vec4(surface.emisive, 1) } };
  expect(analyse(returning(fields, { passes }))).toMatchObject(CLEAN);
  const use = effect('use', {
    apply({ surface }) {
      surface.emissive = surface.emisive;
    },
  });
  const tiered = returning(fields, {}, { effects: [use], tiers: { low: { without: [use] }, high: {} } });
  expect(analyse({ ...tiered, variants: tiered.variants.slice(0, 1) })).toMatchObject(CLEAN);
});

test('a surface field that is set after the lighting is an error, unless something reads it later', () => {
  const late = effect('late', {
    finish({ surface }) {
      surface.emissive = surface.emissive.add(1);
      surface.alpha = 0.5;
    },
  });
  const later = effect('later', {
    finish({ surface, lit }) {
      lit.color = surface.emissive;
    },
  });
  const withEffects = (effects) => material('test', { base: pbr(), effects });
  expect(faultsOf(() => withEffects([later, late]))).toMatchObject([
    { code: 'unread-field', message: expect.stringContaining('`late` sets `surface.emissive`'), position: inThisFile },
  ]);
  expect(analyse(withEffects([late, later]))).toMatchObject(CLEAN);
});

test.each([[undefined], [vec3(1)], [[1]]])('a `surface` that returns no object of fields is an error: %#', (result) => {
  expect(faultsOf(() => returning(result))).toMatchObject([{ code: 'bad-output', position: inThisFile }]);
});

const drawnBy = ({ vertex = {}, light = {}, environment = {} }) =>
  material('test', {
    base: pbr(),
    engine: engine('own', {
      attributes: { position: vec3, normal: vec3, uv: vec2, uv1: vec2 },
      vertex: ({ attributes }) => ({ ...attributes, tangent: vec4(1), ...vertex }),
      project: ({ position }) => vec4(position, 1),
      view: () => vec3(0, 0, 1),
      light: ({ direct, ambient }) =>
        direct({ direction: vec3(1), color: vec3(1), ...light }).add(
          ambient({ diffuse: () => vec3(1), specular: () => vec3(1), ...environment }),
        ),
    }),
  });

test.each([
  ['color', () => drawnBy({ vertex: { colour: vec4(1) } })],
  ['varyings', () => drawnBy({ vertex: { varying: {} } })],
  ['shadow', () => drawnBy({ light: { shadows: {} } })],
  ['splitSum', () => drawnBy({ environment: { splitsum: () => vec2(1) } })],
  ['doubleSided', () => pbr({ doublesided: true })],
  ['colorSpace', () => texture2d('map', { colourSpace: 'srgb' })],
  ['finish', () => effect('own', { finnish() {} })],
])('a misspelt `%s` is an error that names it', (meant, declare) => {
  expect(faultsOf(declare)).toMatchObject([{ fix: `Did you mean \`${meant}\`?`, position: inThisFile }]);
});

test('an engine may spread its attributes into the vertex, and tell its own bases more about a light', () => {
  expect(analyse(drawnBy({ light: { radius: f32(1) } }))).toMatchObject(CLEAN);
});
