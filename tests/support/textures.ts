/** Textures made from formulas, with their mip levels. */

/** `texel(u, v, layer)` gives four channels from 0 to 1 at a texel's centre. Each level averages the one before. */
export function paint(size, texel, { layers = 1, mipmaps = true } = {}) {
  const level = (side) => {
    const step = size / side;
    const bytes = new Uint8Array(side * side * layers * 4);
    for (let index = 0; index < side * side * layers; index++) {
      const [x, y, layer] = [index % side, Math.floor(index / side) % side, Math.floor(index / side / side)];
      const sum = [0, 0, 0, 0];
      for (let tap = 0; tap < step * step; tap++) {
        const channels = texel(
          (x * step + (tap % step) + 0.5) / size,
          (y * step + Math.floor(tap / step) + 0.5) / size,
          layer,
        );
        channels.forEach((value, channel) => (sum[channel] += value));
      }
      bytes.set(
        sum.map((value) => Math.round((255 * value) / step / step)),
        index * 4,
      );
    }
    return bytes;
  };
  const count = mipmaps ? Math.log2(size) + 1 : 1;
  return {
    width: size,
    height: size,
    layers,
    levels: Array.from({ length: count }, (_, index) => level(size >> index)),
  };
}

export const solid = (...channels) => paint(1, () => channels);
