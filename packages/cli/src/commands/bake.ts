import { mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { analyse } from '@mordant/compiler';
import type { Bake, Table } from '@mordant/dsl';
import type { Shader } from '@mordant/ir';
import { encodeTexels, findNamed } from '@mordant/runtime';
import { checkTexels } from '../bad-pixels.js';
import { bakesAround, isBake, textureNamesIn } from '../bake/baked-textures.js';
import { encodePng, readImages } from '../images.js';
import { loadShaders } from '../load/load-shaders.js';
import { printable } from '../output/text.js';
import { UsageError } from '../usage-error.js';
import { chooseShader, groupTextures, parseJson } from './arguments.js';
import { concluding } from './faults.js';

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
  const isPng = checkDestination(out, [file, options.params, options.uniforms, ...[...imageFiles.values()].flat()]);
  const [params, uniforms] = [parseJson('--params', options.params), parseJson('--uniforms', options.uniforms)];
  return concluding(async () => {
    const baked = chooseBake([...(await loadShaders([file])).shaders.keys()], options.shader, file);
    if (isPng) checkFitsPng(baked);
    const { diagnostics, shaders } = analyse(baked, { guarded: true });
    if (diagnostics.length > 0) return diagnostics;
    const read = textureNamesIn(shaders).map((name) => ({ name }));
    for (const name of imageFiles.keys()) findNamed(read, 'texture', name);

    const table = baked.evaluate({ params, uniforms, textures: await readImages(imageFiles) });
    const faults = checkTexels(baked, table);
    if (faults.length > 0) return faults;
    writeWhole(out, await (isPng ? toPng(baked, table) : toKtx2(baked, table)));
    const isSupplied = (name: string): boolean => imageFiles.has(name) || shaders.some((other) => other.name === name);
    const missing = textureNamesIn(shaders).filter((name) => !isSupplied(name));
    const neutral = missing.length === 0 ? '' : `, with a plain colour for ${missing.join(', ')}`;
    process.stdout.write(printable(`Wrote ${out}${neutral}\n`));
    return [];
  });
}

/** Says whether it is a PNG. Files are compared by identity, since links and case can give one file two names. */
function checkDestination(out: string, inputs: readonly (string | undefined)[]): boolean {
  const extension = extname(out).toLowerCase();
  if (extension !== '.png' && extension !== '.ktx2')
    throw new UsageError(`--out must name a .png or .ktx2 file, not ${out}.`);
  const destination = identityOf(out);
  if (destination && inputs.some((input) => input !== undefined && identityOf(input) === destination))
    throw new UsageError(`${out} is one of the inputs, and would be overwritten.`);
  return extension === '.png';
}

function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    // It is JSON written in place, or a file that whoever reads it will complain of.
    return undefined;
  }
}

/** Those that are only read count when none of the exported ones will do. */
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
  return (await import('../bake/ktx2.js')).encodeKtx2(layout, levels);
}

/** A failure leaves the old file, or none. */
function writeWhole(file: string, bytes: Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  const staging = mkdtempSync(join(dirname(file), '.staging-'));
  try {
    writeFileSync(join(staging, 'baked'), bytes);
    renameSync(join(staging, 'baked'), file);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
