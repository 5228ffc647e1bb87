import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

/** Nothing here has a written type, so `tsc` must find a public name for each one that it infers. */
const LIBRARY = `import { dot, f32, fn, lookupTable, mix, param, pow, sin, storageBuffer, struct, texture2d, variable, vec3 } from 'mordant';
import type { F32, Operand, Rate, Vec3, Vec4 } from 'mordant';
import { commercialMaster, dye, pbr } from 'mordant/materials';
export const anyRate = <R extends Rate>(c: Vec3<R>, t: F32<R>) => mix(c, c.zyx, pow(t, 2)).mul(dot(c, c));
export const anySize = <T extends Operand<'f32'>>(x: T) => sin(x);
export const builtins = { sin, pow };
export const values = (x: Vec4) => ({ state: variable(x), test: x.rgb.gt(0) });
export const params = { list: param.list(param.group({ color: param.color('#fff') }), { max: 2 }) };
export const Lamp = struct('Lamp', { color: vec3 });
export const resources = [texture2d('map'), storageBuffer('data', { element: f32, length: 2 })];
export const twice = fn('twice', { params: { x: f32 }, returns: f32, body: ({ x }) => x.mul(2) });
export const table = lookupTable('table', { inputs: { x: {} }, returns: f32, body: ({ x }) => x });
export const parts = { base: pbr(), effect: dye(), master: commercialMaster(), masks: commercialMaster().masks.length };
`;

test("a package of shader code can write its declarations with the entry points' names alone", () => {
  const compilerOptions = { strict: true, module: 'NodeNext', target: 'ES2023', types: [], declaration: true };
  const project = new Project({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['library.ts'] }),
    'library.ts': LIBRARY,
  });
  for (const name of ['package.json', 'dist'])
    cpSync(join(ROOT, name), join(project.folder, 'node_modules/mordant', name), { recursive: true });
  expect(project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc')).stdout).toBe('');
  const imported = [...project.read('library.d.ts').matchAll(/(?:import\(|from )['"](.*?)['"]/g)];
  expect(new Set(imported.map(([, specifier]) => specifier))).toEqual(new Set(['mordant']));
});
