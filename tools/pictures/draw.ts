/** Draws the manual's pictures again, or those named. It runs from the repository's root, after a build. */

import { rmSync } from 'node:fs';
import { drawPicture } from './picture.js';
import { PICTURES } from './pictures.js';

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
  const picture = PICTURES[name];
  if (!picture) throw new Error(`There is no picture ${name}. The choices are: ${Object.keys(PICTURES).join(', ')}.`);
  const file = `docs/pictures/${name}.png`;
  rmSync(file, { force: true });
  process.stdout.write(await drawPicture(picture, file));
}
