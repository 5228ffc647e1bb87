import { constant, vectorType } from '@mordant/ir';

/** One stage as it ships, with the one thing that the compiler needs beside the words. */
/**
 * The IR's clip space has Y up and Vulkan's has Y down. The writer multiplies the position by this and the reader
 * undoes it, so the words draw upright on Vulkan and no other target knows.
 */
export const FLIP_Y = constant(vectorType('f32', 4), [1, -1, 1, 1]);

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Most names are ASCII, and a call to the encoder or decoder costs more than spelling out a whole one. */
const LAST_ASCII = 0x7f;

/** Well within what any engine lets a call take. */
const MAX_ARGUMENTS = 1024;

/** UTF-8 with one character for each byte, and without the zero that would end the string. */
function bytesOf(text: string): string {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 0 || code > LAST_ASCII)
      return Array.from(encoder.encode(text.replaceAll('\0', '_')), (byte) => String.fromCharCode(byte)).join('');
  }
  return text;
}

/** UTF-8, ended by a zero byte and padded to whole words, the first byte lowest. It is appended to `words`. */
export function encodeString(text: string, words: number[] = []): number[] {
  const bytes = bytesOf(text);
  let word = 0;
  for (let index = 0; index < bytes.length; index++) {
    word |= bytes.charCodeAt(index) << (8 * (index % 4));
    if (index % 4 < 3) continue;
    words.push(word);
    word = 0;
  }
  words.push(word);
  return words;
}

/** The string that starts at word `first`. */
export function decodeString(words: readonly number[], first: number): string {
  const bytes: number[] = [];
  for (let index = 4 * first; index < 4 * words.length; index++) {
    const byte = (words[index >> 2]! >>> (8 * (index % 4))) & 0xff;
    if (byte === 0) break;
    bytes.push(byte);
  }
  const isShortAscii = bytes.length <= MAX_ARGUMENTS && bytes.every((byte) => byte <= LAST_ASCII);
  return isShortAscii ? String.fromCharCode(...bytes) : decoder.decode(new Uint8Array(bytes));
}
