import { markdownTable } from 'markdown-table';

/** The first column names the row, and the rest are figures. */
export function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log(`${markdownTable([head, ...rows], { align: head.map((_, column) => (column === 0 ? '' : 'r')) })}\n`);
}
