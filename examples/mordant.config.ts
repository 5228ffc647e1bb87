import { defineConfig } from 'mordant/compiler';

// The first shows what a failed budget looks like, and the starter's page needs a browser.
export default defineConfig({ exclude: ['legacy/before.ts', 'starter/src/!(satin).ts'] });
