import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { drawPicture } from '../../tools/pictures/picture.js';
import { PICTURES } from '../../tools/pictures/pictures.js';
import { Project, ROOT } from '../support/project.js';

const FOLDER = join(ROOT, 'docs/pictures');

test.each(Object.entries(PICTURES))("the manual's picture of %s is what its example draws", async (name, picture) => {
  const file = join(new Project().folder, 'picture.png');
  expect(await drawPicture(picture, file)).not.toContain('plain colour');
  const [drawn, shown] = await Promise.all(
    [file, join(FOLDER, `${name}.png`)].map((path) => sharp(path).raw().toBuffer()),
  );
  expect(drawn.filter((value, index) => !(Math.abs(value - shown[index]) <= 2)).length).toBeLessThan(
    drawn.length / 1000,
  );
});

test('the manual has no other picture', () => {
  expect(readdirSync(FOLDER).toSorted()).toEqual(
    Object.keys(PICTURES)
      .map((name) => `${name}.png`)
      .toSorted(),
  );
});
