import { setFlagsFromString } from 'node:v8';

/** V8's default is under two million, which naga passes on its first shader. */
const WEBASSEMBLY_TIERING_BUDGET = 200_000_000;

/**
 * Lets WebAssembly run longer before V8 optimises it. Optimising naga takes more time than a small build does, and Node
 * waits for it before it exits. Call this late: after a flag changes, Node's own modules load without their code cache.
 */
export function postponeOptimisingWebAssembly(): void {
  setFlagsFromString(`--wasm-tiering-budget=${WEBASSEMBLY_TIERING_BUDGET}`);
}
