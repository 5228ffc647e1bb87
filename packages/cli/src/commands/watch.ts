import { keepBuilding } from '@mordant/project/live/watch';
import { EXIT } from '@mordant/project/usage-error';
import type { build } from './build.js';
import { printDiagnostics } from './faults.js';

export interface BuildRequest {
  readonly paths: readonly string[];
  readonly options: Parameters<typeof build>[1];
}

/** `build --watch`. An error never ends it, and leaves the last bundle as it was. */
export function watchAndBuild(request: BuildRequest): void {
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
