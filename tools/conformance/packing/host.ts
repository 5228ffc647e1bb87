/** Builds C programs against `mordant_pack.h`, and drives `host.c`. */

import { fileURLToPath } from 'node:url';
import { runProgram } from '../programs.js';

const CLANG = process.env['CLANG'] ?? 'clang++-16';
const HEADER_FOLDER = fileURLToPath(new URL('../../../packages/runtime/c', import.meta.url));

export const HOST_SOURCE = fileURLToPath(new URL('host.c', import.meta.url));

const WARNINGS = ['-pedantic', '-Wall', '-Wextra', '-Wshadow', '-Wconversion', '-Werror'];
const SANITIZERS = ['-fsanitize=address,undefined,float-divide-by-zero', '-fno-sanitize-recover=all'];

const BUILDS = {
  'sanitized C99': ['-x', 'c', '-std=c99', '-O1', ...SANITIZERS],
  // With every fused multiply-add that this processor has, as compilers for phones use them.
  'optimised C++11': ['-x', 'c++', '-std=c++11', '-O2', '-march=native', '-ffp-contract=fast'],
};

export type Build = keyof typeof BUILDS;

export const ALL_BUILDS = Object.keys(BUILDS) as Build[];

export async function buildProgram(source: string, build: Build, path: string): Promise<void> {
  await runProgram(CLANG, [...BUILDS[build], ...WARNINGS, '-I', HEADER_FOLDER, source, '-o', path]);
}

/** One call to the library, as `host.c` reads it. */
export type Call = Uint8Array;

const spell = (word: string | number): string => (Object.is(word, -0) ? '-0' : String(word));
const line = (...words: (string | number)[]): Buffer => Buffer.from(`\n${words.map(spell).join(' ')} `);

export const calls = {
  /** Also gives every parameter its default. With `short`, the memory for that is one cell too small. */
  open: (file: Uint8Array, memory: 'exact' | 'short' = 'exact'): Call =>
    Buffer.concat([line('open', memory, file.length), file]),
  number: (name: string, value: number): Call => line('number', name, value),
  toggle: (name: string, on: boolean): Call => line('toggle', name, Number(on)),
  length: (name: string, length: number): Call => line('length', name, length),
  floats: (name: string, floats: readonly number[]): Call => line('floats', name, floats.length, ...floats),
  /** The numbers say by how much each memory is too small. */
  pack: (variant = '-', { scratch = 0, block = 0 } = {}): Call => line('pack', variant, scratch, block),
};

export interface Reply {
  readonly status: string;
  /** Empty unless the call packed one. */
  readonly block: ArrayBuffer;
}

export async function runHost(path: string, script: readonly Call[]): Promise<Reply[]> {
  const output = await runProgram(path, [], Buffer.concat(script));
  return [...output.toString().matchAll(/^(\w*):(.*)$/gm)].map(([, digits, status]) => ({
    status: status!,
    block: Uint8Array.from(Buffer.from(digits!, 'hex')).buffer,
  }));
}
