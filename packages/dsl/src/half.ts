import { builder } from './recording/recorder.js';

/**
 * Allows the float arithmetic in a callback to run in half precision, which phones do up to twice as fast and in half
 * the registers. It suits colour: a half has three decimal digits, and none is larger than 65504. Whatever leads to
 * texture coordinates, a position, a depth, an index or a derivative stays in full precision all the same.
 */
export const half = <T>(callback: () => T): T => withPrecision(true, callback);

/** Full precision again, inside `half`. */
export const full = <T>(callback: () => T): T => withPrecision(false, callback);

function withPrecision<T>(relaxed: boolean, callback: () => T): T {
  const current = builder();
  const outer = current.relaxed;
  current.relaxed = relaxed;
  try {
    return callback();
  } finally {
    current.relaxed = outer;
  }
}
