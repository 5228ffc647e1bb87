/** The arguments of an indirect draw or dispatch. */

import { BUFFER } from './flags.js';

/** A buffer of the app's own, or a storage buffer of a `WebGpuCompute`. */
export type IndirectBuffer = GPUBuffer | { readonly buffer: GPUBuffer };

export const ARGUMENT_BYTES = { draw: 16, 'indexed draw': 20, dispatch: 12 };

/** Gives the `GPUBuffer`, once it is known to hold the arguments. */
export function argumentsIn(given: IndirectBuffer, offset: number, command: keyof typeof ARGUMENT_BYTES): GPUBuffer {
  const buffer = given instanceof GPUBuffer ? given : given?.buffer;
  const bytes = ARGUMENT_BYTES[command];
  let need: string | undefined;
  if (!(buffer instanceof GPUBuffer)) need = 'a GPUBuffer or a storage buffer with its arguments';
  else if (!(buffer.usage & BUFFER.indirect)) need = 'a buffer with the usage INDIRECT';
  else if (!(offset >= 0 && offset % 4 === 0)) need = `an offset that is a multiple of 4, not ${offset}`;
  else if (offset + bytes > buffer.size)
    need = `${bytes} bytes from offset ${offset}, but its buffer has ${buffer.size} in all`;
  if (need) throw new Error(`An indirect ${command} needs ${need}.`);
  return buffer;
}
