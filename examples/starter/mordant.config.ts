import { defineConfig } from 'mordant/compiler';

export default defineConfig({ inputs: ['src/satin.ts'], out: 'bundles', budgets: { '*': { samples: 24 } } });
