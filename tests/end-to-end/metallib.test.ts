import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stagesOf } from '../support/native.js';
import { example, Project, ROOT } from '../support/project.js';

const NAN_VIEW = `import { f32, fullscreen, isnan, vec4 } from 'mordant';
export default fullscreen('naïve', { fragment: ({ uv }) => vec4(f32(isnan(uv.x.div(uv.y)))) });`;

const MOCK = `#!${process.execPath}\n${readFileSync(join(ROOT, 'tests/support/mock-xcrun.cjs'), 'utf8')}`;

/** Its `bin` is the whole PATH, so a real xcrun is never found, and its `tmp` is where scratch folders go. */
class MacProject extends Project {
  constructor({ hasXcrun = true } = {}) {
    super({
      'shaders/dress.ts': example('dress.ts'),
      'shaders/nan.ts': NAN_VIEW,
      'bin/calls.log': '',
      'tmp/.keep': '',
    });
    if (hasXcrun) {
      this.write({ 'bin/xcrun': MOCK, 'bin/mock.json': '{}' });
      chmodSync(join(this.folder, 'bin/xcrun'), 0o755);
    }
    vi.stubEnv('PATH', join(this.folder, 'bin'));
    vi.stubEnv('TMPDIR', join(this.folder, 'tmp'));
    onTestFinished(() => vi.unstubAllEnvs());
  }

  failOn(failsOn, saying) {
    this.write({ 'bin/mock.json': JSON.stringify({ failsOn, saying }) });
  }

  build(...options) {
    return this.run('build', 'shaders', '--out', 'out', '--no-cache', ...options);
  }

  get calls() {
    return this.read('bin/calls.log')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line).join(' '));
  }

  get manifest() {
    return JSON.parse(this.read('out/msl/manifest.json'));
  }

  get libraries() {
    return readdirSync(join(this.folder, 'out/msl')).filter((name) => name.endsWith('.metallib'));
  }
}

test('compiles each stage with the flags that the manifest states, and links them all into one library', () => {
  const project = new MacProject();
  const { status, stdout, stderr } = project.build('--metallib');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toContain('msl/iphoneos.metallib');
  const metal = '--sdk iphoneos metal -std=ios-metal2.3 -target air64-apple-ios14.0';
  expect(project.calls.slice(2, -1).toSorted()).toEqual([
    `${metal} -ffast-math -fpreserve-invariance -c dress.default.fragment.metal -o 1.air`,
    `${metal} -ffast-math -fpreserve-invariance -c dress.default.vertex.metal -o 0.air`,
    `${metal} -ffast-math -fpreserve-invariance -c naïve.default.vertex.metal -o 2.air`,
    `${metal} -fno-fast-math -fpreserve-invariance -c naïve.default.fragment.metal -o 3.air`,
  ]);
  const sources = stagesOf(project.manifest).map(({ file }) => project.read(`out/msl/${file}`));
  expect(project.read('out/msl/iphoneos.metallib')).toBe(`MTLB iphoneos\n${sources.join('')}`);
  expect(project.manifest.metal.libraries).toEqual({ iphoneos: 'iphoneos.metallib' });
  expect(readdirSync(join(project.folder, 'tmp'))).toEqual(['.keep']);
});

test('makes a library for each SDK, and a later build leaves none that it did not make', () => {
  const project = new MacProject();
  project.build();
  const plain = project.snapshot('out');
  expect(project.calls).toEqual([]);

  expect(project.build('--metallib', '--sdk', 'macosx', '--sdk', 'iphonesimulator', '--sdk', 'macosx').status).toBe(0);
  expect(project.libraries).toEqual(['iphonesimulator.metallib', 'macosx.metallib']);
  expect(project.read('out/msl/macosx.metallib')).toMatch(/^MTLB macosx\n/);
  expect(
    project.calls.filter((call) => call.includes('dress.default.vertex')).map((call) => call.split(' -f')[0]),
  ).toEqual([
    '--sdk iphonesimulator metal -std=ios-metal2.3 -target air64-apple-ios14.0-simulator',
    '--sdk macosx metal -std=macos-metal2.3 -target air64-apple-macos11.0',
  ]);

  project.build('--metallib');
  expect(project.libraries).toEqual(['iphoneos.metallib']);
  project.build();
  expect(project.snapshot('out')).toEqual(plain);
});

test.each([
  ['dress.default.fragment.metal', 'could not compile dress.default.fragment.metal for iphoneos'],
  ['macosx.metallib', 'could not link the library for macosx'],
])("a failure on %s shows the tool's words, and leaves every bundle as it was", (failsOn, message) => {
  const project = new MacProject();
  project.build('--metallib');
  const before = project.snapshot('out');
  project.write({ 'shaders/dress.ts': example('dress.ts').replace('0.001', '0.002') });
  project.failOn(failsOn, 'error: the words of the tool');
  const { status, stderr } = project.build('--metallib', '--sdk', 'iphoneos', '--sdk', 'macosx');
  expect(status).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr).toContain('the words of the tool');
  expect(project.snapshot('out')).toEqual(before);
  expect(readdirSync(join(project.folder, 'tmp'))).toEqual(['.keep']);
});

const NO_TOOLCHAIN = "error: cannot execute tool 'metal' due to missing Metal Toolchain";

test.each([
  { options: ['--metallib'], hasXcrun: false, words: /needs xcrun, which is not on the PATH/ },
  {
    options: ['--metallib'],
    failsOn: '--version',
    words: /needs the Metal toolchain for iphoneos[^]*missing Metal[^]*xcodebuild/,
  },
  { options: ['--metallib'], failsOn: 'metallib', words: /needs the Metal toolchain/ },
  { options: ['--metallib', '--sdk', 'ios'], words: /no SDK ios. The SDKs are iphoneos, iphonesimulator, macosx/ },
  { options: ['--metallib', '--target', 'wgsl'], words: /Add --target msl/ },
  { options: ['--sdk', 'macosx'], words: /Add --metallib/ },
])('says $words before it runs any shader', ({ options, hasXcrun, failsOn, words }) => {
  const project = new MacProject({ hasXcrun });
  project.write({ 'shaders/loud.ts': `console.log('running');\n${example('steps.ts')}` });
  project.failOn(failsOn, NO_TOOLCHAIN);
  const { status, stdout, stderr } = project.build(...options);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(words);
  expect(stderr).not.toContain('running');
  expect(existsSync(join(project.folder, 'out'))).toBe(false);
});
