/** The bytes that job.h reads, and the programs that run them on Mesa through surfaceless EGL. */

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Binding } from 'mordant/runtime';
import { concatenate, integers } from '../metal/job.js';
import { runProgram } from '../programs.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const CACHE = join(HERE, '../../../node_modules/.cache/egl-rig');

export const sized = (bytes: ArrayBufferView): ArrayBufferView[] => [integers(bytes.byteLength), bytes];
export const text = (words: string): ArrayBufferView[] => sized(new TextEncoder().encode(`${words}\0`));

export const table = <T extends Binding>(
  bindings: readonly T[],
  encode: (binding: T) => ArrayBufferView[],
): ArrayBufferView[] => [
  integers(bindings.length),
  ...bindings.flatMap((binding) => [integers(binding.slot!), ...encode(binding)]),
];

export const blockTable = (
  blocks: readonly Binding[],
  bytes: Readonly<Record<string, Uint8Array>>,
): ArrayBufferView[] => table(blocks, ({ name, identifier }) => [...text(identifier!), ...sized(bytes[name]!)]);

const built: Record<string, Promise<unknown>> = {};

export async function runOnMesa(name: 'dispatch' | 'draw', job: readonly ArrayBufferView[]): Promise<Buffer> {
  const [source, program] = [join(HERE, `${name}.c`), join(CACHE, `${name}-${process.pid}`)];
  mkdirSync(CACHE, { recursive: true });
  await (built[name] ??= runProgram('gcc', [
    '-std=gnu99',
    '-Wall',
    '-Werror',
    source,
    '-lEGL',
    '-lGLESv2',
    '-o',
    program,
  ]));
  return runProgram(program, [], concatenate(job));
}
