/** Values as C99 and C++ both spell them. */

/** Other characters are escaped: `?` could start a trigraph, `*` end a comment, and compilers differ beyond ASCII. */
const UNSAFE = /[^\w .,:;()<>[\]+=#-]/gu;

const utf8 = new TextEncoder();

/** A zero byte would end the string, so U+0000 takes the two bytes that it has in Java's modified UTF-8. */
const bytesOf = (character: string): Iterable<number> => (character === '\0' ? [0xc0, 0x80] : utf8.encode(character));

/** Octal, since a hexadecimal escape would swallow a digit after it. */
const escaped = (character: string): string =>
  Array.from(bytesOf(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** It is also safe inside a comment. */
export const cString = (text: string | undefined): string =>
  text === undefined ? 'NULL' : `"${text.replace(UNSAFE, escaped)}"`;

const LARGEST_FLOAT = 3.4028234e38;

/** A literal that overflows a float, or that rounds to zero, is a warning. */
export function cFloat(value: number): string {
  const digits = String(Math.fround(value) === 0 ? 0 : Math.min(Math.max(value, -LARGEST_FLOAT), LARGEST_FLOAT));
  return /[.e]/.test(digits) ? `${digits}f` : `${digits}.0f`;
}

export const braced = (...parts: readonly (string | number | boolean)[]): string => `{${parts.join(', ')}}`;
