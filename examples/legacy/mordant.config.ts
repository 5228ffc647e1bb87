import { defineConfig } from 'mordant/compiler';

export default defineConfig({
  inputs: ['after.ts'],
  out: 'bundles',
  profiles: { msl: 'metal-a8', wgsl: 'webgpu' },
  slots: { msl: { reserved: { textures: [0, 1] }, pinned: { buffers: { Material: 4 } }, vertexBuffers: [29, 30] } },
  budgets: { '*': { textures: 8, registers: 64 }, default: { arithmetic: 300 } },
  lints: { 'zero-divisor': 'error' },
  tolerance: { arithmetic: '5%' },
});
