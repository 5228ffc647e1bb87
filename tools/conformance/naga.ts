/** The verdict of naga, which is Firefox's WGSL compiler. */

import { NagaError, parseWgsl, validate, type Module } from 'naga-wasm';

export function judgeWithNaga(code: string): string {
  let module: Module | undefined;
  try {
    module = parseWgsl(code);
    validate(module).free();
    return '';
  } catch (error) {
    if (error instanceof NagaError) return `naga: ${error.formatted}`;
    throw error;
  } finally {
    module?.free();
  }
}

/** For a rig, on which Tint alone would see the code. */
export function requireNagaAccepts(code: string): void {
  const complaint = judgeWithNaga(code);
  if (complaint) throw new Error(complaint);
}
