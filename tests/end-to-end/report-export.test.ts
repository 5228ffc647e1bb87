import { expect, test } from 'vitest';
import { Project } from '../support/project.js';

const MASTER = `import { commercialMaster } from 'mordant/materials';
export default commercialMaster({ options: [[], ['skinning']] });`;

const COMPATIBILITY = 'Compatibility renderer: 16 of 16 textures and 12 of 15 varyings';

test('each form of the report describes an export, and a baseline of one gates only another', () => {
  const project = new Project({ 'master.ts': MASTER });
  const report = (...more: string[]) => project.run('report', 'master.ts', '--to', 'godot', ...more);
  const { status, stdout } = report('--out', 'godot.json', '--html', 'godot.html');
  const json = JSON.parse(project.read('godot.json'));
  expect([status, json.host, json.shaders[0].variants.map(({ name }) => name)]).toEqual([
    0,
    'godot',
    ['high', 'medium', 'low'],
  ]);
  const again = report('--markdown', '--baseline', 'godot.json');
  expect(again.stdout).toContain('nothing has changed');
  for (const text of [stdout, again.stdout, project.read('godot.html')]) {
    expect(text).toContain(COMPATIBILITY);
    expect(text).toContain('proved: shine adds no samples');
    expect(text).toContain('pass main has its own response to light');
  }
  const built = project.run('report', 'master.ts', '--baseline', 'godot.json');
  expect([built.status, built.stderr]).toEqual([1, expect.stringContaining('The baseline is of an export to godot')]);
});

test('what the engine cannot express fails the report at its line', () => {
  const source = `import { material } from 'mordant';
import { matcap, pbr } from 'mordant/materials';
export default material('shiny', {
  base: pbr(),
  effects: [matcap()],
});`;
  const { status, stderr } = new Project({ 'shiny.ts': source }).run('report', 'shiny.ts', '--to', 'godot');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/not-exported.*`matcap`.*Godot.*\n {2}at shiny\.ts:5:13/),
  ]);
});
