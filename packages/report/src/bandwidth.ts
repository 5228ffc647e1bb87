/** What each post chain moves across the bus. */

import { megabytes, percentage, type BandwidthReport, type Report, type Traffic } from '@mordant/analysis';
import { FUSIONS, type Fusion } from '@mordant/ir';
import { list, section, table, type Block, type Item, type Text } from './blocks.js';

const FUSION_LABELS: Record<Fusion, string> = {
  none: 'As written',
  pixel: 'Fusing reads of the same pixel',
  full: 'Fusing reads of neighbours too',
};

export function bandwidthBlocks({ shaders }: Report): Block[] {
  return shaders.flatMap(({ name, variants }) =>
    variants.flatMap(({ name: variant, bandwidth }) =>
      bandwidth ? section(titleOf(`${name}, ${variant}`, bandwidth), blocksOf(bandwidth)) : [],
    ),
  );
}

const titleOf = (subject: string, { display: { width, height, fps, bus } }: BandwidthReport): string =>
  `Bandwidth of ${subject}, at ${width}×${height} and ${fps} fps on ${bus} GB/s`;

const blocksOf = (bandwidth: BandwidthReport): Block[] => [
  ...list(factsOf(bandwidth)),
  ...stepTable(bandwidth),
  ...frameTable(bandwidth),
];

function factsOf({ steps, deadPasses, targetBytes, advice }: BandwidthReport): Item[] {
  const { reused, separate } = targetBytes;
  const texts = [
    ...steps.flatMap(({ computes, fetches, keptBecause }) => [
      computes.length > 1 && `${computes.at(-1)} also does the work of ${computes.slice(0, -1).join(', ')}`,
      fetches && `${computes.at(-1)} reads ${fetches} by framebuffer fetch`,
      keptBecause && keptBecause !== 'fusion is off' && `${computes.at(-1)} is not fused: ${keptBecause}`,
    ]),
    deadPasses.length > 0 && `dropped, since nothing reads them: ${deadPasses.join(', ')}`,
    reused < separate &&
      `its own targets take ${megabytes(reused)}, and would take ${megabytes(separate)} if none were reused`,
    ...advice.map((line) => `advice: ${line}`),
  ];
  return texts.flatMap((text) => (text ? [{ text }] : []));
}

function stepTable({ steps }: BandwidthReport): Block[] {
  const rows = steps.map(({ computes, format, width, height, bytesRead, bytesWritten, busShare }) => [
    computes.at(-1)!,
    format,
    `${width}×${height}`,
    megabytes(bytesRead),
    megabytes(bytesWritten),
    percentage(busShare),
  ]);
  return table(['Step', 'Format', 'Size', 'Reads', 'Writes', 'Of the bus'], 2, rows);
}

function frameTable(bandwidth: BandwidthReport): Block[] {
  const { byFusion, bytes, busShare, budget } = bandwidth;
  const counts = ({ transfers }: Traffic): string[] => [String(transfers.full), String(transfers.small)];
  const rows = FUSIONS.map((level) => {
    const traffic = byFusion[level];
    return [FUSION_LABELS[level], ...counts(traffic), megabytes(traffic.bytes), percentage(traffic.busShare)];
  });
  const mostBytes = budget.megabytes === undefined ? undefined : 1e6 * budget.megabytes;
  const shipped = [
    'What ships',
    ...counts(bandwidth),
    within(bytes, mostBytes, megabytes),
    within(busShare, budget.busShare, percentage),
  ];
  return table(['Frame', 'Full transfers', 'Small', 'Moves', 'Of the bus'], 1, [...rows, shipped]);
}

function within(used: number, limit: number | undefined, spell: (figure: number) => string): Text {
  if (limit === undefined) return { text: spell(used) };
  const text = `${spell(used)} / ${spell(limit)}`;
  return used > limit ? { text: `${text} !`, tone: 'bad' } : { text };
}
