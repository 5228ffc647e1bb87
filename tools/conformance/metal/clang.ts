import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { runProgram } from '../programs.js';
import { METAL_MACROS } from './macros.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const CACHE = join(HERE, '../../../node_modules/.cache/metal-rig');
const CLANG = process.env['CLANG'] ?? 'clang++-16';

/** MSL is C++14 in which a literal such as 1.0 is a float. */
// prettier-ignore
const SHADER_FLAGS = [
  '-std=c++14', '-fdeclspec', '-Xclang', '-cl-single-precision-constant', '-ffp-contract=off', '-nostdinc', '-I', join(HERE, 'include'),
  '-fsanitize=shift-exponent,array-bounds,integer-divide-by-zero', '-fsanitize-trap=all',
  '-Werror=uninitialized', '-Wno-unknown-attributes', '-Wno-c++17-extensions', '-Wno-user-defined-literals', '-Wno-duplicate-decl-specifier',
  ...METAL_MACROS.map((name) => `-D${name}=(0)`),
];

/** Metal leaves signed overflow undefined, so in our code it traps. SPIRV-Cross counts on it wrapping. */
const OVERFLOW_FLAGS = { traps: '-fsanitize=signed-integer-overflow', wraps: '-fwrapv' };

export type Overflow = keyof typeof OVERFLOW_FLAGS;

const prepared: Partial<Record<Overflow, Promise<string>>> = {};

/** The precompiled header and the runtime's objects, which are kept until their source changes. */
async function prepare(flags: readonly string[]): Promise<string> {
  const hash = createHash('sha256')
    .update(await runProgram(CLANG, ['--version']))
    .update(flags.join());
  for (const file of globSync(['*.{h,cpp}', 'include/**'], { cwd: HERE, absolute: true }).toSorted())
    hash.update(readFileSync(file));
  const folder = join(CACHE, hash.digest('hex').slice(0, 16));
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(`${folder}-`);
  await Promise.all([
    runProgram(CLANG, [
      ...flags,
      '-Xclang',
      '-fno-pch-timestamp',
      '-fpch-instantiate-templates',
      '-x',
      'c++-header',
      join(HERE, 'include/metal_stdlib'),
      '-o',
      join(staging, 'metal.pch'),
    ]),
    ...['runtime', 'sampling'].map((name) =>
      runProgram(CLANG, ['-std=c++17', '-O1', '-c', join(HERE, `${name}.cpp`), '-o', join(staging, `${name}.o`)]),
    ),
  ]);
  // Another process may have got there first.
  if (existsSync(folder)) rmSync(staging, { recursive: true });
  else renameSync(staging, folder);
  return folder;
}

/** Builds an executable whose `rig::stages` are the given shaders, each of which defines `drive`. */
export async function buildExecutable(shaders: readonly string[], overflow: Overflow, path: string): Promise<void> {
  const flags = [OVERFLOW_FLAGS[overflow], ...SHADER_FLAGS];
  const folder = await (prepared[overflow] ??= prepare(flags));
  const source = [
    ...shaders.map((shader, index) => `namespace stage${index} {\n${shader}\n}`),
    `namespace rig { Stage* const stages[] = {${shaders.map((_, index) => `stage${index}::drive`).join(', ')}}; }`,
  ];
  const objects = ['runtime.o', 'sampling.o'].map((name) => join(folder, name));
  await runProgram(
    CLANG,
    [...flags, '-include-pch', join(folder, 'metal.pch'), '-x', 'c++', '-c', '-', '-o', `${path}.o`],
    source.join('\n'),
  );
  await runProgram(CLANG, [`${path}.o`, ...objects, '-o', path]);
}
