import {
  ShaderError,
  U32,
  vectorType,
  type KernelInput,
  type Module,
  type Owner,
  type PlainShader,
  type RecordRequest,
} from '@mordant/ir';
import { checkFileName, checkInteger, checkKeys, checkList } from '../declarations.js';
import { diagnose, fail } from '../errors.js';
import { describeParams, type Params, type ParamValues } from '../param.js';
import { recordModule } from '../recording/module.js';
import type { Recorder } from '../recording/recorder.js';
import { refuseResult } from '../recording/results.js';
import { declarePlatforms, type PlatformOption } from '../platforms.js';
import { layOutParameters } from '../shaders/parameter-block.js';
import { plainShader } from '../shaders/plain-shader.js';
import type { None } from '../shaders/program.js';
import { builtinVariable, readInput } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import type { U32 as U32Value, UVec3 } from '../values/types.js';
import type { Schemas } from '../values/schema.js';
import { narrowAccess } from './narrow-access.js';
import { declareWorkgroupMemory, openWorkgroupMemory, type WorkgroupVariables } from './workgroup-memory.js';

/** What a kernel's `main` receives, besides `params` and `workgroup`. */
export interface KernelInputs {
  /** `workgroupId * workgroupSize + localId`. */
  readonly globalId: UVec3;
  /** The invocation's position in its workgroup. */
  readonly localId: UVec3;
  /** `localId` as one number, counted along X first. */
  readonly localIndex: U32Value;
  readonly workgroupId: UVec3;
  readonly workgroupCount: UVec3;
}

/** What `compute` takes. */
export interface ComputeDefinition<P extends Params, W extends Schemas> extends PlatformOption {
  readonly params?: P;
  /** Invocations in X, Y and Z. What is left out is 1. */
  readonly workgroupSize: readonly [number, number?, number?];
  /** The types of the variables that a workgroup shares. */
  readonly workgroup?: W;
  /** False saves clearing them, where `main` writes each part before anything reads it. Default: true. */
  readonly zeroWorkgroup?: boolean;
  /** Runs once for each invocation. */
  main(inputs: KernelInputs & { readonly params: ParamValues<P>; readonly workgroup: WorkgroupVariables<W> }): void;
}

/** Above every platform's limit, which the budget checks. */
const MAX_WORKGROUP_THREADS = 4096;

function checkWorkgroupSize(given: readonly (number | undefined)[]): number[] {
  const [x, y = 1, z = 1, ...more] = checkList('`workgroupSize`', given);
  const size = [x!, y, z].map((side) => checkInteger('A side of `workgroupSize`', side, 1, MAX_WORKGROUP_THREADS));
  if (more.length === 0 && size[0]! * y * z <= MAX_WORKGROUP_THREADS) return size;
  return fail(
    'bad-option',
    `\`workgroupSize\` cannot be [${given.join(', ')}].`,
    'Give up to three sides. Every platform runs 128 invocations together.',
  );
}

function readInputs(recorder: Recorder): KernelInputs {
  const read = <T>(slot: KernelInput, type = vectorType('u32', 3)): T =>
    readInput(recorder, builtinVariable('input', slot, type));
  return {
    globalId: read('globalId'),
    localId: read('localId'),
    localIndex: read('localIndex', U32),
    workgroupId: read('workgroupId'),
    workgroupCount: read('workgroupCount'),
  };
}

/** Records a kernel. Every kind of shader that has one is built on this. */
export function recordKernel(
  owner: Owner,
  workgroupSize: readonly number[],
  request: RecordRequest,
  main: (inputs: KernelInputs, recorder: Recorder) => unknown,
): { compute: Module } {
  try {
    const module = recordModule('compute', owner, request, (recorder) => {
      const result = recorder.runAs(owner, () => main(readInputs(recorder), recorder));
      refuseResult(result, '`main`', owner.site, 'Write it to a storage buffer or a storage texture.');
    });
    return { compute: { ...narrowAccess(module), workgroupSize } };
  } catch (thrown) {
    throw new ShaderError(...diagnose(thrown));
  }
}

/** A kernel, for MSL, WGSL, SPIR-V and GLSL ES 3.10. */
export function compute<P extends Params = None, W extends Schemas = None>(
  name: string,
  definition: ComputeDefinition<P, W>,
): PlainShader {
  checkFileName('a shader', name, { dashes: true });
  checkKeys(
    '`compute`',
    definition,
    ['params', 'workgroupSize', 'workgroup', 'zeroWorkgroup', 'platforms', 'main'],
    ['workgroupSize', 'main'],
  );
  const site = captureSite();
  const owner: Owner = { kind: 'shader', name, site };
  const parameters = describeParams(definition.params);
  const parameterBlock = layOutParameters(parameters);
  const size = checkWorkgroupSize(definition.workgroupSize);
  const memory = declareWorkgroupMemory(definition.workgroup ?? {});
  const main = (inputs: KernelInputs, recorder: Recorder): unknown => {
    const clearing =
      definition.zeroWorkgroup === false
        ? undefined
        : { localIndex: inputs.localIndex, threads: size[0]! * size[1]! * size[2]! };
    const workgroup = openWorkgroupMemory<W>(recorder, memory, clearing);
    return definition.main({ ...inputs, workgroup, params: parameterBlock.read() });
  };
  return plainShader({
    name,
    kind: 'compute',
    ...declarePlatforms(definition),
    site,
    parameters,
    parameterBlock,
    record: (request) => recordKernel(owner, size, request, main),
  });
}
