/** Each kind of file says in its own way that Mordant wrote it, so that a later run may replace it, on any machine. */

import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { OutputFile } from './write-files.js';

export const WRITER = 'Mordant';

const DIGEST_LENGTH = 16;

export const digestOf = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, DIGEST_LENGTH);

/** A seal is a digest in a file that people may go on to paint or edit. It shows when they have. */
const sealOf = (content: string | Uint8Array): string => `${WRITER} ${digestOf(content)}`;

/** The last chunk of a PNG, which is empty. */
const PNG_END_BYTES = 12;

/** `body` starts with the chunk's type. */
function withChunk(png: Uint8Array, body: string): Buffer {
  const bytes = Buffer.from(body);
  const chunk = Buffer.concat([Buffer.alloc(4), bytes, Buffer.alloc(4)]);
  chunk.writeUInt32BE(bytes.length - 'tEXt'.length, 0);
  chunk.writeUInt32BE(crc32(bytes), chunk.length - 4);
  return Buffer.concat([png.subarray(0, -PNG_END_BYTES), chunk, png.subarray(-PNG_END_BYTES)]);
}

const sealedPng = (png: Uint8Array): Buffer => withChunk(png, `tEXtSoftware\0${sealOf(png)}`);

function isSealedPng(png: Buffer): boolean {
  const tail = sealedPng(Buffer.alloc(PNG_END_BYTES)).length;
  return sealedPng(Buffer.concat([png.subarray(0, -tail), png.subarray(-PNG_END_BYTES)])).equals(png);
}

/** A chunk of UTF-8 text, uncompressed and in no particular language. */
const COMMENT_CHUNK = 'iTXtComment\0\0\0\0\0';

/** Adding the seal to the very same picture loses nothing. */
export const pngFile = (path: string, png: Uint8Array, comment?: string): OutputFile => ({
  path,
  content: sealedPng(comment === undefined ? png : withChunk(png, COMMENT_CHUNK + comment)),
  isOurs: (present) => present.equals(png) || isSealedPng(present),
});

/** What `pngFile` was given, unless the file has changed since. */
export function commentInPng(png: Buffer): string | undefined {
  const start = png.lastIndexOf(COMMENT_CHUNK);
  if (start === -1 || !isSealedPng(png)) return undefined;
  return png.toString('utf8', start + COMMENT_CHUNK.length, start + 'iTXt'.length + png.readUInt32BE(start - 4));
}

/** Version control may have changed its line ends. */
export const textOf = (present: Buffer): string => new TextDecoder().decode(present).replaceAll('\r\n', '\n');

/** A page also names Mordant in its title. */
const PAGE_HEAD = new RegExp(`^<!doctype html>\\n(?:<.*\\n)*?<title>${WRITER} `);

/** Its seal is a last line of comment. */
export function textFile(path: string, text: string, comment = (words: string): string => `// ${words}`): OutputFile {
  const sealed = (plain: string): string => `${plain}${comment(`Written by ${sealOf(plain)}`)}\n`;
  const isOurs = (present: Buffer): boolean => {
    const found = textOf(present);
    if (!found.includes(`Written by ${WRITER} `))
      return found === text || [found, text].every((one) => PAGE_HEAD.test(one));
    return sealed(found.slice(0, found.lastIndexOf('\n', found.length - 2) + 1)) === found;
  };
  return { path, content: sealed(text.endsWith('\n') ? text : `${text}\n`), isOurs };
}

/** A file whose first line tells readers not to edit it. */
export const headedFile = (path: string, text: string): OutputFile => ({
  path,
  content: text,
  isOurs: (present) => textOf(present).startsWith(text.slice(0, text.indexOf('\n'))),
});

/** Other tools have a number from Khronos in the header's third word, and Mordant has none. */
export const spirvFile = (path: string, content: Uint8Array): OutputFile => ({
  path,
  content,
  isOurs: (present) =>
    present.subarray(0, 4).equals(content.subarray(0, 4)) && present.subarray(8, 12).equals(content.subarray(8, 12)),
});

export const ktx2File = (path: string, content: Uint8Array): OutputFile => ({
  path,
  content,
  isOurs: (present) => present.includes(`KTXwriter\0${WRITER}`),
});

const GENERATOR = new RegExp(`"generator": ?"${WRITER}[^"]*`);

/** A model's own digest is taken with this in its place. */
const BLANK = '0'.repeat(DIGEST_LENGTH);

/** Where a GLB gives the lengths of the file and of its JSON. */
const GLB_LENGTH_OFFSETS = [8, 12];

const isGlb = (model: Buffer): boolean => model.toString('latin1', 0, 4) === 'glTF';

/** Its `end` is the offset of the closing quote. A GLB's binary chunk can be too long for a string. */
function generatorOf(model: Buffer): { text: string; end: number } | undefined {
  const jsonEnd = isGlb(model) && model.length > 20 ? 20 + model.readUInt32LE(12) : model.length;
  const found = GENERATOR.exec(model.toString('latin1', 0, jsonEnd));
  return found ? { text: found[0], end: found.index + found[0].length } : undefined;
}

function sealedModel(plain: Buffer, beside: readonly Uint8Array[]): Buffer {
  const { end } = generatorOf(plain)!;
  // A GLB has nothing beside it, so it grows by 20 bytes, which keeps its chunks aligned.
  const seals = `${beside.map((content) => `; ${digestOf(content)}`).join('')}; [${BLANK}]`;
  const model = Buffer.concat([plain.subarray(0, end), Buffer.from(seals), plain.subarray(end)]);
  if (isGlb(model)) for (const at of GLB_LENGTH_OFFSETS) model.writeUInt32LE(model.readUInt32LE(at) + seals.length, at);
  model.write(digestOf(model), end + seals.lastIndexOf(BLANK));
  return model;
}

function isSealedModel(present: Buffer): boolean {
  const model = Buffer.from(isGlb(present) ? present : textOf(present));
  const generator = generatorOf(model);
  const [, digest] = /\[(\w+)\]$/.exec(generator?.text ?? '') ?? [];
  if (!generator || !digest) return false;
  model.write(BLANK, generator.end - digest.length - 1);
  return digestOf(model) === digest;
}

/** The model comes last. Its generator names Mordant, and has the digests of the buffers and images beside it, and its own. */
export function modelFiles(files: ReadonlyMap<string, Uint8Array>, presentModel: Buffer | undefined): OutputFile[] {
  const generator = presentModel && generatorOf(presentModel);
  const [beside, [path, model]] = [new Map([...files].slice(0, -1)), [...files].at(-1)!];
  const isListed = (present: Buffer): boolean => generator?.text.includes(digestOf(present)) ?? false;
  return [
    ...[...beside].map(([name, content]) => ({ path: name, content, isOurs: isListed })),
    { path, content: sealedModel(Buffer.from(model), [...beside.values()]), isOurs: isSealedModel },
  ];
}
