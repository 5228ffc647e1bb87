import { markdownTable } from 'markdown-table';
import { toText, type Block, type Item, type Table, type Text } from './blocks.js';
import { COLUMNS, shortened, widthOf, wrapped } from './columns.js';
import { printable, type Paint } from './text.js';

const COLORS = { good: 'green', bad: 'red' } as const;

/** A name is never cut below this. */
const NARROWEST_NAME = 7;

export function renderForTerminal(blocks: readonly Block[], paint: Paint): string {
  const toned = ({ tone }: Text, text: string): string => (tone ? paint(COLORS[tone], text) : text);
  const itemLines = (item: Item): string[] => [
    ...wrapped(printable(item.text), 2).map((line) => toned(item, line)),
    ...(item.details ?? []).flatMap((detail) => wrapped(printable(detail), 4)),
  ];
  const linesOf = (block: Block): string[] => {
    switch (block.kind) {
      case 'table':
        return ['', renderTable(block, toned)];
      case 'list':
        return block.items.flatMap(itemLines);
      default:
        return [
          '',
          ...wrapped(printable(block.text), 0).map((line) => (block.kind === 'heading' ? paint('bold', line) : line)),
        ];
    }
  };
  return blocks.length === 0 ? '' : `${blocks.flatMap(linesOf).slice(1).join('\n')}\n`;
}

function renderTable({ head, nameColumns, rows }: Table, toned: (cell: Text, text: string) => string): string {
  const cells = [head, ...rows].map((row) =>
    row.map(toText).map(({ text, tone }) => ({ text: printable(text).replace(/\s/g, ' '), tone })),
  );
  const widths = head.map((_, column) => cells.reduce((most, row) => Math.max(most, widthOf(row[column]!.text)), 0));
  // Each column has a bar and two spaces. The widest name is shortened, one letter at a time.
  for (let excess = widths.reduce((sum, width) => sum + width + 3, 1) - COLUMNS; excess > 0; excess--) {
    const widest = Math.max(...widths.slice(0, nameColumns));
    if (widest > NARROWEST_NAME) widths[widths.indexOf(widest)]!--;
  }
  return markdownTable(
    cells.map((row) => row.map((cell, column) => toned(cell, shortened(cell.text, widths[column]!)))),
    { align: head.map((_, column) => (column < nameColumns ? '' : 'r')), stringLength: widthOf },
  );
}
