import { draw, Framebuffer } from '@mordant/evaluator';
import * as fc from 'fast-check';
import { analyse } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';
import { drawCallOf } from '../../packages/compiler/src/render/render.js';
import { toImages } from '../../tools/conformance/cpu.js';
import { materialOf, materials, MESH, TEXTURES } from './materials.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

const bindings = { textures: toImages(TEXTURES) };

/** What the evaluator counts: for each setting and pass, the samples of the vertex stage and then of each pixel. */
function countSamples(shader, without, settings) {
  const [variant] = shader.variants;
  const built = buildVariant(shader, variant, { guarded: true, without });
  return settings.flatMap((values) => {
    const params = Object.fromEntries(variant.effects.map(({ name }, index) => [name, values[index]]));
    return built.passes.flatMap((pass) => {
      const target = new Framebuffer(4, 4, 'float');
      return [draw(target, drawCallOf(built, pass, params, bindings, MESH)), ...target.samples];
    });
  });
}

const exceeds = (counts, baseline) => counts.some((count, index) => count > baseline[index]);

test('where the proof holds, no pixel takes more samples with the effect than without', NO_TIME_LIMIT, () => {
  const seen = { claims: 0, held: 0, failed: 0, failedAndSeenToAdd: 0, heldWithTwo: 0 };
  const property = fc.property(materials, (spec) => {
    const shader = materialOf(spec);
    const { shaders, diagnostics } = analyse(shader, { guarded: true });
    expect(diagnostics.filter(({ code }) => code !== 'not-parasitic' && code !== 'divergent-derivative')).toEqual([]);
    fc.pre(shaders[0].variants.length > 0);

    const [{ proofs, samples }] = shaders[0].variants;
    const names = proofs.map(({ effect }) => effect);
    const countWith = (...kept) =>
      countSamples(
        shader,
        names.filter((name) => !kept.includes(name)),
        spec.settings,
      );
    const baseline = countWith();
    for (const { effect, holds } of proofs) {
      const adds = exceeds(countWith(effect), baseline);
      expect(holds && adds, `${effect} is proved, and adds samples`).toBe(false);
      seen.claims++;
      seen[holds ? 'held' : 'failed']++;
      seen.failedAndSeenToAdd += Number(adds);
    }
    const shipped = countWith(...names);
    const bothHold = proofs.length === 2 && proofs.every(({ holds }) => holds);
    expect(bothHold && exceeds(shipped, baseline), 'together they add samples').toBe(false);
    seen.heldWithTwo += Number(bothHold);

    // The main pass comes first, and the report's range must cover each of its pixels.
    const pixels = shipped.slice(1, 17);
    expect([Math.min(...pixels) >= samples.min, Math.max(...pixels) <= (samples.max ?? Infinity)]).toEqual([
      true,
      true,
    ]);
  });
  fc.assert(property, settingsFor(200));
  console.info('proof:', seen);
  expect(Math.min(seen.held, seen.failed)).toBeGreaterThanOrEqual(seen.claims / 4);
  expect(Math.min(seen.heldWithTwo, seen.failedAndSeenToAdd)).toBeGreaterThan(0);
});
