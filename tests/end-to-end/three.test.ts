/** `mordant/three` as it is published: one name, with the engine for Node and the adapter for apps. */

import { mkdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { example, Project, ROOT } from '../support/project.js';

function installed(files) {
  const project = new Project({ 'package.json': '{ "type": "module" }', ...files }, 'mordant-three-');
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/mordant'), 'junction');
  for (const name of ['node_modules/@types', 'node_modules/three'])
    symlinkSync(join(ROOT, name), join(project.folder, name), 'junction');
  return project;
}

test("an app's bundle holds the adapter and the runtime, and nothing else of Mordant", async () => {
  const { folder } = installed({ 'app.ts': example('three/app.ts') });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [join(folder, 'app.ts')],
    bundle: true,
    format: 'esm',
    metafile: true,
    write: false,
  });
  const packages = Object.keys(metafile.inputs).flatMap((file) => /^dist\/(\w+)/.exec(file)?.[1] ?? []);
  expect(new Set(packages)).toEqual(new Set(['engines', 'format', 'runtime']));
});

test('Node loads three.js for the adapter, but not for the engine', () => {
  const project = installed({
    'probe.js': `
      // three.js leaves its version on the window as it loads.
      globalThis.window = {};
      const { createThreeRuntime, threeEngine } = await import('mordant/three');
      const isLoaded = () => '__THREE__' in window;
      threeEngine();
      const before = isLoaded();
      const refusal = await createThreeRuntime({}).catch(({ message }) => message);
      console.log(before, isLoaded(), refusal);`,
  });
  expect(project.exec(process.execPath, 'probe.js').stdout).toBe('false true mordant/three needs a WebGLRenderer.\n');
});

test('tsc checks the names of parameters, textures and tiers', () => {
  const project = installed({
    'app.ts': `
      import type { CompiledShader } from 'mordant/runtime';
      import { createThreeRuntime } from 'mordant/three';
      import { Mesh, WebGLRenderer } from 'three';
      declare const robe: CompiledShader<{
        params: { pbr?: { roughness?: number } };
        textures: 'baseColor';
        tiers: 'high' | 'high-skinning' | 'low-morphing-skinning';
        passes: 'main';
        presets: never;
        blocks: {};
      }>;
      const runtime = await createThreeRuntime(new WebGLRenderer());
      const material = await runtime.createMaterial(robe, { tier: 'low' });
      new Mesh(undefined, material).material.clone().params.set({ pbr: { roughness: 1 } });
      material.setTexture('baseColor', null);
      await material.setTier('high');
      // @ts-expect-error
      material.params.set({ pbr: { rougness: 1 } });
      // @ts-expect-error
      material.setTexture('albedo', null);
      // @ts-expect-error
      await material.setTier('high-skinning');
      // @ts-expect-error
      await runtime.createMaterial(robe, { tier: 'medium' });`,
    'tsconfig.json': JSON.stringify({
      compilerOptions: {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'nodenext',
        target: 'es2023',
        types: [],
      },
    }),
  });
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  expect(project.exec(process.execPath, tsc)).toMatchObject({ status: 0, stdout: '' });
});
