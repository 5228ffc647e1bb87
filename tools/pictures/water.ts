/** Draws the water in its cove, at the size of the land behind it, and scales that down to smooth every edge. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';

const file = process.argv[2]!;
const view = ['examples/water/water.ts', '--scene', 'examples/water/cove.ts', '--size', '1440x810'];
const moment = ['--uniforms', JSON.stringify({ Frame: { time: 3.2 } })];
execFileSync(process.execPath, ['dist/cli/src/main.js', 'render', ...view, ...moment, '--out', file], {
  stdio: 'inherit',
});
await sharp(readFileSync(file))
  .removeAlpha()
  .resize(960)
  .png({ compressionLevel: 9, adaptiveFiltering: true })
  .toFile(file);
