import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

test('the tutorial works as written, and prints and draws what it shows', async () => {
  const project = new Project({ 'package.json': '{ "type": "module" }' });
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/mordant'));
  const statuses = [];
  let printed = '';
  for (const [, language, text] of readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').matchAll(
    /^```(\w+)\n([^]*?)^```/gm,
  )) {
    if (language === 'ts') project.write({ [/^\/\/ (.+)/.exec(text)[1]]: text });
    if (language === 'sh') {
      const { status, stdout, stderr } = project.run(...text.trim().split(' ').slice(2));
      statuses.push(status);
      printed = stdout + stderr;
    }
    expect(printed).toContain(language === 'text' ? text : '');
  }
  expect(statuses).toEqual([0, 0, 1, 0, 0]);

  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2023', 'cloak.ts'];
  expect(project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...options)).toMatchObject({
    status: 0,
    stdout: '',
  });
  const [drawn, shown] = await Promise.all(
    [join(project.folder, 'cloak.png'), join(ROOT, 'docs/tutorial.png')].map((file) => sharp(file).raw().toBuffer()),
  );
  expect(drawn.filter((value, index) => !(Math.abs(value - shown[index]) <= 2)).length).toBeLessThan(
    drawn.length / 1000,
  );
});
