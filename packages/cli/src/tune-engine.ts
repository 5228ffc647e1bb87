import { setFlagsFromString } from 'node:v8';

/** V8's default is under two million, which naga passes on its first shader. */
const WEBASSEMBLY_TIERING_BUDGET = 200_000_000;

/**
 * Has V8 check each of naga's functions only when it is called, and optimise it only in a long build: that takes more
 * time than a small build does, and Node waits for it before it exits. Call this late, because after a flag changes
 * Node's own modules load without their code cache.
 */
export function tuneWebAssembly(): void {
  setFlagsFromString('--wasm-lazy-validation');
  setFlagsFromString(`--wasm-tiering-budget=${WEBASSEMBLY_TIERING_BUDGET}`);
}
