/** Outside programs that say whether emitted code is valid. Each returns its complaint, or an empty string. */

import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { create, globals } from 'webgpu';
import { tryProgram } from './programs.js';

const complaintOf = async (command: string, args: readonly string[], input: string | Uint8Array): Promise<string> =>
  (await tryProgram(command, args, input)).complaint;

/** Only a Mac with Xcode has it. Elsewhere MSL's judge is clang, in `metal/`. */
export const hasAppleCompiler = (): boolean => spawnSync('xcrun', ['--find', 'metal']).status === 0;

Object.assign(globalThis, globals);
// Dawn's null back end runs Tint with no GPU. The instance must outlive its device, so it is kept here.
const dawn = create(['backend=null']);
let device: GPUDevice | undefined;

async function tint(code: string): Promise<string> {
  device ??= await (await dawn.requestAdapter())!.requestDevice();
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  const error = await device.popErrorScope();
  return [error?.message, ...messages.filter(({ type }) => type === 'error').map(({ message }) => message)]
    .filter(Boolean)
    .join('\n');
}

/** Judges a file of a bundle by its name. */
export async function judge(file: string, content: string | Uint8Array): Promise<string> {
  if (file.endsWith('.spv')) return complaintOf('spirv-val', ['--target-env', 'vulkan1.0', '-'], content);
  if (file.endsWith('.glsl'))
    return complaintOf('glslangValidator', ['--stdin', '-S', file.split('.').at(-2)!.slice(0, 4)], content);
  if (file.endsWith('.wgsl')) return tint(content as string);
  if (file.endsWith('.metal')) return complaintOf('xcrun', ['metal', '-x', 'metal', '-c', '-', '-o', devNull], content);
  throw new Error(`No judge for ${file}.`);
}
