import { mapStages } from '@mordant/ir';
import { ENTRY_POINT } from '@mordant/spirv';
import type { Backend } from './backend.js';
import { emitGlslEs } from './glsl-es/emit.js';
import { createMslBackend } from './msl/emit.js';
import { loadWgslBackend } from './wgsl/emit.js';

export type * from './backend.js';

const emitSpirv: Backend = ({ stages }) => ({
  stages: mapStages((stage) => ({ code: new Uint8Array(stages[stage].spirv.words.buffer), entryPoint: ENTRY_POINT })),
});

/** Each loads whatever it needs when it is first asked for. */
export const BACKENDS = {
  msl: async () => createMslBackend(),
  'glsl-es': async () => emitGlslEs,
  wgsl: loadWgslBackend,
  spirv: async () => emitSpirv,
} satisfies Record<string, () => Promise<Backend>>;
