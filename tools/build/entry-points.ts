import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };

/** The source file of each entry point in `package.json`, by the name that users import. */
export const ENTRY_POINTS: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(manifest.exports).flatMap(([path, target]) => {
    if (typeof target === 'string') return [];
    const source = target.types.replace(/^\.\/dist(.*)\.d\.ts$/, '../../packages$1.ts');
    return [[`mordant${path.slice(1)}`, fileURLToPath(new URL(source, import.meta.url))]];
  }),
);
