import { defineConfig } from 'mordant/compiler';

// This one shows what a failed budget looks like.
export default defineConfig({ exclude: ['legacy/before.ts'] });
