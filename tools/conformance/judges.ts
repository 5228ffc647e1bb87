/** Outside programs that say whether emitted code is valid. Each returns its complaint, or an empty string. */

import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { judgeWithNaga } from './naga.js';
import { judgeHlsl } from './direct3d/vkd3d.js';
import { runProgram, tryProgram } from './programs.js';
import type { Profiles } from './scene.js';
import { judgeWithTint } from './tint.js';

/** Bits of SPIR-V's memory semantics. */
const [UNIFORM_MEMORY, IMAGE_MEMORY] = [0x40, 0x800];

const complaintOf = async (command: string, args: readonly string[], input: string | Uint8Array): Promise<string> =>
  (await tryProgram(command, args, input)).complaint;

/** Only a Mac with Xcode has it. Elsewhere MSL's judge is clang, in `metal/`. */
export const hasAppleCompiler = (): boolean => spawnSync('xcrun', ['--find', 'metal']).status === 0;

/** Without `Coherent`, Vulkan's barriers do not make one invocation's writes to storage visible to another. */
async function judgeCoherence(spirv: string | Uint8Array): Promise<string> {
  const text = String(await runProgram('spirv-dis', ['-'], spirv));
  const semantics = [...text.matchAll(/OpControlBarrier \S+ \S+ %uint_(\d+)/g)].map(([, bits]) => Number(bits));
  const idsWith = (decoration: string): string[] =>
    [...text.matchAll(new RegExp(`Decorate (\\S+) (?:0 )?${decoration}$`, 'gm'))].map(([, id]) => id!);
  const orders = (bit: number): boolean => semantics.some((bits) => bits & bit);
  const typesOf = (pattern: string): string[] =>
    [...text.matchAll(new RegExp(`(\\S+) = ${pattern}$`, 'gm'))].map(([, id]) => id!);
  const storageImages = typesOf('OpTypeImage .* 2 \\w+')
    .flatMap((image) => typesOf(`OpTypePointer UniformConstant ${image}`))
    .flatMap((pointer) => typesOf(`OpVariable ${pointer} UniformConstant`));
  const shared = [
    ...(orders(UNIFORM_MEMORY) ? idsWith('BufferBlock').filter((id) => !idsWith('NonWritable').includes(id)) : []),
    ...(orders(IMAGE_MEMORY) ? storageImages.filter((id) => !idsWith('NonWritable').includes(id)) : []),
  ];
  const lacking = shared.filter((id) => !idsWith('Coherent').includes(id));
  return lacking.map((id) => `A barrier orders ${id}, which is not Coherent.`).join('\n');
}

/** Judges a file of a bundle by its name. WGSL must fit `profiles`, or else compatibility mode. */
export async function judge(file: string, content: string | Uint8Array, profiles: Profiles = {}): Promise<string> {
  if (file.endsWith('.spv'))
    return (await complaintOf('spirv-val', ['--target-env', 'vulkan1.0', '-'], content)) || judgeCoherence(content);
  if (file.endsWith('.glsl'))
    return complaintOf('glslangValidator', ['--stdin', '-S', file.split('.').at(-2)!.slice(0, 4)], content);
  if (file.endsWith('.wgsl'))
    return (await judgeWithTint(content as string, profiles.wgsl)) || judgeWithNaga(content as string);
  if (file.endsWith('.hlsl')) return judgeHlsl(file, content as string);
  if (file.endsWith('.metal')) return complaintOf('xcrun', ['metal', '-x', 'metal', '-c', '-', '-o', devNull], content);
  throw new Error(`No judge for ${file}.`);
}
