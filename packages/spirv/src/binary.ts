import { constant, vectorType, type Origin } from '@mordant/ir';

/** One stage as it ships, with the one thing that the compiler needs beside the words. */
export interface SpirvModule {
  readonly words: Uint32Array;
  /** By word offset. Like `OpLine`, an entry holds until the next one. */
  readonly origins: ReadonlyMap<number, readonly Origin[]>;
}

/**
 * The IR's clip space has Y up and Vulkan's has Y down. The writer multiplies the position by this and the reader
 * undoes it, so the words draw upright on Vulkan and no other target knows.
 */
export const FLIP_Y = constant(vectorType('f32', 4), [1, -1, 1, 1]);

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** UTF-8, ended by a zero byte and padded to whole words, the first byte lowest. */
export function encodeString(text: string): number[] {
  const bytes = encoder.encode(text.replaceAll('\0', '_'));
  const words: number[] = [];
  for (let index = 0; index <= bytes.length; index += 4) {
    words.push(
      (bytes[index] ?? 0) |
        ((bytes[index + 1] ?? 0) << 8) |
        ((bytes[index + 2] ?? 0) << 16) |
        ((bytes[index + 3] ?? 0) << 24),
    );
  }
  return words;
}

export function decodeString(words: readonly number[]): string {
  const bytes = new Uint8Array(new Uint32Array(words).buffer);
  return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
}
