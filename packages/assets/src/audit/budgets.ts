/** Checks the assets as a whole: against the team's budget, and against what suits a phone. */

import type { AssetBudget, Diagnostic } from '@mordant/ir';
import type { Degenerate } from '../gltf/measure.js';
import type { AuditReport } from './report.js';
import { withoutFace } from './uses.js';

type Figures = Pick<AuditReport, 'textures' | 'memory' | 'bandwidth' | 'geometry' | 'budget'>;

const OPTIMIZE = 'Run `mordant assets optimize`, which also says what `--join-named` would save.';
const SPLIT_SIDES = 'Run `mordant assets optimize --split-sides`, if no closed surface is seen from inside.';
const COMPRESS = 'Ship the advised formats and sizes.';

const MOST_PROBES = 2;
const SUSPECT_DRAW_CALLS = 200;

/** Thin sheets are about 5% of a character, so this much is rarely all sheets. */
const SUSPECT_DOUBLE_SIDED_SHARE = 0.25;

const percentOf = (share: number): number => Math.round(1000 * share) / 10;

export function checkBudget({ textures, memory, bandwidth, geometry, budget }: Figures): Diagnostic[] {
  const over = (
    key: keyof AssetBudget,
    used: number | undefined,
    say: (amount: string) => string,
    fix: string,
  ): Diagnostic[] => {
    const limit = budget[key];
    if (used === undefined || limit === undefined || used <= limit) return [];
    const [amount, allowed] = [used, limit].map((figure) => figure.toLocaleString('en-GB'));
    return [{ code: 'asset-budget', message: `${say(amount!)}, but the budget \`${key}\` is ${allowed}.`, fix }];
  };
  return [
    ...over('textureMemory', memory.asIs, (bytes) => `The textures take ${bytes} bytes`, COMPRESS),
    ...textures.flatMap(({ name, width, height }) =>
      over('textureSize', Math.max(width, height), (side) => `${name} has a side of ${side}`, 'Scale it down.'),
    ),
    ...over(
      'textureBandwidth',
      bandwidth?.asIs,
      (bytes) => `Sampling moves an estimated ${bytes} bytes a frame`,
      COMPRESS,
    ),
    ...over('drawCalls', geometry?.drawCalls, (count) => `The model takes ${count} draw calls`, OPTIMIZE),
    ...over(
      'doubleSidedPercent',
      geometry && percentOf(geometry.doubleSidedShare),
      (share) => `${share}% of the area is double-sided`,
      SPLIT_SIDES,
    ),
  ];
}

export function* sceneWarnings(
  { textures, geometry }: Figures,
  degenerate: readonly Degenerate[],
): Generator<Diagnostic> {
  const probes = new Set(
    textures.flatMap(({ kind, name }) => (kind === 'probe' ? withoutFace(name.replace(/\.\w+$/, '')) : [])),
  );
  if (probes.size > MOST_PROBES) {
    const message = `There are ${probes.size} reflection probes, and a scene on a phone has at most ${MOST_PROBES}: ${[...probes].join(', ')}.`;
    yield { code: 'many-probes', message, fix: 'Let neighbouring areas share one.' };
  }
  if (!geometry) return;
  if (geometry.drawCalls > SUSPECT_DRAW_CALLS)
    yield {
      code: 'many-draws',
      message: `The model takes ${geometry.drawCalls} draw calls, and under 100 a frame is healthy on a phone.`,
      fix: OPTIMIZE,
    };
  if (geometry.doubleSidedShare > SUSPECT_DOUBLE_SIDED_SHARE)
    yield {
      code: 'double-sided',
      message: `${percentOf(geometry.doubleSidedShare)}% of the area is double-sided, which only thin sheets need.`,
      fix: SPLIT_SIDES,
    };
  for (const { mesh, attribute, count } of degenerate) {
    const message = `${mesh} has ${count} ${attribute.toLowerCase()}${count === 1 ? '' : 's'} of zero length, which cannot be lit correctly.`;
    yield { code: 'zero-direction', message, fix: 'Remove its degenerate faces, and export it again.' };
  }
}
