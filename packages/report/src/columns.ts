/** Fits text into a terminal's columns. */

import { stripVTControlCharacters } from 'node:util';

export const COLUMNS = 100;

const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\uFF01-\uFF60]/gu;

export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...stripVTControlCharacters(text).replace(WIDE, '..').replace(/\p{M}/gu, '')].length;
}

/** Drops the middle, since names that are alike tend to differ at their ends. */
export function shortened(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const letters = [...text];
  for (let kept = width - 1; ; kept--) {
    const short = `${letters.slice(0, kept >> 1).join('')}…${letters.slice(letters.length - ((kept + 1) >> 1)).join('')}`;
    if (widthOf(short) <= width) return short;
  }
}

/** Breaks at spaces, and within a word that is longer than a line. Later lines are indented by two more. */
export function wrapped(text: string, indent: number): string[] {
  const lines: string[] = [];
  let line = ' '.repeat(indent);
  const breakLine = (): void => {
    lines.push(line.trimEnd());
    line = ' '.repeat(indent + 2);
  };
  for (const word of text.split(/\s+/)) {
    if (line.trim() && widthOf(line + word) > COLUMNS) breakLine();
    for (const piece of widthOf(line + word) > COLUMNS ? word : [word]) {
      if (widthOf(line + piece) > COLUMNS) breakLine();
      line += piece;
    }
    line += ' ';
  }
  return [...lines, line.trimEnd()];
}
