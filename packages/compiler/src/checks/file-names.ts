import { MAIN_PASS, type DeclaredShader, type Diagnostic, type Pass, type PostSteps, type Shader } from '@mordant/ir';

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

/** The most that common file systems allow, less the longest stage and extension. */
const MAX_NAME_BYTES = 255 - '.fragment.metal'.length;

/** A post chain's passes are checked once they are known. */
const passesOf = (shader: Shader | PostSteps): readonly Pass[] => (shader.kind === 'post' ? [] : shader.passes);

function checkLength(shader: Shader | PostSteps): Diagnostic[] {
  const { name, variants, site } = shader;
  const longest = (names: readonly string[]): string => names.reduce((a, b) => (bytesOf(b) > bytesOf(a) ? b : a), '');
  const pass = longest(passesOf(shader).map((one) => (one.name === MAIN_PASS ? '' : `.${one.name}`)));
  const stem = `${name}.${longest(variants.map((variant) => variant.name))}${pass}`;
  if (shader.kind === 'foreign' || bytesOf(stem) <= MAX_NAME_BYTES) return [];
  return [
    {
      code: 'too-large',
      message: `The files of \`${stem.slice(0, 60)}…\` would have names of ${bytesOf(stem)} bytes before their extensions, and at most ${MAX_NAME_BYTES} fit.`,
      position: site.position(),
      fix: 'Shorten the names of the shader, its tier, its options or its pass, or put fewer options in one set.',
    },
  ];
}

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** Finds shaders, variants and passes whose files would overwrite each other, or have names that are too long. */
export function checkFileNames(shaders: readonly (Shader | PostSteps)[]): Diagnostic[] {
  const clash = (
    kind: string,
    [a, b]: readonly [{ name: string }, { name: string }],
    { site }: DeclaredShader,
  ): Diagnostic => ({
    code: 'duplicate-name',
    message: `The ${kind} \`${a.name}\` and \`${b.name}\` would be written to the same files.`,
    position: site.position(),
    fix: 'Give them names that differ in more than case.',
  });
  return [
    ...shaders.flatMap(checkLength),
    ...repeats(shaders).map((pair) => ({
      ...clash('shaders', pair, pair[1]),
      notes: [{ message: 'The other is declared here.', position: pair[0].site.position() }],
    })),
    ...shaders.flatMap((shader) => repeats(shader.variants).map((pair) => clash('variants', pair, shader))),
    ...shaders.flatMap((shader) => repeats(passesOf(shader)).map((pair) => clash('passes', pair, shader))),
  ];
}
