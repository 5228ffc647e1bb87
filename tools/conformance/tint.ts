/** Dawn's verdict on one stage of WGSL. It checks the rules of compatibility mode only as it makes a pipeline. */

import { create, globals } from 'webgpu';
import { deviceFor } from './compatibility.js';

Object.assign(globalThis, globals);
// Dawn's null back end runs Tint with no GPU. The instance must outlive its device, so it is kept here.
const dawn = create(['backend=null']);
let device: GPUDevice;

interface Located {
  /** With its attributes, and a name of ours. */
  readonly declaration: string;
  readonly location: number;
  readonly scalar: 'f' | 'i' | 'u';
}

const LOCATED = /(@location\((\d+)\)\s*(?:@\w+(?:\([^)]*\))?\s*)*)(?:\w+: )?([\w<>]+)/g;

const locatedIn = (text: string): Located[] =>
  [...text.matchAll(LOCATED)].map(([, attributes, location, type]) => ({
    declaration: `${attributes} at${location}: ${type}`,
    location: Number(location),
    scalar: (/^[iu](?=32)|(?<=vec\d)[iu]|(?<=<)[iu]/.exec(type!)?.[0] ?? 'f') as Located['scalar'],
  }));

const ATTRIBUTE_FORMATS = { f: 'float32', i: 'sint32', u: 'uint32' } as const;
const TARGET_FORMATS = { f: 'r8unorm', i: 'r8sint', u: 'r8uint' } as const;

const stageOf = (code: string): GPUProgrammableStage => ({ module: device.createShaderModule({ code }) });

const declared = (variables: readonly Located[]): string => variables.map(({ declaration }) => declaration).join();

const vertexGiving = (varyings: readonly Located[]): GPUVertexState =>
  stageOf(`struct Result { @builtin(position) position: vec4f, ${declared(varyings)} }
    @vertex fn main() -> Result { return Result(); }`);

function buffersOf(inputs: readonly Located[]): GPUVertexBufferLayout[] {
  const attributes = inputs.map(({ location, scalar }) => ({
    shaderLocation: location,
    offset: 0,
    format: ATTRIBUTE_FORMATS[scalar],
  }));
  return [{ arrayStride: 4, attributes }];
}

function targetsOf(outputs: readonly Located[]): (GPUColorTargetState | null)[] {
  const targets: GPUColorTargetState[] = [];
  for (const { location, scalar } of outputs) targets[location] = { format: TARGET_FORMATS[scalar] };
  return Array.from(targets, (target) => target ?? null);
}

/** A vertex or fragment stage gets a partner with the same varyings. */
function createPipeline(code: string): void {
  const own = stageOf(code);
  const [, stage, parameters = '', result = ''] =
    /@(vertex|fragment)\s+fn \w+\(([^{]*?)\)(?: -> (.*?))? \{/.exec(code) ?? [];
  if (!stage) return void device.createComputePipeline({ layout: 'auto', compute: own });
  const withMembers = (text: string): string =>
    text.replace(/\w+/g, (word) => new RegExp(`struct ${word} \\{([^}]*)\\}`).exec(code)?.[1] ?? word);
  const [inputs, outputs] = [locatedIn(withMembers(parameters)), locatedIn(withMembers(result))];
  const isVertex = stage === 'vertex';
  device.createRenderPipeline({
    layout: 'auto',
    vertex: isVertex ? { ...own, buffers: buffersOf(inputs) } : vertexGiving(inputs),
    fragment: isVertex
      ? { ...stageOf(`@fragment fn main(${declared(outputs)}) {}`), targets: [] }
      : { ...own, targets: targetsOf(outputs) },
    depthStencil: { format: 'depth32float', depthCompare: 'less', depthWriteEnabled: true },
  });
}

export async function judgeWithTint(code: string, profile?: string): Promise<string> {
  device = await deviceFor(dawn, profile);
  device.pushErrorScope('validation');
  createPipeline(code);
  return (await device.popErrorScope())?.message ?? '';
}
