/**
 * vkd3d 2.1 has no `GetDimensions` on a buffer or a writable texture, and every store to a texture asks for its
 * size. So the rig writes in the sizes that it binds, and the functions that would measure them go unjudged.
 */

import type { Bindings, Stage, StorageTextureBinding } from 'mordant/runtime';
import type { PreparedRun } from '../kernels/run.js';

const DEFINITION = /^\w+ sizeOf(?:RW|Buffer)\w*\([^]*?^\}$/gm;
const CALL = /sizeOf(?:RW|Buffer)\w*\((\w+)\)/g;

export function withStorageSizes(
  code: string,
  stage: Stage,
  {
    storageBuffers = [],
    storageTextures = [],
  }: Bindings & { readonly storageTextures?: readonly StorageTextureBinding[] },
  { buffers, images }: Pick<PreparedRun, 'buffers'> & Partial<Pick<PreparedRun, 'images'>>,
): string {
  const sizeIn = (register: string): string => {
    const isThere = ({ slot, access }: { slot?: number | undefined; access?: string }): boolean =>
      register === `${access === 'read' ? 't' : 'u'}${slot}`;
    const buffer = storageBuffers.find((one) => isThere(one) && one.stages.includes(stage));
    if (buffer) return `${buffers[buffer.name]!.length}u`;
    const { name, dimension } = storageTextures.find(isThere)!;
    const { width, height, layers } = images![name]!;
    return dimension === '2d' ? `int2(${width}, ${height})` : `int3(${width}, ${height}, ${layers})`;
  };
  const registerOf = (identifier: string): string =>
    new RegExp(` ${identifier} : register\\((\\w+)\\)`).exec(code)![1]!;
  return code.replace(DEFINITION, '').replace(CALL, (_, identifier: string) => sizeIn(registerOf(identifier)));
}
