/** An audit in readable form, without its errors and warnings. */

import { megabytes, percentage } from '@mordant/analysis';
import type { AuditReport, TextureBandwidth } from '@mordant/assets';
import { counted, section, table, type Block } from './blocks.js';
import { against } from './budget-table.js';
import { verdictAbout } from './facts.js';

const amount = (bytes: number): string =>
  bytes < 1e3 ? `${bytes} B` : bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : megabytes(bytes);

export const auditVerdict = (report: AuditReport): string =>
  verdictAbout(report, counted(report.textures.length, 'texture'));

export const auditBlocks = (report: AuditReport): Block[] => [
  ...memoryBlocks(report),
  ...section('Texture bandwidth', report.bandwidth ? bandwidthBlocks(report.bandwidth) : []),
  ...section('Geometry', geometryTable(report)),
];

function memoryBlocks({ textures, memory, budget }: AuditReport): Block[] {
  if (textures.length === 0) return [];
  const rows = textures.map((texture) => [
    texture.name,
    texture.boundTo ?? '',
    `${texture.width}×${texture.height}`,
    texture.format,
    amount(texture.memory.asIs),
    texture.duplicateOf ? 'none' : texture.advisedFormat,
    amount(texture.memory.advised),
  ]);
  const isOver = memory.asIs > (budget.textureMemory ?? Infinity);
  const asIs = { text: amount(memory.asIs) + (isOver ? ' !' : ''), tone: isOver ? ('bad' as const) : undefined };
  const text = `Memory is on the GPU, with mipmaps where there are any or a loader would make them. The advised figures also fit each texture to its size limit. Without ASTC, ETC2 takes ${amount(memory.fallback)}.`;
  return [
    ...table(['Texture', 'Read as', 'Size', 'Format', 'Memory', 'Advised', 'Then'], 2, [
      ...rows,
      ['Total', '', '', '', asIs, '', amount(memory.advised)],
    ]),
    { kind: 'note', text },
  ];
}

function bandwidthBlocks({
  screen: { width, height, fps, bus },
  samples,
  texelsPerSample,
  asIs,
  advised,
}: TextureBandwidth): Block[] {
  const row = (title: string, bytes: number): string[] => [
    title,
    megabytes(bytes),
    percentage((bytes * fps) / (bus * 1e9)),
  ];
  const text = `An estimate. It assumes that the material covers ${width}×${height} once, at ${fps} fps on ${bus} GB/s, with ${counted(samples, 'sample')} a pixel spread evenly over the textures that it reads, and that the cache leaves ${texelsPerSample} texels to fetch for each.`;
  return [
    ...table(['Formats', '~A frame', '~Of the bus'], 1, [row('As they are', asIs), row('Advised', advised)]),
    { kind: 'note', text },
  ];
}

function geometryTable({ geometry, budget }: AuditReport): Block[] {
  if (!geometry) return [];
  const { drawCalls, triangles, doubleSidedShare, zeroNormals, zeroTangents } = geometry;
  const cells = [
    against(drawCalls, budget.drawCalls),
    String(triangles),
    against(Math.round(1000 * doubleSidedShare) / 10, budget.doubleSidedPercent),
    String(zeroNormals),
    String(zeroTangents),
  ];
  return table(['Draw calls', 'Triangles', 'Double-sided area, %', 'Zero normals', 'Zero tangents'], 0, [cells]);
}
