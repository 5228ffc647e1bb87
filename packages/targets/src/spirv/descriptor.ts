import { mapStages } from '@mordant/ir';
import { ENTRY_POINT, writeSpirv } from '@mordant/spirv';
import type { Backend } from '../backend.js';
import { portable } from '../profile.js';
import type { TargetDescriptor } from '../target.js';

const emitSpirv: Backend = ({ stages, isVerbatim }) => ({
  stages: mapStages(stages, ({ module, spirv }) => {
    const { words } = isVerbatim ? writeSpirv(module, { flipsY: false }) : spirv;
    return { code: new Uint8Array(words.buffer), entryPoint: ENTRY_POINT };
  }),
});

export const SPIRV = {
  language: 'SPIR-V',
  extension: 'spv',
  isDefault: true,
  hasNativeHosts: true,
  // Vulkan promises 64 components of varyings, of which the position takes four.
  profiles: {
    'vulkan-android': { ...portable('Vulkan on Android'), restrictions: ['hidesDrawBases'], lacks: ['cubeArrays'] },
    // Android's baseline profile of that year has the optional features `imageCubeArray` and `shaderDrawParameters`.
    'vulkan-android-2022': portable('Vulkan on Android, baseline 2022'),
  },
  lacks: [],
  foreign: {
    keepsMediump: true,
    needsUniformSamples: false,
    // Vulkan lets one binding be seen in several ways.
    clashes: ({ isSameGroup, isSameKind }) => isSameGroup && !isSameKind,
  },
  load: async () => emitSpirv,
} satisfies TargetDescriptor;
