/** What needs three.js but no picture: its colours, and releases that are too old. */

import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { fullscreen, material, param, vec4 } from 'mordant';
import { dye, pbr } from 'mordant/materials';
import { pack } from 'mordant/runtime';
import { Color } from 'three';
import { describe, expect, test } from 'vitest';
import { Project } from '../support/project.js';
import { bundleOf } from '../support/shaders.js';

const manifestOf = async (shader) => JSON.parse((await bundleOf(shader, 'wgsl')).files.get('manifest.json'));
const floatsOf = (bytes) => [...new Float32Array(bytes)];
const close = (values) => values.map((value) => expect.closeTo(value, 4));

describe('a Color', () => {
  const flat = (color) =>
    fullscreen('flat', { params: { color }, fragment: ({ params }) => vec4(params.color.rgb, 1) });

  test.each(['srgb', 'linear'])(
    'reaches a shader as its own channels, through a parameter in %s',
    async (colorSpace) => {
      const [initial, later] = [new Color('#b3122e'), new Color(1, 0.001, 0.5)];
      const manifest = await manifestOf(flat(param.colorWithAlpha(initial, { colorSpace })));
      expect(floatsOf(pack(manifest, 'flat'))).toEqual(close([0.4508, 0.00605, 0.0273, 1]));
      expect(floatsOf(pack(manifest, 'flat', { color: later }))).toEqual(close([1, 0.001, 0.5, 1]));
    },
  );

  test('may be brighter than white only where the parameter is linear', () => {
    const bright = new Color(4, 0, 0);
    expect(() => param.color(bright, { colorSpace: 'linear' })).not.toThrow();
    expect(() => param.color(bright)).toThrow(/numbers from 0 to 1.* but is \[1\.82/);
  });

  test('is the same as its hex string in a list, a preset and the default of a list', async () => {
    const valuesOf = (color) => ({ dye: { regions: [{ color }] } });
    const presets = { teal: valuesOf(new Color('#208090')) };
    const robe = await manifestOf(material('robe', { base: pbr(), effects: [dye()], presets }));
    const expected = close(floatsOf(pack(robe, 'robe', valuesOf('#208090'))));
    expect(floatsOf(pack(robe, 'robe', presets.teal))).toEqual(expected);
    expect(floatsOf(pack(robe, 'robe', robe.shaders[0].presets.teal))).toEqual(expected);

    const stops = param.list(param.group({ color: param.color('#000') }), {
      max: 1,
      default: [{ color: new Color(0.25, 0.5, 1) }],
    });
    const ramp = fullscreen('ramp', { params: { stops }, fragment: ({ params }) => vec4(params.stops.at(0).color, 1) });
    expect(floatsOf(pack(await manifestOf(ramp), 'ramp')).slice(0, 3)).toEqual(close([0.25, 0.5, 1]));
  });

  test('passes the command line and tsc, where a vector does not', () => {
    const project = new Project(
      {
        'package.json': '{ "type": "module" }',
        'flat.ts': `import { fullscreen, param, vec4 } from 'mordant';
import { Color } from 'three';
const lights = param.list(param.color(new Color(2, 2, 2), { colorSpace: 'linear' }), { max: 2 });
export default fullscreen('flat', { params: { tint: param.color(new Color('red')), lights },
  fragment: ({ params }) => vec4(params.tint.mul(params.lights.at(0)), 1) });`,
        'app.ts': `import { Color, Vector3 } from 'three';
import type { Shaders } from './out/wgsl/index.js';
export const right: Shaders['flat']['params'] = { tint: new Color(), lights: [new Color(), [1, 2, 3]] };
export const wrong: Shaders['flat']['params'] = { tint: new Vector3() };`,
      },
      'mordant-three-',
    );
    project.link('three', '@types', 'typescript');
    expect(project.run('build', 'flat.ts', '--target', 'wgsl', '--out', 'out')).toMatchObject({
      status: 0,
      stderr: '',
    });
    const flags = '--noEmit --strict --skipLibCheck --module nodenext app.ts flat.ts'.split(' ');
    const { stdout } = project.exec(process.execPath, 'node_modules/typescript/bin/tsc', ...flags);
    expect(stdout.match(/^\S+\(\d+/gm)).toEqual(['app.ts(4']);
  });
});

test('an old release gets our message, whichever bundler builds the app', () => {
  const classes = ['Color', 'Material', 'RawShaderMaterial', 'Matrix3', 'Matrix4', 'Vector2', 'Vector3', 'Vector4'];
  const project = new Project(
    {
      'package.json': '{ "type": "module" }',
      'old-three.js': `export const REVISION = '120';\n${classes.map((name) => `export class ${name} {}\n`).join('')}`,
      'app.js': `import { createThreeRuntime } from 'mordant/three';
createThreeRuntime({}).catch(({ message }) => console.log(message));`,
      'vite.config.js': `export default { resolve: { alias: { three: import.meta.dirname + '/old-three.js' } },
  build: { lib: { entry: 'app.js', formats: ['es'], fileName: 'vite' } } };`,
    },
    'mordant-three-',
  );
  project.link('vite');
  expect(project.exec(process.execPath, 'node_modules/vite/bin/vite.js', 'build')).toMatchObject({ status: 0 });
  buildSync({
    absWorkingDir: project.folder,
    entryPoints: ['app.js'],
    alias: { three: join(project.folder, 'old-three.js') },
    bundle: true,
    outfile: 'dist/esbuild.js',
    logLevel: 'silent',
  });
  for (const app of ['dist/vite.js', 'dist/esbuild.js'])
    expect(project.exec(process.execPath, app).stdout).toBe('mordant/three needs three.js r188 or later, not r120.\n');

  project.write({
    'old/package.json': '{ "name": "three", "version": "0.120.1" }',
    'old/three.js': project.read('old-three.js'),
    'vite.config.js': `import mordant from 'mordant/vite';
${project.read('vite.config.js').replace('old-three', 'old/three').replace('default {', 'default { plugins: [mordant()],')}`,
  });
  expect(project.exec(process.execPath, 'node_modules/vite/bin/vite.js', 'build')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs three.js r188 or later, not r120.'),
  });
});
