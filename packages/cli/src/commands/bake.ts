import { extname } from 'node:path';
import { analyse } from '@mordant/compiler';
import type { Bake, Table } from '@mordant/dsl';
import { encodeTexels, findNamed } from '@mordant/format';
import type { Shader } from '@mordant/ir';
import { ktx2File, pngFile, WRITER } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { loadShaders } from '@mordant/project/load/load-shaders';
import { UsageError } from '@mordant/project/usage-error';
import { printable } from '@mordant/report/text';
import { checkTexels } from '../bad-pixels.js';
import { bakesAround, isBake, textureNamesIn } from '../bake/baked-textures.js';
import { encodePng, readImages } from '../images.js';
import { chooseShader, groupTextures, parseJson } from './arguments.js';
import { runAndPrintDiagnostics } from './faults.js';

interface BakeOptions {
  readonly out: string;
  readonly shader?: string;
  readonly params?: string;
  readonly uniforms?: string;
  readonly texture?: readonly string[];
}

export async function bake(file: string, options: BakeOptions): Promise<number> {
  const { out } = options;
  const imageFiles = groupTextures(options.texture ?? []);
  const isPng = namesPng(out);
  const [params, uniforms] = [parseJson('--params', options.params), parseJson('--uniforms', options.uniforms)];
  return runAndPrintDiagnostics(async () => {
    const baked = chooseBake([...(await loadShaders([file])).shaders.keys()], options.shader, file);
    if (isPng) checkFitsPng(baked);
    // It runs on the CPU, so no platform's features or limits apply.
    const { diagnostics, shaders } = analyse(baked, { instrumented: true, targets: [] });
    if (diagnostics.length > 0) return diagnostics;
    const read = textureNamesIn(shaders).map((name) => ({ name }));
    for (const name of imageFiles.keys()) findNamed(read, 'texture', name);

    const table = baked.evaluate({ params, uniforms, textures: await readImages(imageFiles) });
    const faults = checkTexels(baked, table);
    if (faults.length > 0) return faults;
    await writeFiles(isPng ? pngFile(out, await toPng(baked, table)) : ktx2File(out, await toKtx2(baked, table)));
    const isSupplied = (name: string): boolean => imageFiles.has(name) || shaders.some((other) => other.name === name);
    const missing = textureNamesIn(shaders).filter((name) => !isSupplied(name));
    const neutral = missing.length === 0 ? '' : `, with a plain colour for ${missing.join(', ')}`;
    process.stdout.write(printable(`Wrote ${out}${neutral}\n`));
    return [];
  });
}

function namesPng(out: string): boolean {
  const extension = extname(out).toLowerCase();
  if (extension !== '.png' && extension !== '.ktx2')
    throw new UsageError(`--out must name a .png or .ktx2 file, not ${out}.`);
  return extension === '.png';
}

/** A bake that is only read, and not exported, counts when no exported one matches. */
function chooseBake(shaders: readonly Shader[], name: string | undefined, file: string): Bake {
  const exported = shaders.filter(isBake);
  const bakes = exported.some((one) => one.name === (name ?? one.name)) ? exported : bakesAround(shaders);
  if (bakes.length > 0) return chooseShader(bakes, name);
  throw new UsageError(
    `No bake is exported from ${file}, or read there. Export what \`bake\` or \`lookupTable\` returns.`,
  );
}

function checkFitsPng({ name, bake: { dimension, format, mipmaps } }: Bake): void {
  const lost = [
    dimension !== '2d' && 'layers',
    format === 'rgba16float' && 'half floats',
    mipmaps === 'computed' && 'computed mipmaps',
  ].filter(Boolean);
  if (lost.length > 0) throw new UsageError(`A PNG cannot hold the ${lost.join(' or ')} of ${name}. Use a .ktx2 file.`);
}

const toPng = ({ bake: { format } }: Bake, table: Table): Promise<Uint8Array> =>
  encodePng(table, encodeTexels(table.data, format) as Uint8ClampedArray);

async function toKtx2({ bake: layout }: Bake, table: Table): Promise<Uint8Array> {
  const levels = [table.data, ...(table.mipmaps ?? [])];
  return (await import('@mordant/assets')).encodeKtx2(layout, levels, WRITER);
}
