/** What a texture takes in memory. */

export interface Format {
  readonly name: string;
  readonly block: readonly [width: number, height: number];
  readonly blockBytes: number;
}

export interface Shape {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** The layers of an array or a cube. Unlike slices, they do not shrink from level to level. */
  readonly layers: number;
}

export const RGBA8: Format = { name: 'RGBA8', block: [1, 1], blockBytes: 4 };
export const ETC2_RGB: Format = { name: 'ETC2 RGB', block: [4, 4], blockBytes: 8 };
export const ETC2_RGBA: Format = { name: 'ETC2 RGBA', block: [4, 4], blockBytes: 16 };

export const astc = (width: number, height = width): Format => ({
  name: `ASTC ${width}×${height}`,
  block: [width, height],
  blockBytes: 16,
});

export const bytesPerTexel = ({ block: [width, height], blockBytes }: Format): number => blockBytes / width / height;

export const levelCountOf = ({ width, height, depth }: Shape): number =>
  Math.floor(Math.log2(Math.max(width, height, depth))) + 1;

/** Each level rounds up to whole blocks. */
export function bytesOf(
  { width, height, depth, layers }: Shape,
  { block, blockBytes }: Format,
  levels: number,
): number {
  let blocks = 0;
  for (let level = 0; level < levels; level++) {
    const [across, down, deep] = [width, height, depth].map((side) => Math.max(side >>> level, 1));
    blocks += Math.ceil(across! / block[0]) * Math.ceil(down! / block[1]) * deep!;
  }
  return blocks * blockBytes * layers;
}
