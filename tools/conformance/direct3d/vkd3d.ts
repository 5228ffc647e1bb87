/** Compiles HLSL with vkd3d, which follows FXC: to Direct3D's bytecode, and from that to SPIR-V. */

import { fileURLToPath } from 'node:url';
import type { Stage } from 'mordant/runtime';
import { runProgram, tryProgram, type Outcome } from '../programs.js';

export const VKD3D = process.env['VKD3D'] ?? fileURLToPath(new URL('../../vkd3d/vkd3d-compiler', import.meta.url));

const PROFILES: Record<Stage, string> = { vertex: 'vs_5_0', fragment: 'ps_5_0', compute: 'cs_5_0' };

const [OP_NAME, OP_DECORATE, BINDING, DESCRIPTOR_SET] = [5, 71, 33, 34];

/** One input or output, as the bytecode's signature lists it. */
export interface SignatureElement {
  /** With its index, such as `TEXCOORD3`. */
  readonly semantic: string;
  readonly register: number;
  /** The components of the register that it takes. */
  readonly mask: number;
  /** The runtime makes it, so no stage need write it. */
  readonly isGenerated: boolean;
}

export interface CompiledStage {
  /** Its inputs and outputs have their registers' numbers as locations. */
  readonly spirv: Uint32Array;
  /** The binding of each register that it uses, such as `t3`. */
  readonly bindings: ReadonlyMap<string, number>;
  readonly inputs: readonly SignatureElement[];
  readonly outputs: readonly SignatureElement[];
}

const compiled = new Map<string, Promise<CompiledStage>>();

/** Many cases share a vertex stage, so results are kept. */
export function compileHlsl(code: string, stage: Stage): Promise<CompiledStage> {
  if (!compiled.has(code)) compiled.set(code, compileAfresh(code, stage));
  return compiled.get(code)!;
}

/** Its time and memory double with each loop around another, so without bounds it could exhaust the machine. */
const LIMITS = ['--cpu=10', `--as=${2 ** 29}`, '--core=0'];

let installed: Promise<unknown> | undefined;

async function toBytecode(code: string, stage: Stage): Promise<Outcome> {
  // Its first run installs it, which the bounds must not cut short.
  await (installed ??= runProgram(VKD3D, ['--version']));
  return tryProgram('prlimit', [...LIMITS, VKD3D, '-x', 'hlsl', '-b', 'dxbc-tpf', '-p', PROFILES[stage]], code);
}

/** Its complaint about a file of a bundle, or an empty string. */
export const judgeHlsl = async (file: string, code: string): Promise<string> =>
  (await toBytecode(code, file.split('.').at(-2) as Stage)).complaint;

async function compileAfresh(code: string, stage: Stage): Promise<CompiledStage> {
  const { output: bytecode, complaint } = await toBytecode(code, stage);
  if (complaint) throw new Error(complaint);
  const bytes = await runProgram(VKD3D, ['-x', 'dxbc-tpf', '-b', 'spirv-binary'], bytecode);
  const spirv = new Uint32Array(Uint8Array.from(bytes).buffer);
  const bindings = moveToSet(spirv, stage === 'fragment' ? 1 : 0);
  return { spirv, bindings, inputs: readSignature(bytecode, 'I'), outputs: readSignature(bytecode, 'O') };
}

/** vkd3d puts every resource in set 0, and names it for its register: `t3`, or `cb0_2` for `b2`. */
function moveToSet(words: Uint32Array, set: number): Map<string, number> {
  const [names, bindings] = [new Map<number, string>(), new Map<string, number>()];
  for (let offset = 5; offset < words.length; offset += words[offset]! >>> 16) {
    const [opcode, id] = [words[offset]! & 0xffff, words[offset + 1]!];
    if (opcode === OP_NAME) names.set(id, textAt(Buffer.from(words.buffer), 4 * (offset + 2)));
    if (opcode !== OP_DECORATE) continue;
    if (words[offset + 2] === DESCRIPTOR_SET) words[offset + 3] = set;
    if (words[offset + 2] === BINDING) bindings.set(names.get(id)!.replace(/^cb\d+_/, 'b'), words[offset + 3]!);
  }
  return bindings;
}

const textAt = (bytes: Buffer, start: number): string => bytes.toString('latin1', start, bytes.indexOf(0, start));

/** The values of `D3D_NAME` for the vertex index, the instance index and the facing. */
const GENERATED = [6, 8, 9];

/** A section named `ISG1` or `OSG1` has a word more at each end of an element than `ISGN` or `OSGN`. */
function readSignature(bytecode: Buffer, direction: 'I' | 'O'): SignatureElement[] {
  const offsets = Array.from({ length: bytecode.readUInt32LE(28) }, (_, index) =>
    bytecode.readUInt32LE(32 + 4 * index),
  );
  const start = offsets.find((offset) => bytecode.toString('latin1', offset, offset + 3) === `${direction}SG`)!;
  const margin = bytecode.toString('latin1', start + 3, start + 4) === '1' ? 4 : 0;
  const section = bytecode.subarray(start + 8);
  return Array.from({ length: section.readUInt32LE(0) }, (_, index) => {
    const word = (field: number): number => section.readUInt32LE(8 + index * (24 + 2 * margin) + margin + 4 * field);
    return {
      semantic: textAt(section, word(0)).toUpperCase() + word(1),
      register: word(4),
      mask: word(5) & 0xf,
      isGenerated: GENERATED.includes(word(2)),
    };
  });
}

/** Direct3D 11's rule: each input of the pixel stage is an output of the vertex stage, in the same part of one register. */
export function checkLinkage(vertex: CompiledStage, pixel: CompiledStage): void {
  for (const { semantic, register, mask } of pixel.inputs.filter(({ isGenerated }) => !isGenerated)) {
    const output = vertex.outputs.find((written) => written.semantic === semantic);
    if (output?.register !== register || (output.mask & mask) !== mask)
      throw new Error(
        `The stages do not link: the vertex stage does not write ${semantic} where the pixel stage reads it.`,
      );
  }
}
