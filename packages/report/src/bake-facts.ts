/** What a report says of a bake, and of the shaders that read one. */

import type { BakeReport, ShaderReport, TableReport } from '@mordant/analysis';
import { spellBound, spellBounds, type Item } from './blocks.js';

export function bakeItems(shader: ShaderReport, all: readonly ShaderReport[]): Item[] {
  const reads = ({ name }: ShaderReport): boolean =>
    shader.variants.some(({ textures }) => textures.some((texture) => texture.name === name));
  const lines = [
    ...(shader.bake ? [textureLine(shader.bake)] : []),
    ...(shader.bake?.table ? tableLines(shader.bake.table) : []),
    ...all.filter((other) => other.bake && reads(other)).map(readerLine),
  ];
  return lines.map((text) => ({ text }));
}

function textureLine({ dimension, width, height, layers, format, mipmaps, bytes }: BakeReport): string {
  const size = [width, height, ...(dimension === '2d' ? [] : [layers])].join('×');
  const levels = mipmaps === 'none' ? '' : ` with ${mipmaps} mipmaps`;
  return `bakes ${size} ${format}${levels}: ${bytes.toLocaleString('en')} bytes`;
}

const tableLines = ({ largestError, meanError, arithmeticSaved }: TableReport): string[] => [
  `its error is ${largestError ?? 'not finite'} at most, and ${meanError ?? 'not finite'} on average`,
  `each lookup is one sample, and saves about ${spellBound(arithmeticSaved)} operations`,
];

function readerLine({ name, variants: [variant] }: ShaderReport): string {
  const replacesSamples = variant !== undefined && variant.samples.max !== 0;
  return `${name} is baked${replacesSamples ? `: 1 sample of it stands for ${spellBounds(variant.samples)}` : ''}`;
}
