import { crc32 } from 'node:zlib';
import sharp from 'sharp';

/** `colorAt` gives the channels of a pixel by its index. */
export function image(width, height, colorAt, Samples = Uint8Array) {
  const data = Samples.from(Array.from({ length: width * height }, (_, index) => colorAt(index)).flat());
  return sharp(data, { raw: { width, height, channels: data.length / width / height } });
}

export const png = (width, height, colorAt) => image(width, height, colorAt).png().toBuffer();

/** A PNG with one more chunk, after its header. */
export function withChunk(bytes, type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([bytes.subarray(0, 33), chunk, bytes.subarray(33)]);
}

/** A PNG whose header claims another size. */
export function claiming(bytes, width, height) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32BE(width, 16);
  copy.writeUInt32BE(height, 20);
  copy.writeUInt32BE(crc32(copy.subarray(12, 29)), 29);
  return copy;
}
