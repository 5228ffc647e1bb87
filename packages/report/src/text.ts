import { styleText } from 'node:util';
import type { SourcePosition } from '@mordant/ir';
import { displayPath } from '@mordant/project/display-path';

/** Names and source lines are the author's text. A control character in one must not reach the terminal as a command. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const displayPosition = ({ file, line, column }: SourcePosition): string =>
  printable(`${displayPath(file)}:${line}:${column}`);

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Colours text if the stream is a terminal that wants it, which honours `NO_COLOR`. */
export function painterFor(stream: NodeJS.WriteStream): Paint {
  return stream.isTTY && stream.hasColors() ? (style, text) => styleText(style, text) : (_, text) => text;
}
