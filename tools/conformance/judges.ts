/** Outside programs that say whether emitted code is valid. Each returns its complaint, or an empty string. */

import { spawnSync } from 'node:child_process';
import { create, globals } from 'webgpu';

function complaintOf(command: string, args: readonly string[], input: string | Uint8Array): string {
  const { status, stdout, stderr, error } = spawnSync(command, args, { input, encoding: 'utf8' });
  if (error) throw new Error(`The conformance suite needs ${command}: ${error.message}`);
  return status === 0 ? '' : `${command} exited with ${status}\n${stdout}${stderr}`;
}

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

/** Judges a file of a bundle by its name. There is no judge here for MSL. */
export async function judge(file: string, content: string | Uint8Array): Promise<string> {
  if (file.endsWith('.spv')) return complaintOf('spirv-val', ['--target-env', 'vulkan1.0', '-'], content);
  if (file.endsWith('.glsl'))
    return complaintOf('glslangValidator', ['--stdin', '-S', file.endsWith('.vertex.glsl') ? 'vert' : 'frag'], content);
  if (file.endsWith('.wgsl')) return tint(content as string);
  throw new Error(`No judge for ${file}.`);
}
