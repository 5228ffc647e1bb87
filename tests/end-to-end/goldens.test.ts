import { expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

test('the dress builds to the code that has been read and approved', async () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  expect(project.run('build', 'dress.ts', '--out', 'out').status).toBe(0);
  for (const file of [
    'msl/dress.default.vertex.metal',
    'msl/dress.default.fragment.metal',
    'glsl-es/dress.default.vertex.glsl',
    'glsl-es/dress.default.fragment.glsl',
    'wgsl/dress.default.fragment.wgsl',
  ]) {
    await expect(project.read(`out/${file}`)).toMatchFileSnapshot(`goldens/${file.split('/')[1]}`);
  }
  await expect(project.read('out/msl/index.ts')).toMatchFileSnapshot('goldens/index.ts.txt');
});
