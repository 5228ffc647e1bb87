/** Each kind of file says in its own way that Mordant wrote it, so that a later run may replace it, on any machine. */

import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import type { OutputFile } from './write-files.js';

export const WRITER = 'Mordant';

/** For what people go on to paint or edit. The digest tells when they have. */
const sealOf = (content: string | Uint8Array): string =>
  `${WRITER} ${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;

/** The last chunk of a PNG, which is empty. */
const PNG_END_BYTES = 12;

function sealChunkOf(png: Uint8Array): Buffer {
  const body = Buffer.from(`tEXtSoftware\0${sealOf(png)}`, 'latin1');
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 'tEXt'.length, 0);
  chunk.writeUInt32BE(crc32(body), chunk.length - 4);
  return chunk;
}

export function pngFile(path: string, png: Uint8Array): OutputFile {
  const sealed = (plain: Uint8Array): Buffer =>
    Buffer.concat([plain.subarray(0, -PNG_END_BYTES), sealChunkOf(plain), plain.subarray(-PNG_END_BYTES)]);
  const content = sealed(png);
  const tail = content.length - png.length + PNG_END_BYTES;
  const isOurs = (present: Buffer): boolean =>
    sealed(Buffer.concat([present.subarray(0, -tail), present.subarray(-PNG_END_BYTES)])).equals(present);
  return { path, content, isOurs };
}

/** Version control may have changed its line ends. */
const textOf = (present: Buffer): string => new TextDecoder().decode(present).replaceAll('\r\n', '\n');

/** Its seal is a last line of comment. */
export function textFile(path: string, text: string, comment = (words: string): string => `// ${words}`): OutputFile {
  const sealed = (plain: string): string => `${plain}${comment(`Written by ${sealOf(plain)}`)}\n`;
  const isOurs = (present: Buffer): boolean => {
    const found = textOf(present);
    return sealed(found.slice(0, found.lastIndexOf('\n', found.length - 2) + 1)) === found;
  };
  return { path, content: sealed(text.endsWith('\n') ? text : `${text}\n`), isOurs };
}

/** One whose first line tells readers not to edit it. */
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

/** A glTF names its generator. A buffer or an image beside it is ours if such a model names it. */
export function modelFiles(files: ReadonlyMap<string, Uint8Array>, presentModel: Buffer | undefined): OutputFile[] {
  const isModelOurs = new RegExp(`"generator": ?"${WRITER}`).test(presentModel?.toString('latin1') ?? '');
  const model = [...files.keys()].at(-1);
  return [...files].map(([path, content]) => ({
    path,
    content,
    isOurs: () => isModelOurs && (path === model || presentModel!.includes(`"${encodeURIComponent(basename(path))}"`)),
  }));
}
