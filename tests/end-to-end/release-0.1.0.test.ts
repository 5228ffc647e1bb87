import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { DEFAULT_TARGETS } from '@mordant/targets';
import { pack } from 'mordant/runtime';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';
import { STORED, storedBytes, storedJson, storedValues } from '../support/release.js';

function storedProject(edit = (source) => source) {
  const project = new Project();
  cpSync(STORED, project.folder, { recursive: true });
  project.write({ 'cloak.ts': edit(project.read('cloak.ts')) });
  return project;
}

const gate = (project, ...args) => project.run('report', 'cloak.ts', '--baseline', 'baseline.json', ...args);

test.each([
  ...DEFAULT_TARGETS.map((target) => ['manifest', `bundles/${target}/manifest.json`]),
  ['report', 'baseline.json'],
  ['audit', 'audit.json'],
])("today's schema of the %s holds for %s", (name, file) => {
  const schema = JSON.parse(readFileSync(join(ROOT, `schemas/${name}.schema.json`), 'utf8'));
  const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
  expect(isValid(storedJson(file)) || isValid.errors).toBe(true);
});

test.each(DEFAULT_TARGETS)('the %s manifest packs the bytes that it did', (target) => {
  const manifest = storedJson(`bundles/${target}/manifest.json`);
  const packed = Object.entries(storedValues()).map(([name, values]) => [
    name,
    Buffer.from(pack(manifest, 'cloak', values)).toString('hex'),
  ]);
  expect(Object.fromEntries(packed)).toEqual(storedJson('packed.json'));
});

test('a build replaces the old bundles, and keeps the lock file and its channels', () => {
  const project = storedProject();
  expect(project.run('build', 'cloak.ts', '--out', 'bundles', '--locked')).toMatchObject({ status: 0, stderr: '' });
  expect(project.read('mordant.lock.json')).toBe(storedBytes('mordant.lock.json').toString());
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const target of DEFAULT_TARGETS) {
    const { mordantVersion, shaders } = JSON.parse(project.read(`bundles/${target}/manifest.json`));
    expect(mordantVersion).toBe(version);
    expect(shaders[0].masks.map(({ name, channel }) => `${name} ${channel}`)).toEqual(['hem g', 'lining b']);
  }
});

test('the same source passes its baseline and its preset, and the output says what was not compared', () => {
  const { status, stdout, stderr } = gate(storedProject(), '--presets', 'presets');
  expect(status).toBe(0);
  expect(stdout).toContain('1 file checked, none with faults');
  expect(stdout).toContain('only a part could be compared');
  expect(stderr).toContain('Parameters, presets, attributes, blocks and the types of textures were not compared.');
});

test.each([
  ['a renamed texture', "'paper'", "'linen'", 'texture paper is gone, probably renamed to linen'],
  ['a new sample', 'paper.sample(uv)', 'paper.sample(uv).add(paper.sample(uv.yx))', 'samples from 1 to 2'],
  [
    'far more arithmetic',
    'paper.sample(uv)',
    'Array.from({ length: 300 }).reduce((sum) => sum.mul(sum.yzwx).add(uv.x), paper.sample(uv))',
    'arithmetic in main fragment from 3 to 1202',
  ],
])('the baseline catches %s', (_, from, to, message) => {
  expect(gate(storedProject((source) => source.replace(from, to)))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

test('--out replaces the old baseline and audit, and then everything is compared', () => {
  const project = storedProject();
  expect(gate(project, '--out', 'baseline.json').status).toBe(0);
  expect(gate(project)).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('nothing has changed'),
  });
  expect(project.run('assets', 'audit', 'art', '--out', 'audit.json').status).toBe(0);
  expect(JSON.parse(project.read('audit.json'))).toMatchObject({
    mordantVersion: expect.any(String),
    memory: storedJson('audit.json').memory,
  });
});
