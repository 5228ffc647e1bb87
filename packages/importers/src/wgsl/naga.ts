/** Calls naga, and reads its errors. */

import { ShaderError, type SourcePosition } from '@mordant/ir';
import type * as Naga from 'naga-wasm';

/** The garbage collector would free these too, at a moment when nothing can catch what that throws. */
const stranded: object[] = [];

export function withModule<T>(
  naga: typeof Naga,
  text: string,
  use: (module: Naga.Module, info: Naga.ModuleInfo) => T,
): T {
  const handles: { free(): void }[] = [];
  try {
    const module = (handles[0] = naga.parseWgsl(text));
    return use(module, (handles[1] = naga.validate(module)));
  } catch (error) {
    // After a crash Rust still holds them, and freeing one would throw in place of the real error.
    if (!(error instanceof naga.NagaError || error instanceof ShaderError)) stranded.push(...handles.splice(0));
    throw error;
  } finally {
    for (const handle of handles) handle.free();
  }
}

export function isValid(naga: typeof Naga, text: string): boolean {
  try {
    return withModule(naga, text, () => true);
  } catch (error) {
    if (error instanceof naga.NagaError) return false;
    throw error;
  }
}

/** naga counts columns in code points. */
export function offsetOf({ formatted }: Naga.NagaError, text: string): number {
  const [, line = 1, column = 1] = /wgsl:(\d+):(\d+)/.exec(formatted) ?? [];
  const lines = text.split('\n', Number(line));
  return [
    ...lines.slice(0, -1),
    Array.from(lines.at(-1)!)
      .slice(0, Number(column) - 1)
      .join(''),
  ].join('\n').length;
}

export function failAsNagaSays({ message, formatted }: Naga.NagaError, position: SourcePosition): never {
  throw new ShaderError({
    code: 'wgsl',
    message: `${message.trim()}.`,
    position,
    notes: [...formatted.matchAll(/^ *= (.+)/gm)].map(([, note]) => ({ message: note! })),
    fix: 'Correct the WGSL here.',
  });
}
