/** Exports into a project in which Godot itself has saved the materials, and has Godot read the result. */

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { png } from '../support/images.js';
import { MAIN, Project, ROOT } from '../support/project.js';

const GODOT = process.env.GODOT ?? join(ROOT, 'tools/godot/godot');
const EXPORT = ['export', 'scarf.ts', '--to', 'godot', '--out', 'game/materials'];

const scarf = ({
  gain = 0.1,
  bias = 0.2,
  masks = ['trim', 'hem'],
  presets = { red: { $textures: { cloth: 'red.png' } } },
}) => `
import { effect, material, param, texture2d } from 'mordant';
import { dye, pbr } from 'mordant/materials';
const lift = effect('lift', {
  masks: ${JSON.stringify(masks)},
  params: { gain: param.float(${gain}), bias: param.float(${bias}), tint: param.color('#c2203c') },
  apply({ params, masks, surface }) { surface.emissive += params.tint * (params.gain * masks.trim + params.bias * masks.hem); },
});
const baseColor = texture2d('cloth', { colorSpace: 'srgb' });
export default material('scarf', { base: pbr({ baseColor }), effects: [lift, dye({ regions: 2 })], presets: ${JSON.stringify(presets)} });`;

async function exported() {
  const images = { 'red.png': await png(1, 1, () => [255, 0, 0]), 'blue.png': await png(1, 1, () => [0, 0, 255]) };
  const project = new Project(
    { 'package.json': '{}', 'game/project.godot': 'config_version=5\n', 'scarf.ts': scarf({}), ...images },
    'mordant-',
  );
  expect(project.run(...EXPORT)).toMatchObject({ status: 0, stderr: '' });
  return project;
}

/** `lines` is the body of a script. Godot exits with 0 whatever goes wrong. */
function inGodot(project, ...lines) {
  project.write({
    'game/job.gd': `extends SceneTree\nfunc _init():\n${[...lines, 'quit()'].map((line) => `\t${line}\n`).join('')}`,
  });
  const run = (...args) => {
    const { stdout, stderr } = project.exec(GODOT, '--headless', '--path', 'game', ...args);
    expect(stdout + stderr).not.toMatch(/ERROR/);
    return stdout.trim().split('\n').at(-1);
  };
  run('--import');
  return run('-s', 'job.gd');
}

test("an artist's edits last through exports, beside the source's new values", async () => {
  const project = await exported();
  const load = (name) => `var ${name} = load("res://materials/${name === 'red' ? 'scarf/red' : 'scarf'}.tres")`;
  inGodot(
    project,
    load('plain'),
    load('red'),
    'red.set_shader_parameter("lift_gain", 0.75)',
    'plain.set_shader_parameter("cloth", red.get_shader_parameter("cloth"))',
    'ResourceSaver.save(red)',
    'ResourceSaver.save(plain)',
  );
  const saved = project.snapshot('game/materials');
  expect(saved['scarf/red.tres']).toContain('res://');
  expect(project.run(...EXPORT)).toMatchObject({ stdout: expect.stringContaining('is up to date'), stderr: '' });
  expect(project.snapshot('game/materials')).toEqual(saved);

  project.write({
    'scarf.ts': scarf({ gain: 0.25, bias: 0.5, presets: { red: { $textures: { cloth: 'blue.png' } } } }),
  });
  const { status, stderr } = project.run(...EXPORT);
  expect([status, stderr.match(/(?<=^warning.*materials\/).*/gm)]).toEqual([
    0,
    [
      'scarf/red.tres keeps its edited `shader_parameter/lift_gain`, which the source has also changed.',
      'scarf/textures/red.png is no longer exported, but it stays, since scarf.tres refers to it.',
    ],
  ]);
  const engineFiles = Object.entries(saved).filter(([name]) => /\.(?:uid|import)$/.test(name));
  expect(engineFiles.map(([name]) => name)).toEqual(
    expect.arrayContaining(['scarf.gdshader.uid', 'scarf/textures/red.png.import']),
  );
  expect(project.snapshot('game/materials')).toMatchObject(Object.fromEntries(engineFiles));
  const values = (name) =>
    `${name}.get_shader_parameter("lift_gain"), ${name}.get_shader_parameter("lift_bias"), ${name}.get_shader_parameter("cloth").resource_path.get_file()`;
  expect(
    JSON.parse(
      inGodot(project, load('plain'), load('red'), `print(JSON.stringify([${values('plain')}, ${values('red')}]))`),
    ),
  ).toEqual([0.25, 0.5, 'red.png', 0.75, 0.5, 'blue.png']);
}, 120_000);

test('a lost lock file does not move painted masks, and a fault changes nothing', async () => {
  const project = await exported();
  const before = project.snapshot('game');
  project.write({ 'scarf.ts': scarf({ gain: 0.5, presets: { red: { $textures: { cloth: 'lost.png' } } } }) });
  expect(project.run(...EXPORT)).toMatchObject({ status: 1, stderr: expect.stringContaining('error[missing-image]') });
  rmSync(join(project.folder, 'mordant.lock.json'));
  project.write({ 'scarf.ts': scarf({ masks: ['extra', 'hem', 'trim'] }) });
  expect(project.run(...EXPORT)).toMatchObject({ status: 1, stderr: expect.stringContaining('error[masks-moved]') });
  expect(project.snapshot('game')).toEqual(before);
  expect(existsSync(join(project.folder, 'mordant.lock.json'))).toBe(false);

  // The advice for masks that nobody has painted costs no artist their edits.
  const ledger = 'game/materials/.mordant-godot.json';
  project.write({ [ledger]: JSON.stringify({ ...JSON.parse(project.read(ledger)), shaders: undefined }) });
  expect(project.run(...EXPORT).status).toBe(0);
});

test("--watch follows a preset's image", async () => {
  const project = await exported();
  const watcher = project.start(MAIN, ...EXPORT, '--watch');
  await watcher.next(/Watching for changes/);
  project.write({ 'red.png': await png(1, 1, () => [200, 0, 0]) });
  await watcher.next(/Wrote scarf\/textures\/red.png/);
  expect(project.read('game/materials/scarf/textures/red.png')).toBe(project.read('red.png'));
});
