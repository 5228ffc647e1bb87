import { DRAW_STAGES } from '@mordant/format';
import type { Binding, PassManifest } from 'mordant/runtime';
import { runProgram } from '../programs.js';
import { prepareScene, type PreparedDraw, type PreparedScene, type Scene } from '../scene.js';
import { withComparisonsInCode } from './comparisons.js';

const [OP_NAME, OP_MEMBER_NAME, OP_DECORATE, BINDING, DESCRIPTOR_SET] = [5, 6, 71, 33, 34];
const SAMPLER_SLOTS = 16;

const FLAGS = [
  '--msl',
  '--msl-version',
  '20100',
  '--msl-decoration-binding',
  '--msl-force-native-arrays',
  '--flip-vert-y',
];

/** A scene of our MSL bundle, with its code replaced by what SPIRV-Cross makes of our SPIR-V. */
export async function prepareWithSpirvCross(scene: Scene): Promise<PreparedScene> {
  const [metal, vulkan] = [await prepareScene(scene, 'msl'), await prepareScene(scene, 'spirv')];
  return {
    ...metal,
    draws: await Promise.all(metal.draws.map((draw, index) => crossCompile(draw, vulkan.draws[index]!))),
  };
}

async function crossCompile(metal: PreparedDraw, vulkan: PreparedDraw): Promise<PreparedDraw> {
  if (metal.pass.storageBuffers) throw new Error('This rig cannot bind storage buffers as SPIRV-Cross declares them.');
  // Our MSL holds its comparison samplers. SPIRV-Cross takes them as parameters, so they get slots past Metal's own.
  const comparisons = vulkan.pass.samplers
    .filter(({ name }) => !metal.pass.samplers.some((bound) => bound.name === name))
    .map((sampler, index) => ({ ...sampler, slot: SAMPLER_SLOTS + index }));
  const pass = { ...metal.pass, samplers: [...metal.pass.samplers, ...comparisons] };
  const [vertex, fragment] = await Promise.all(
    DRAW_STAGES.map(async (stage) =>
      String(await runProgram('spirv-cross', ['-', ...FLAGS], withMetalSlots(vulkan.code[stage] as Uint8Array, pass))),
    ),
  );
  const entry = { file: '', entryPoint: 'main0' };
  return withComparisonsInCode({
    ...metal,
    code: { vertex: vertex!, fragment: fragment! },
    pass: { ...pass, stages: { vertex: entry, fragment: entry } },
  });
}

/**
 * Its command line takes slots only from the binding numbers, so those are changed. Debug names go too, since it does
 * not keep them all apart from Metal's own words.
 */
function withMetalSlots(spirv: Uint8Array, { blocks, textures, samplers }: PassManifest): Uint8Array {
  const words = new Uint32Array(spirv.slice().buffer);
  const bindings: Binding[] = [...blocks, ...textures, ...samplers];
  const groups = new Map<number, number>();
  const kept = [...words.subarray(0, 5)];
  for (let offset = 5; offset < words.length; offset += words[offset]! >>> 16) {
    const [opcode, id = 0, decoration, value = 0] = [
      words[offset]! & 0xffff,
      ...words.subarray(offset + 1, offset + 4),
    ];
    if (opcode === OP_DECORATE && decoration === DESCRIPTOR_SET) groups.set(id, value);
    if (opcode === OP_DECORATE && decoration === BINDING)
      words[offset + 3] = bindings.find(({ group, binding }) => group === groups.get(id) && binding === value)!.slot!;
    if (opcode !== OP_NAME && opcode !== OP_MEMBER_NAME)
      kept.push(...words.subarray(offset, offset + (words[offset]! >>> 16)));
  }
  return new Uint8Array(Uint32Array.from(kept).buffer);
}
