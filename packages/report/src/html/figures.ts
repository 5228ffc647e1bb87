/** The parts of the page that are pictures: cost bars, the channel map and slot maps. */

import type { BoundResource, PassReport, PlatformReport, ShaderReport, SlotMap } from '@mordant/analysis';
import type { Stage } from '@mordant/format';
import { STAGES } from '@mordant/ir';
import { descriptorOf, type SlotKind } from '@mordant/targets';
import { partsOf } from '../cost-tables.js';
import { markup, type Markup } from './markup.js';
import { PART_COLORS } from './style.js';

/** One bar for each variant, all to one scale, in which each part has one colour. */
export function costBars({ variants }: ShaderReport): Markup | false {
  const bars = variants.map((variant) => ({
    name: variant.name,
    parts: partsOf(variant),
    total: variant.costs?.total.instructions ?? 0,
  }));
  const names = [...new Set(bars.flatMap(({ parts }) => parts.map(({ name }) => name)))];
  const longest = Math.max(1, ...bars.map(({ total }) => total));
  const colorOf = (name: string): string => `part${names.indexOf(name) % PART_COLORS}`;
  const rows = bars.map(({ name, parts, total }) => {
    const segments = parts
      .filter(({ instructions }) => instructions! > 0)
      .map(
        (part) =>
          markup`<span class="${colorOf(part.name)}" style="flex:${part.instructions!}" title="${part.name}: ${part.instructions!}">${part.instructions! / longest > 0.03 && part.instructions!}</span>`,
      );
    return markup`<span>${name}</span><div><div class="bar" style="width:${((100 * total) / longest).toFixed(1)}%">${segments}</div></div><span>${total}</span>`;
  });
  const legend = names.map((name) => markup`<span><i class="${colorOf(name)}"></i>${name}</span>`);
  return (
    names.length > 0 &&
    markup`<h3>Estimated length of the fragment stage, by effect</h3><div class="bars">${rows}</div><p class="legend">${legend}</p>`
  );
}

export function channelMap({ masks }: ShaderReport): Markup | false {
  const channels = ['r', 'g', 'b', 'a'];
  const rows = [...new Set(masks.map(({ texture }) => texture))].map((texture) => {
    const cells = channels.map((channel) => {
      const mask = masks.find((candidate) => candidate.texture === texture && candidate.channel === channel);
      return markup`<td class="${mask ? `channel-${channel}` : 'free'}">${mask?.name ?? 'unread'}</td>`;
    });
    return markup`<tr><th>${texture}</th>${cells}</tr>`;
  });
  return (
    rows.length > 0 &&
    markup`<h3>Channel map</h3><div class="scrolls"><table class="channels"><tr><th></th>${channels.map((channel) => markup`<th>${channel.toUpperCase()}</th>`)}</tr>${rows}</table></div>`
  );
}

const KINDS: readonly SlotKind[] = ['textures', 'samplers', 'buffers'];

export function slotMaps({ slots }: PassReport, platforms: readonly PlatformReport[]): Markup {
  const maps = slots.map((map, index) => {
    const rows = STAGES.filter((stage) => map.stages[stage])
      .toReversed()
      .flatMap((stage) => KINDS.map((kind) => slotRow(map, stage, kind)));
    return markup`<div class="platform"><h4>${platforms[index]!.platform}</h4><div class="slots">${rows}</div></div>`;
  });
  return markup`<div class="platforms">${maps}</div>`;
}

const placeOf = ({ slot, group, binding }: BoundResource): string =>
  slot === undefined ? `${group}.${binding}` : String(slot);

/** A box for each slot of a stage's limit, and under them what is in each. */
function slotRow(
  { target, stages, bound, reserved, vertexBuffers }: SlotMap,
  stage: Stage,
  kind: SlotKind,
): Markup | false {
  const { used, free } = stages[stage]![kind];
  const own = bound.filter((resource) => resource.kind === kind && resource.stages.includes(stage));
  const vertexData = kind === 'buffers' && stage === 'vertex' ? vertexBuffers : [];
  const withheld = reserved.filter((entry) => entry.kind === kind).map(({ slot }) => slot);
  // Where each stage has a table, the limit is its size. Elsewhere it is a count, and the boxes fill from the left.
  const stateOf = (box: number): string => {
    if (box >= used + free) return 'over';
    if (descriptorOf(target).slots?.scope !== 'stage') return box < used ? 'used' : 'free';
    if (own.some(({ slot }) => slot === box)) return 'used';
    return vertexData.includes(box) || withheld.includes(box) ? 'withheld' : 'free';
  };
  const boxes = Array.from({ length: used + Math.max(free, 0) }, (_, box) => markup`<i class="${stateOf(box)}"></i>`);
  const contents = [
    ...own.map((resource) => [placeOf(resource), resource.name]),
    ...vertexData.map((slot) => [String(slot), 'vertex data']),
    ...(withheld.length > 0 ? [[withheld.join(', '), 'reserved']] : []),
  ];
  const names = contents.map(([place, name]) => markup`<span><b>${place}</b> ${name}</span>`);
  return (
    used > 0 &&
    markup`<span>${stage} ${kind}<br><span class="${free < 0 && 'bad'}">${used} used, ${Math.abs(free)} ${free < 0 ? 'too many' : 'free'}</span></span><div><div class="boxes">${boxes}</div><div class="contents">${names}</div></div>`
  );
}
