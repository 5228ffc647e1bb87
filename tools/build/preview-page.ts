import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';
import { esbuildOperators } from './operators.js';

/** The preview's page runs in a browser, so it takes all that it needs along, with their licences. */
export async function bundlePreviewPage(root: string, outdir: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['page.ts', 'page.css', 'page.html'].map((file) => `packages/preview/src/page/${file}`),
    outdir,
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2023',
    external: ['node:*'],
    plugins: [esbuildOperators],
    logLevel: 'error',
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const libraries = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  // One that ships no such file has its notice in a comment, which esbuild keeps.
  const licences = [...libraries]
    .toSorted()
    .flatMap((folder) =>
      globSync('LICENSE*', { cwd: join(root, folder), absolute: true }).map(
        (file) => `${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(file, 'utf8')}`,
      ),
    );
  writeFileSync(join(outdir, 'LICENCES.txt'), licences.join('\n\n'));
}
