/** The files that the release 0.1.0 wrote. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.js';

export const STORED = join(ROOT, 'tests/fixtures/0.1.0/project');

export const storedBytes = (name) => readFileSync(join(STORED, name));
export const storedJson = (name) => JSON.parse(storedBytes(name).toString());

/** Each file's text, by name. */
export const storedBundle = (target) =>
  Object.fromEntries(
    readdirSync(join(STORED, 'bundles', target)).map((file) => [
      file,
      storedBytes(`bundles/${target}/${file}`).toString(),
    ]),
  );

/** The values for which `packed.json` has the bytes. */
export const storedValues = () => ({
  defaults: {},
  gilt: storedJson('bundles/wgsl/manifest.json').shaders[0].presets.gilt,
  saved: storedJson('presets/cloak/saved.json'),
});
