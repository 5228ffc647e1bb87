import { compareWithBaseline } from '@mordant/analysis';
import { effect, f32, material, param, texture2d, uniformIf, vec3, vec4, when } from 'mordant';
import { commercialMaster, pbr, toon } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { ANY_HOST, chain, exported } from '../../../../tests/support/hosted.js';
import { analyse } from '../compile.js';
import { compileForHost } from './compile-for-host.js';

const reportOf = (shader, options = {}) => compileForHost(shader, ANY_HOST, options).report;

const [cloth, ramp] = [texture2d('cloth', { colorSpace: 'srgb' }), texture2d('ramp')];

describe('the proof', () => {
  const claim = (definition) => effect('claim', { parasitic: true, ...definition });
  const shaderOf = (...effects) => material('subject', { base: toon({ baseColor: cloth, outline: 'none' }), effects });
  const faultsOf = (...effects) =>
    reportOf(shaderOf(...effects)).diagnostics.map(({ code, message }) => `${code}: ${message}`);
  const refuted = (reason: string) => [expect.stringMatching(new RegExp(`^not-parasitic: .*${reason}`))];

  function samplesOf(...effects) {
    const [variant] = exported(shaderOf(...effects));
    return chain(variant, variant.passes[0], 1).samples;
  }

  const byAngle = ({ light }) => ramp.sampleLevel(light.direction.xy, 0).rgb;
  const ramped = effect('ramped', { direct: (pixel) => void (pixel.response.color *= byAngle(pixel)) });
  const raised = effect('raised', {
    vertex: ({ vertex }) => void (vertex.position += ramp.sampleLevel(vertex.uv, 0).r),
  });
  const inVarying = claim({
    varyings: { height: f32 },
    vertex: ({ vertex, varyings }) => void (varyings.height = ramp.sampleLevel(vertex.uv, 0).r),
    direct: ({ varyings, response }) => void (response.color *= varyings.height),
  });

  test.each([
    [
      'for a light, as the surface does',
      [],
      claim({ direct: ({ uv, response }) => void (response.color *= cloth.sample(uv).a) }),
    ],
    [
      'for a light and behind a switch, as the surface does',
      [],
      claim({
        params: { on: param.toggle(true) },
        direct: ({ params, uv, response }) => uniformIf(params.on, () => void (response.color *= cloth.sample(uv).a)),
      }),
    ],
    [
      'for each light, as another effect does',
      [ramped],
      claim({ direct: (pixel) => void (pixel.response.color += byAngle(pixel)) }),
    ],
    ['for a varying, as another effect does', [raised], inVarying],
    [
      'in `finish`, as the surface does',
      [],
      claim({ finish: ({ uv, lit }) => void (lit.color += cloth.sample(uv).rgb) }),
    ],
  ])('holds for an effect that samples %s, and no function then samples more', (_, others, claimant) => {
    expect(reportOf(shaderOf(...others, claimant)).shaders[0].variants[0].proofs).toMatchObject([{ holds: true }]);
    expect(samplesOf(...others, claimant)).toEqual(samplesOf(...others));
  });

  test('fails for a new sample for a light, in a varying or in `finish`', () => {
    expect(faultsOf(claim({ direct: ramped.definition.direct }))).toEqual(refuted('samples `ramp`'));
    expect(faultsOf(inVarying)).toEqual(refuted('samples `ramp`'));
    expect(faultsOf(claim({ finish: ({ uv, lit }) => void (lit.color += cloth.sample(uv * 2).rgb) }))).toEqual(
      refuted('different coordinates'),
    );
  });

  test("fails for an effect that moves another's sample from once a pixel to once a light", () => {
    const flatten = effect('flatten', { direct: ({ surface, response }) => void (response.color = surface.albedo) });
    const graded = effect('graded', {
      direct: ({ response }) => void (response.color = ramp.sampleLevel(response.color.xy, 0).rgb),
    });
    const tint = { direct: ({ light, response }) => void (response.color *= light.color) };
    expect([samplesOf(flatten, graded), samplesOf(flatten, effect('tint', tint), graded)]).toEqual([
      { vertex: 0, surface: 2, light: 0 },
      { vertex: 0, surface: 1, light: 1 },
    ]);
    expect(faultsOf(flatten, claim(tint), graded)).toEqual(refuted('more often'));
  });

  test("fails for an effect that moves the vertex, where the place decides whether another's sample runs", () => {
    const high = effect('high', {
      apply: ({ surface, geometry, view }) =>
        when(view.y > 0, () => void (surface.albedo *= ramp.sampleLevel(geometry.uv, 0).rgb)),
    });
    expect(faultsOf(high, claim({ vertex: ({ vertex }) => void (vertex.position += 1) }))).toEqual(
      refuted('more often'),
    );
  });

  test('fails for an effect that changes only the `uv` which decides that', () => {
    const left = effect('left', {
      apply: ({ surface, uv }) => when(uv.x < 0.5, () => void (surface.albedo *= ramp.sampleLevel(uv, 0).rgb)),
    });
    expect(faultsOf(left, claim({ vertex: ({ vertex }) => void (vertex.uv *= 0.5) }))).toEqual(refuted('more often'));
  });

  test('fails for an effect whose response brings back a sample that the standard model left dead', () => {
    const furry = effect('furry', {
      addsFields: { fur: vec3 },
      apply: ({ surface, uv }) => void (surface.fur = ramp.sample(uv).rgb),
    });
    const lit = claim({
      fields: { fur: vec3 },
      direct: ({ surface, response }) => void (response.color += surface.fur),
    });
    const { diagnostics } = reportOf(material('subject', { base: pbr(), effects: [furry, lit] }));
    expect(diagnostics.map(({ code }) => code)).toContain('not-parasitic');
  });
});

const sampling = (count: number) =>
  effect('many', {
    apply({ surface, uv }) {
      for (let index = 0; index < count; index++) surface.emissive += texture2d(`map${index}`).sample(uv).rgb;
    },
  });

test("the host's own textures count against each of its renderers, and the scene's are among them", () => {
  const glass = effect('glass', { apply: ({ surface, sceneColor }) => void (surface.emissive += sceneColor()) });
  const withMaps = (count: number) => material('subject', { base: pbr(), effects: [sampling(count), glass] });
  const { ok, shaders } = reportOf(withMaps(7));
  expect([ok, ...shaders[0].variants[0].platforms.map(({ limits }) => limits.textures)]).toEqual([
    true,
    { used: 16, limit: 16 },
    { used: 31, limit: 48 },
  ]);
  const { report, materials } = compileForHost(withMaps(8), ANY_HOST);
  expect([materials, report.diagnostics.map(({ message }) => message)]).toEqual([
    [],
    [
      "`subject` needs 17 textures in one stage, with the engine's own 9, but the limit is 16 on Godot's Compatibility renderer.",
    ],
  ]);
});

test('so do its varyings, and on one renderer what is carried to a light', () => {
  const wide = effect('wide', {
    direct({ uv, light, response }) {
      for (let index = 1; index <= 14; index++) response.color += vec4(vec4(uv, uv * index) * light.color.r).xyz;
    },
  });
  expect(reportOf(material('subject', { base: pbr(), effects: [wide] })).diagnostics).toMatchObject([
    {
      message: expect.stringMatching(
        /varyings, with the engine's own 15, but the limit is 28 on Godot's Mobile renderer\.$/,
      ),
    },
  ]);
});

test('a budget holds for the exported code, which has no hoisting and gives each number of an array 16 bytes', () => {
  const listed = effect('listed', {
    params: { steps: param.list(param.group({ a: param.float(1), b: param.float(1) }), { max: 8 }) },
    apply: ({ params, surface }) => void (surface.albedo *= params.steps.at(0).a * params.steps.at(1).b),
  });
  const shader = material('subject', { base: pbr(), effects: [listed], budget: { uniformBytes: 200 } });
  expect(analyse(shader).ok).toBe(true);
  expect(reportOf(shader)).toMatchObject({
    diagnostics: [{ code: 'uniform-budget' }],
    shaders: [{ variants: [{ uniformBytes: 288, hoisted: [] }] }],
  });
  expect(
    reportOf(material('subject', { base: pbr(), effects: [sampling(3)], budget: { samples: 2 } })).diagnostics,
  ).toMatchObject([{ code: 'sample-budget' }]);
});

test('the costs and lints are those of the exported code', () => {
  const { shaders, warnings } = reportOf(commercialMaster(), { costs: true, lint: true });
  const [main, shadow] = shaders[0].variants[0].passes;
  expect([warnings, main.lighting, main.perLight.samples, shadow.lighting]).toEqual([
    [],
    'own',
    { min: 0, max: 0 },
    'none',
  ]);
  expect(main.perLight.estimates.arithmetic.longest.total).toBeLessThan(
    main.stages.fragment.estimates.arithmetic.longest.total / 4,
  );
  const divided = effect('divided', {
    params: { by: param.float(1, { min: 0, max: 1 }) },
    direct: ({ params, response }) => void (response.color /= params.by),
  });
  expect(reportOf(material('subject', { base: pbr(), effects: [divided] }), { lint: true }).warnings).toMatchObject([
    { code: 'zero-divisor' },
  ]);
});

test("the config's slots are for bundles, and a baseline of a build is not one of an export", () => {
  const shader = material('subject', { base: pbr() });
  const report = reportOf(shader, { slots: { msl: { pinned: { buffers: { Frame: 3 } } } } });
  expect([report.host, report.warnings, compareWithBaseline(report, report).ok]).toEqual(['godot', [], true]);
  expect(compareWithBaseline(report, analyse(shader))).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'unrelated-baseline' }],
  });
});
