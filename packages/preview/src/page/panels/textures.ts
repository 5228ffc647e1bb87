import type { TextureBinding } from '@mordant/format';
import type { TextureImage } from '@mordant/runtime';
import { acceptDrops, chooseFiles, element } from '../dom.js';

const SIDE = 96;

export interface Slot {
  readonly binding: TextureBinding;
  readonly image: TextureImage | undefined;
  /** Where the image is from. */
  readonly source: string;
  readonly isDropped: boolean;
}

/** Raw texels are shown without their alpha, which in a texture of masks is just another mask. */
function thumbnail({ image, binding }: Slot): HTMLCanvasElement {
  const canvas = element('canvas', { width: SIDE, height: SIDE });
  const context = canvas.getContext('2d')!;
  const texels = image ?? { width: 1, height: 1, data: binding.neutral };
  if (!('data' in texels)) {
    context.drawImage([texels].flat()[0]!, 0, 0, SIDE, SIDE);
    return canvas;
  }
  const { width, height, data } = texels;
  const areBytes = data instanceof Uint8Array || data instanceof Uint8ClampedArray;
  const encode = (value: number): number =>
    areBytes ? value : 255 * (binding.colorSpace === 'srgb' ? value ** (1 / 2.2) : value);
  const bytes = new Uint8ClampedArray(4 * SIDE * SIDE).map((_, index) => {
    const [column, row] = [(index >> 2) % SIDE, Math.floor(index / 4 / SIDE)];
    const texel = Math.floor((row * height) / SIDE) * width + Math.floor((column * width) / SIDE);
    return index % 4 === 3 ? 255 : encode(data[4 * texel + (index % 4)]!);
  });
  context.putImageData(new ImageData(bytes, SIDE), 0, 0);
  return canvas;
}

/** With no files, `receive` takes a dropped image away. */
export function textureSlot(slot: Slot, receive: (files: File[]) => void): HTMLElement {
  const { name } = slot.binding;
  const choose = element(
    'button',
    {
      title: `${name}: ${slot.source}. Drop an image here, or click to choose one.`,
      ariaLabel: `Texture ${name}`,
      onclick: () => chooseFiles('image/*', receive),
    },
    thumbnail(slot),
    element('span', {}, name),
    element('small', {}, slot.source),
  );
  const clear =
    slot.isDropped &&
    element('button', { className: 'clear', ariaLabel: `Clear ${name}`, onclick: () => receive([]) }, '×');
  const zone = element('div', { className: 'slot' }, choose, clear);
  acceptDrops(zone, receive);
  return zone;
}
