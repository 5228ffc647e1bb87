/** The materials of a made-up game. Each index picks other textures, dye regions and effects. */

import { dot, effect, material, mix, param, pow, saturate, sin, texture2d, uniformIf } from 'mordant';
import type { Effect, Shader } from 'mordant';
import { dye, pbr, shine, silk } from 'mordant/materials';

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });
const orm = texture2d('orm', { neutral: [1, 0.8, 0, 1] });
const weave = texture2d('weave');

const flutter = effect('flutter', {
  params: { phase: param.float(0), strength: param.float(0.02, { min: 0, max: 1 }) },
  vertex({ params, vertex }) {
    const gust = sin(params.phase.add(vertex.position.y)).mul(params.strength);
    vertex.position = vertex.position.add(vertex.normal.mul(gust));
  },
});

const glow = effect('glow', {
  params: { enabled: param.toggle(true), color: param.color([0.2, 0.6, 1]), power: param.float(3, { min: 1, max: 8 }) },
  apply({ params, surface, view }) {
    uniformIf(params.enabled, () => {
      const rim = pow(saturate(dot(surface.normal, view)).oneMinus(), params.power);
      surface.emissive = surface.emissive.add(params.color.mul(rim));
    });
  },
});

const detail = effect('detail', {
  params: { tiling: param.float(8), amount: param.float(0.5, { min: 0, max: 1 }) },
  apply({ params, surface, uv }) {
    const thread = weave.sample(uv.mul(params.tiling)).rgb;
    surface.albedo = mix(surface.albedo, surface.albedo.mul(thread), params.amount);
  },
});

/** Two variants: `high`, and `low` without the dye. Both have `pattern`, which is the costume's own. */
export function costume(index: number, pattern: Effect): Shader {
  const has = (bit: number): boolean => ((index >> bit) & 1) === 0;
  const extras = [flutter, glow, detail].filter((_, bit) => has(bit + 1));
  return material(`costume${index}`, {
    base: pbr({ baseColor, ...(index % 3 > 0 && { normal }), ...(index % 5 > 0 && { orm }) }),
    effects: [dye({ regions: 1 + (index % 7) }), pattern, ...(has(0) ? [silk(), shine()] : []), ...extras],
    tiers: { high: {}, low: { without: ['dye'] } },
  });
}
