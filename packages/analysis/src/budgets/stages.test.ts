import { base, effect, f32, loop, material, sin, texture2d, variable, vec2, vec3, vec4 } from 'mordant';
import { compareWithBaseline, analyse } from 'mordant/compiler';
import { defaultEngine, unlit } from 'mordant/materials';
import { expect, test } from 'vitest';
import { faultsOf, variantOf } from '../../../../tests/support/shaders.js';

const map = texture2d('map');

function blurred(uv, taps) {
  const sum = variable(vec4(0));
  loop(taps, (i) => sum.set(sum.get().add(sin(map.sampleLevel(uv.add(vec2(f32(i))), 0)))));
  return sum.get();
}

const plain = { surface: ({ uv }) => ({ emissive: map.sample(uv).rgb }), direct: () => vec3(0) };

const inPass = (name, budget, taps = 20) =>
  material('coat', {
    engine: defaultEngine(),
    base: base('coat', {
      ...plain,
      passes: { main: {}, [name]: { fragment: ({ surface }) => blurred(surface.normal.xy, taps) } },
    }),
    budget,
  });

const lift = effect('lift', {
  vertex: ({ vertex }) => void (vertex.position = vertex.position.add(blurred(vertex.uv, 20).xyz)),
});

test.each(['outline', 'shadow'])('a budget holds in the pass %s', (name) => {
  expect(faultsOf(() => inPass(name, { samples: 1 }))).toMatchObject([
    { code: 'sample-budget', message: `\`coat\` takes 20 samples a pixel in pass \`${name}\`, but its budget is 1.` },
  ]);
  expect(faultsOf(() => inPass(name, { samples: 20 }))).toEqual([]);
});

test('a budget holds in the vertex stage, and the advice is for that stage', () => {
  expect(faultsOf(() => material('hill', { base: unlit(), effects: [lift], budget: { samples: 1 } }))).toMatchObject([
    {
      message: '`hill` takes 20 samples a vertex, but its budget is 1.',
      advice: ['Leaving `lift` out of tier `default` brings it to 0.'],
    },
  ]);
});

test.each([
  ['arithmetic', 'arithmetic-budget', ({ arithmetic }) => arithmetic.longest.total],
  ['registers', 'register-budget', ({ registers }) => registers],
])('%s pass at the figure of the costliest stage, and fail at one less', (key, code, figureOf) => {
  const { passes, costs } = variantOf(inPass('outline'), { costs: true });
  const most = Math.max(
    ...passes.flatMap(({ stages }) => Object.values(stages).map(({ estimates }) => figureOf(estimates))),
  );
  expect(most).toBeGreaterThan(costs.total[key]);
  expect(faultsOf(() => inPass('outline', { [key]: most }))).toEqual([]);
  expect(faultsOf(() => inPass('outline', { [key]: most - 1 }))).toMatchObject([{ code }]);
});

test('the report names a stage that takes more samples than the main one', () => {
  expect(variantOf(inPass('outline'))).toMatchObject({
    samples: { min: 1, max: 1 },
    mostSamples: { pass: 'outline', stage: 'fragment', min: 20, max: 20 },
  });
  expect(variantOf(inPass('outline', {}, 1))).not.toHaveProperty('mostSamples');
});

test.each([
  [true, true],
  [true, false],
  [false, false],
])('the gate sees a rise in a second pass, with costs in the baseline %s and in the report %s', (inOld, inNew) => {
  const reportOf = (taps, costs) => analyse(inPass('outline', {}, taps), { instrumented: true, costs });
  const baseline = JSON.parse(JSON.stringify(reportOf(20, inOld)));
  // Baselines of 0.1.0 have their costs, and no such field.
  if (inOld) delete baseline.shaders[0].variants[0].mostSamples;
  expect(compareWithBaseline(reportOf(20, inNew), baseline)).toMatchObject({ ok: true, changes: [] });
  expect(compareWithBaseline(reportOf(21, inNew), baseline).diagnostics).toMatchObject([
    { code: 'regression', message: expect.stringContaining('from 20 to 21') },
  ]);
});
