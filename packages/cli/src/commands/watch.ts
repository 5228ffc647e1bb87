import { keepBuilding } from '@mordant/project/live/watch';
import { EXIT, UsageError } from '@mordant/project/usage-error';
import type { build } from './build.js';
import type { ExportOptions } from './export.js';
import { printDiagnostics } from './faults.js';

export type BuildRequest = { readonly paths: readonly string[] } & (
  | { readonly command: 'build'; readonly options: Parameters<typeof build>[1] }
  | { readonly command: 'export'; readonly options: ExportOptions }
);

/** `build --watch` and `export --watch`. An error never ends it, and leaves the last output as it was. */
export function watchAndBuild(request: BuildRequest): void {
  if (request.command === 'export' && request.options.out === undefined)
    throw new UsageError('--watch writes files, so it needs --out.');
  let status: number | undefined;
  keepBuilding<BuildRequest, number>(request.paths, new URL('build-task.js', import.meta.url), request, {
    onResult: (result) => (status = result),
    async onEnd({ inputs, faults }) {
      await printDiagnostics(faults);
      // With nothing to watch, the call itself was wrong.
      if (request.paths.length + inputs.folders.size === 0 && [...inputs.files.values()].every((stamp) => stamp === ''))
        process.exit(EXIT.wrongCall);
      process.stdout.write('\nWatching for changes.\n\n');
      return faults.length === 0 && status === EXIT.success;
    },
  });
}
