/**
 * vkd3d 2.1 has no `GetDimensions` on a buffer or a writable texture, and every store to a texture asks for its
 * size. So the rig writes in the sizes that it binds, and the functions that would measure them go unjudged.
 */

import type { PreparedRun } from '../kernels/run.js';

const DEFINITION = /^\w+ sizeOf(?:RW|Buffer)\w*\([^]*?^\}$/gm;
const CALL = /sizeOf(?:RW|Buffer)\w*\((\w+)\)/g;

export function withStorageSizes({ code, kernel, buffers, images }: PreparedRun): string {
  const sizes = new Map<string, string>([
    ...kernel.storageBuffers.map(
      ({ name, slot, access }) => [`${access === 'read' ? 't' : 'u'}${slot}`, `${buffers[name]!.length}u`] as const,
    ),
    ...kernel.storageTextures.map(({ name, slot, dimension }) => {
      const { width, height, layers } = images[name]!;
      return [
        `u${slot}`,
        dimension === '2d' ? `int2(${width}, ${height})` : `int3(${width}, ${height}, ${layers})`,
      ] as const;
    }),
  ]);
  const registerOf = (identifier: string): string =>
    new RegExp(` ${identifier} : register\\((\\w+)\\)`).exec(code)![1]!;
  return code.replace(DEFINITION, '').replace(CALL, (_, identifier: string) => sizes.get(registerOf(identifier))!);
}
