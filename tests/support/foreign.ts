/** Short ways to import, transform and draw shaders of other languages in tests. */

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { rewriteOperators } from '@mordant/project/load/instrument/instrument';
import * as mordant from 'mordant';
import { cross, crossToTypeScript } from 'mordant/compiler';
import { importShaders } from 'mordant/import';
import { runProgram } from '../../tools/conformance/programs.js';

export const imported = (name, content, options = {}) =>
  importShaders(join('/nowhere', name), { content, ...options })[0];

const COVER = `#version 450
void main() { gl_Position = vec4(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0.5, 1.0); }`;

let cover;

/** One shader with both stages, for the rigs. Without a vertex stage, one triangle covers the picture. */
export const drawable = (fragment, vertex = (cover ??= imported('cover.vert', COVER))) => ({
  ...fragment,
  name: 'foreign',
  record: (request) => ({ vertex: vertex.record(request).vertex, fragment: fragment.record(request).fragment }),
});

/** What Debian's glslang makes of Vulkan GLSL. */
export async function spirvOf(name, text, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-spirv-'));
  try {
    const file = join(folder, 'shader.spv');
    await runProgram('glslangValidator', ['-V', ...flags, '--stdin', '-S', extname(name).slice(1), '-o', file], text);
    return readFileSync(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const optimised = (spirv) => runProgram('spirv-opt', ['-O', '-', '-o', '-'], spirv);

/** As naga writes it, from our WGSL. */
export const throughWgsl = async (shader) => imported('again.wgsl', (await cross(shader, 'wgsl')).code);

/** The shader that the printed module exports. The module has no types in it, so it is JavaScript too. */
export async function throughTypeScript(...shaders) {
  const text = await crossToTypeScript(...shaders);
  const body = rewriteOperators('printed.ts', text)
    .code.replace(/import (\{[^}]*\}) from 'mordant';/, 'const $1 = mordant;')
    .replace('export default', 'return');
  return new Function('mordant', body)(mordant);
}

/** The diagnostics that some work throws. */
export async function faultsOfWork(work) {
  try {
    await work();
    return [];
  } catch (error) {
    if (!error.diagnostics) throw error;
    return error.diagnostics;
  }
}
