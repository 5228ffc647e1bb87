import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { example, Project } from '../support/project.js';

/** V8's coverage lists every script that a process has run. */
function loadsNaga(...args) {
  const project = new Project({
    'dress.ts': example('dress.ts'),
    'a.wgsl': '@fragment fn main() -> @location(0) vec4f { return vec4f(1); }',
  });
  vi.stubEnv('NODE_V8_COVERAGE', join(project.folder, 'coverage'));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(project.run(...args).status).toBe(0);
  return Object.values(project.snapshot('coverage')).some((scripts) => scripts.includes('/naga-wasm/'));
}

test('naga is loaded to read WGSL, and not to write it', () => {
  expect(loadsNaga('cross', 'a.wgsl', '--to', 'msl')).toBe(true);
  expect(loadsNaga('build', 'dress.ts', '--target', 'wgsl', '--out', 'out', '--no-cache')).toBe(false);
});
