import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { encodePart, type EncodedPart } from '@mordant/preview';
import type { ConfigOption } from '../config/find-config.js';
import { foldersOfPackage } from '../find-upwards.js';
import { Builder } from '../live/builder.js';
import { keepBuilding } from '../live/watch.js';
import { findModules } from '../load/find-modules.js';
import { renderPlainly } from '../output/diagnostics.js';
import { displayPath, printable } from '../output/text.js';
import { PreviewServer } from '../preview/server.js';
import { conclude } from './faults.js';

interface PreviewOptions extends ConfigOption {
  readonly port?: number;
  readonly model?: string;
  readonly scene?: string;
}

export async function preview(file: string, { port = 0, model, scene, config }: PreviewOptions): Promise<void> {
  const paths = scene === undefined ? [file] : [file, scene];
  await findModules(paths);
  const server = new PreviewServer();
  server.publish(encodePart('title', displayPath(resolve(file))));
  if (model !== undefined) {
    const { readModel } = await import('../preview/read-model.js');
    server.publish(
      encodePart('model', { name: basename(model), document: await readModel(resolve(model), projectOf(file)) }),
    );
  }
  process.stdout.write(printable(`Previewing ${file} at ${await server.listen(port)}\n`));
  const onResult = (part: EncodedPart): void => server.publish(part);
  void new Builder(false).run('buildStudio', {}, { onResult }).then(({ faults }) => conclude(faults));
  const request = { file, scene, config };
  keepBuilding(paths, 'buildForPreview', request, {
    onResult,
    async onEnd({ faults }) {
      const texts = faults.map((fault) => renderPlainly('error', fault));
      server.publish(encodePart('faults', texts));
      await conclude(faults);
      return faults.length === 0;
    },
  });
}

/** The package of the shader, or else the folder in which the command runs. */
function projectOf(file: string): string {
  const root = foldersOfPackage(dirname(resolve(file))).at(-1)!;
  return existsSync(join(root, 'package.json')) ? root : process.cwd();
}
