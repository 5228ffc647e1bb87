import { Builder, type RequestOf } from '../live/builder.js';
import { keepRunning } from '../live/watch.js';
import { EXIT } from '../usage-error.js';
import { conclude } from './faults.js';

/** `build --watch`. A fault never ends it, and leaves the last bundle as it was. */
export function watchAndBuild(request: RequestOf<'build'>): void {
  const builder = new Builder(true);
  keepRunning(request.paths, async (watcher) => {
    let status: number | undefined;
    const { inputs, faults } = await builder.run('build', request, (result) => (status = result));
    await conclude(faults);
    watcher.hasFailed = status !== EXIT.success;
    watcher.follow(inputs);
    // With nothing to watch, the call itself was wrong.
    if (request.paths.length + inputs.folders.size === 0 && [...inputs.files.values()].every((stamp) => stamp === ''))
      process.exit(EXIT.wrongCall);
    process.stdout.write('\nWatching for changes.\n\n');
  });
}
