/** HTML from templates in which every value is text, unless it came from another template. */

import { toText, type Block, type Item } from '../blocks.js';
import { printable } from '../text.js';

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | undefined | false | readonly Content[];

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  if (content === undefined || content === false) return '';
  return printable(String(content)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export const markup = (parts: TemplateStringsArray, ...values: readonly Content[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...values.map(sourceOf)));

/** Messages put names in backticks. */
const withCode = (text: string): Content =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));

const renderItem = ({ text, tone, details = [] }: Item): Markup =>
  markup`<li><span class="${tone}">${withCode(text)}</span>${details.length > 0 && markup`<ul>${details.map((detail) => markup`<li>${withCode(detail)}</li>`)}</ul>`}</li>`;

export function renderBlock(block: Block): Markup {
  switch (block.kind) {
    case 'table': {
      const kindOf = (column: number): string => (column < block.nameColumns ? 'name' : 'figure');
      const head = block.head.map((text, column) => markup`<th class="${kindOf(column)}">${text}</th>`);
      const rows = block.rows.map((row) =>
        row.map(toText).map(({ text, tone }, column) => markup`<td class="${kindOf(column)} ${tone}">${text}</td>`),
      );
      return markup`<div class="scrolls"><table><tr>${head}</tr>${rows.map((cells) => markup`<tr>${cells}</tr>`)}</table></div>`;
    }
    case 'list':
      return markup`<ul>${block.items.map(renderItem)}</ul>`;
    case 'heading':
      return markup`<h3>${block.text}</h3>`;
    case 'note':
      return markup`<p class="note">${block.text}</p>`;
  }
}
