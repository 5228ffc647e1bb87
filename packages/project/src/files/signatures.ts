/** Each kind of file says in its own way that Mordant wrote it, so that a later run may replace it, on any machine. */

import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { OutputFile } from './write-files.js';

export const WRITER = 'Mordant';

const digestOf = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

/** For what people go on to paint or edit. The digest tells when they have. */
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
const textOf = (present: Buffer): string => new TextDecoder().decode(present).replaceAll('\r\n', '\n');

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

const GENERATOR = new RegExp(`"generator": ?"${WRITER}[^"]*`);

/** The model comes last. Its generator names Mordant, and has the seals of the buffers and images beside it. */
export function modelFiles(files: ReadonlyMap<string, Uint8Array>, presentModel: Buffer | undefined): OutputFile[] {
  const generator = GENERATOR.exec(presentModel?.toString('latin1') ?? '')?.[0];
  const [beside, [path, model]] = [[...files].slice(0, -1), [...files].at(-1)!];
  const seals = beside.map(([, content]) => `; ${digestOf(content)}`).join('');
  const content = seals === '' ? model : new TextDecoder().decode(model).replace(GENERATOR, `$&${seals}`);
  const isSealed = (present: Buffer): boolean => generator?.includes(digestOf(present)) ?? false;
  return [
    ...beside.map(([name, bytes]) => ({ path: name, content: bytes, isOurs: isSealed })),
    { path, content, isOurs: () => generator !== undefined },
  ];
}
