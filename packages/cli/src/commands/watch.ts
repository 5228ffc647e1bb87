import type { RequestOf } from '../live/builder.js';
import { keepBuilding } from '../live/watch.js';
import { EXIT } from '../usage-error.js';
import { conclude } from './faults.js';

/** `build --watch`. A fault never ends it, and leaves the last bundle as it was. */
export function watchAndBuild(request: RequestOf<'build'>): void {
  let status: number | undefined;
  keepBuilding(request.paths, 'build', request, {
    onResult: (result) => (status = result),
    async onEnd({ inputs, faults }) {
      await conclude(faults);
      // With nothing to watch, the call itself was wrong.
      if (request.paths.length + inputs.folders.size === 0 && [...inputs.files.values()].every((stamp) => stamp === ''))
        process.exit(EXIT.wrongCall);
      process.stdout.write('\nWatching for changes.\n\n');
      return faults.length === 0 && status === EXIT.success;
    },
  });
}
