import type { Diagnostic, Shader } from '@mordant/ir';

/** macOS and Windows take names that differ only in case, or in how an accent is encoded, for one file. */
const asOnDisk = (name: string): string => name.normalize('NFC').toLowerCase();

function repeats<T extends { readonly name: string }>(items: readonly T[]): (readonly [T, T])[] {
  const seen = new Map<string, T>();
  return items.flatMap((item) => {
    const first = seen.get(asOnDisk(item.name));
    seen.set(asOnDisk(item.name), first ?? item);
    return first ? [[first, item] as const] : [];
  });
}

/** Finds shaders, variants and passes whose files would overwrite each other. */
export function checkFileNames(shaders: readonly Shader[]): Diagnostic[] {
  const clash = (
    kind: string,
    [a, b]: readonly [{ name: string }, { name: string }],
    { site }: Shader,
  ): Diagnostic => ({
    code: 'duplicate-name',
    message: `The ${kind} \`${a.name}\` and \`${b.name}\` would be written to the same files.`,
    position: site.position(),
    fix: 'Give each a name of its own, that differs in more than case.',
  });
  return [
    ...repeats(shaders).map((pair) => ({
      ...clash('shaders', pair, pair[1]),
      notes: [{ message: 'The other is declared here.', position: pair[0].site.position() }],
    })),
    ...shaders.flatMap((shader) => repeats(shader.variants).map((pair) => clash('variants', pair, shader))),
    ...shaders.flatMap((shader) => repeats(shader.passes).map((pair) => clash('passes', pair, shader))),
  ];
}
