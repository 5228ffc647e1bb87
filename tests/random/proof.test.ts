import { draw, Framebuffer } from '@mordant/evaluator';
import * as fc from 'fast-check';
import { analyse } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { drawCallOf } from '../../packages/evaluator/src/render/scene.js';
import { toImages } from '../../tools/conformance/cpu.js';
import { materialOf, materials, MESH, TEXTURES } from './materials.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

const bindings = { textures: toImages(TEXTURES) };

/** The textures that each pass binds, and for each setting and pass the samples of the vertex stage and of each pixel. */
function measure(shader, without, settings) {
  const [variant] = shader.variants;
  const built = buildVariant(shader, variant, { instrumented: true, without });
  const counts = settings.flatMap((values) => {
    const params = Object.fromEntries(variant.effects.map(({ name }, index) => [name, values[index]]));
    return built.passes.flatMap((pass) => {
      const target = new Framebuffer(4, 4, 'float');
      return [draw(target, drawCallOf(built, pass, params, bindings, MESH)), ...target.samples];
    });
  });
  const textures = built.passes.flatMap(({ pass, resources }) =>
    resources.textures.map(({ name }) => pass.name + name),
  );
  return { counts, textures };
}

const exceeds = ({ counts, textures }, baseline) =>
  counts.some((count, index) => count > baseline.counts[index]) ||
  textures.some((texture) => !baseline.textures.includes(texture));

const actionsOf = (effects) => effects.flatMap(({ actions }) => actions);

const shares = ({ ordinary, parasitic }, kind) =>
  actionsOf(parasitic).some(({ sets }) => sets === kind) && actionsOf(ordinary).some(({ heeds }) => heeds === kind);

test('where the proof holds, the effect adds no texture, and no sample to any pixel', NO_TIME_LIMIT, () => {
  const seen = { claims: 0, held: 0, failed: 0 };
  const rare = { seenToAdd: 0, heldWithTwo: 0, hookAdds: 0, sharingAdds: 0, impure: 0, impureInstrumented: 0 };
  const property = fc.property(materials, (spec) => {
    const { shaders, diagnostics } = analyse(materialOf(spec), { instrumented: spec.isInstrumented });
    const codes = diagnostics.map(({ code }) => code);
    const isImpure = codes.includes('impure-callback');
    expect(isImpure && !shares(spec, 'kept'), 'a pure material is called impure').toBe(false);
    if (isImpure) return void rare[spec.isInstrumented ? 'impureInstrumented' : 'impure']++;
    expect(codes.filter((code) => code !== 'not-parasitic' && code !== 'divergent-derivative')).toEqual([]);
    fc.pre(shaders[0].variants.length > 0);

    const [{ proofs, samples }] = shaders[0].variants;
    const names = proofs.map(({ effect }) => effect);
    const measureWith = (...kept) =>
      measure(
        materialOf({ ...spec, isInstrumented: false }),
        names.filter((name) => !kept.includes(name)),
        spec.settings,
      );
    const baseline = measureWith();
    for (const { effect, holds } of proofs) {
      const adds = exceeds(measureWith(effect), baseline);
      expect(holds && adds, `${effect} is proved, and adds samples`).toBe(false);
      seen.claims++;
      seen[holds ? 'held' : 'failed']++;
      rare.seenToAdd += Number(adds);
      rare.hookAdds += Number(adds && actionsOf(spec.parasitic).some(({ source }) => source === 'hook'));
      rare.sharingAdds += Number(adds && shares(spec, 'marked'));
    }
    const shipped = measureWith(...names);
    const bothHold = proofs.length === 2 && proofs.every(({ holds }) => holds);
    expect(bothHold && exceeds(shipped, baseline), 'together they add samples').toBe(false);
    rare.heldWithTwo += Number(bothHold);

    // The report's range must cover each pixel of the main pass, which comes first.
    const pixels = shipped.counts.slice(1, 17);
    expect([Math.min(...pixels) >= samples.min, Math.max(...pixels) <= (samples.max ?? Infinity)]).toEqual([
      true,
      true,
    ]);
  });
  fc.assert(property, settingsFor(200));
  console.info('proof:', { ...seen, ...rare });
  expect(Math.min(seen.held, seen.failed)).toBeGreaterThanOrEqual(seen.claims / 4);
  expect(Math.min(...Object.values(rare))).toBeGreaterThan(0);
});
