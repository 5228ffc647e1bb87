/** The report for a pull request: the verdict, errors and changes first, with the rest folded away. */

import type { Report } from '@mordant/analysis';
import { markdownTable } from 'markdown-table';
import { toText, type Block, type Text } from './blocks.js';
import { verdictOf } from './facts.js';
import { shaderBlocks, summaryBlocks } from './outline.js';
import { printable } from './text.js';

/** Escapes what would be markup, a link, a mention or an emoji. Within backticks only a bar matters: it ends a cell. */
function escaped(text: string): string {
  const plain = (part: string): string =>
    part
      .replace(/[\\`*_[\]<>|~&$!]|^[-+=]|(?<=^\d+)[.)](?!\d)/g, '\\$&')
      .replace(/[@#]|:(?=[\w+-]+:(?!\d))|(?<=www)\./gi, (mark) => `\\${mark}\u200B`);
  const parts = printable(text)
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(`[^`|]+`)(?!`)/);
  return parts.map((part, index) => (index % 2 === 1 ? part : plain(part))).join('');
}

const cell = ({ text, tone }: Text): string => (tone === 'bad' ? `**${escaped(text)}**` : escaped(text));

function renderBlock(block: Block): string {
  switch (block.kind) {
    case 'table': {
      const rows = [block.head, ...block.rows].map((row) => row.map(toText).map(cell));
      return markdownTable(rows, { align: block.head.map((_, column) => (column < block.nameColumns ? '' : 'r')) });
    }
    case 'list':
      return block.items
        .flatMap((item) => [
          `- ${escaped(item.text)}`,
          ...(item.details ?? []).map((detail) => `  - ${escaped(detail)}`),
        ])
        .join('\n');
    default:
      return `${block.kind === 'heading' ? '### ' : ''}${escaped(block.text)}`;
  }
}

export function renderMarkdown(report: Report): string {
  const details = shaderBlocks(report).map(renderBlock);
  const folded = ['\n<details>\n<summary>Costs and proofs</summary>', ...details, '</details>\n'].join('\n\n');
  return markdownOf(verdictOf(report), summaryBlocks(report)) + (details.length > 0 ? folded : '');
}

export const markdownOf = (verdict: string, blocks: readonly Block[]): string =>
  `${[`## Mordant. ${verdict}`, ...blocks.map(renderBlock)].join('\n\n')}\n`;
