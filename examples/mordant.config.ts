import { defineConfig } from 'mordant/compiler';

// The first shows what a failed budget looks like. The others run in a browser.
export default defineConfig({
  exclude: [
    'legacy/before.ts',
    'three/app.ts',
    'web-host/*',
    'particles/!(galaxy).{ts,mts}',
    'starter/src/!(satin).ts',
  ],
});
