import { existsSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { foldersOfPackage } from '@mordant/project/find-upwards';
import { checkThreeRelease } from '@mordant/runtime';
import type { Plugin } from 'vite';

/** Fails a build whose app would only refuse to start. Under the dev server the page itself says so. */
export const threeCheck = (): Plugin => ({
  name: 'mordant:three-check',
  apply: 'build',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^mordant\/three$/ },
    async handler(_, importer) {
      const found = await this.resolve('three', importer);
      if (!found || !isAbsolute(found.id)) return;
      const manifest = join(foldersOfPackage(dirname(found.id)).at(-1)!, 'package.json');
      if (!existsSync(manifest)) return;
      const { name, version } = JSON.parse(new TextDecoder().decode(readFileSync(manifest))) as Record<string, string>;
      if (name === 'three') checkThreeRelease(version!.split('.')[1]!);
    },
  },
});
