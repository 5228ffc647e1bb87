import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { encodePart, type EncodedPart } from '@mordant/preview/parts';
import type { PreviewRequest } from '@mordant/preview/server/build';
import { PreviewServer } from '@mordant/preview/server/server';
import type { ConfigOption } from '@mordant/project/config/find-config';
import { displayPath } from '@mordant/project/display-path';
import { foldersOfPackage } from '@mordant/project/find-upwards';
import { Builder } from '@mordant/project/live/builder';
import { keepBuilding } from '@mordant/project/live/watch';
import { findModules } from '@mordant/project/load/find-modules';
import { renderPlainly } from '@mordant/report/diagnostics';
import { printable } from '@mordant/report/text';
import { printDiagnostics } from './faults.js';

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
    const { readModel } = await import('@mordant/preview/server/read-model');
    server.publish(
      encodePart('model', { name: basename(model), document: await readModel(resolve(model), projectOf(file)) }),
    );
  }
  process.stdout.write(printable(`Previewing ${file} at ${await server.listen(port)}\n`));
  const onResult = (part: EncodedPart): void => server.publish(part);
  const task = new URL('preview-task.js', import.meta.url);
  void new Builder<undefined, EncodedPart>(task, false)
    .run(undefined, { onResult })
    .then(({ faults }) => printDiagnostics(faults));
  const request = { file, scene, config, project: projectOf(file) };
  keepBuilding<PreviewRequest, EncodedPart>(paths, task, request, {
    onResult,
    async onEnd({ faults }) {
      const texts = faults.map((fault) => renderPlainly('error', fault));
      server.publish(encodePart('faults', texts));
      await printDiagnostics(faults);
      return faults.length === 0;
    },
  });
}

/** The package of the shader, or else the folder in which the command runs. */
function projectOf(file: string): string {
  const root = foldersOfPackage(dirname(resolve(file))).at(-1)!;
  return existsSync(join(root, 'package.json')) ? root : process.cwd();
}
