/** Runs an HLSL bundle as a Direct3D 11 host would bind it. vkd3d compiles it, and Mesa's lavapipe executes that. */

import { sized } from '../egl/job.js';
import type { KernelResult, PreparedRun } from '../kernels/run.js';
import { integers } from '../metal/job.js';
import type { Picture, PreparedDraw, PreparedScene } from '../scene.js';
import { encodeAttribute, type Descriptor, type Words } from '../vulkan/job.js';
import { dispatchOnVulkan, drawOnVulkan, type Frontend, type LinkedStage, type Resource } from '../vulkan/rig.js';
import { withStorageSizes } from './storage-sizes.js';
import { checkLinkage, compileHlsl, type CompiledStage } from './vkd3d.js';

type Registers = (readonly [register: string, Omit<Descriptor, 'binding'> & Partial<Resource>])[];

const LETTERS: Partial<Record<Resource['type'], string>> = { block: 'b', sampler: 's', texture: 't' };

/** Storage that is only read is a shader resource, and a buffer is a view of words. */
function registersOf(resources: readonly Resource[]): Registers {
  return resources.map((resource) => {
    const { entry, type } = resource;
    const isRead = 'access' in entry && entry.access === 'read';
    const register = `${LETTERS[type] ?? (isRead ? 't' : 'u')}${entry.slot}`;
    if (type === 'storageBuffer') return [register, { ...resource, type: isRead ? 'readBuffer' : 'writeBuffer' }];
    return [register, isRead ? { entry, type: 'texture', contents: resource.contents } : resource];
  });
}

/** A compiler drops what it finds unused, so the result may be shorter than `registers`. */
function bind({ spirv, bindings }: CompiledStage, registers: Registers): LinkedStage {
  const bound = [...bindings].map(([register, binding]) => {
    const found = registers.filter(([given]) => given === register);
    if (found.length !== 1) throw new Error(`The manifest puts ${found.length} resources in register ${register}.`);
    return { ...found[0]![1], binding };
  });
  return { spirv, bound };
}

const frontendFor = (sizes: Parameters<typeof withStorageSizes>[3]): Frontend<string> => ({
  isYUp: true,
  async kernel({ code, kernel, workgroups }, resources) {
    const stage = await compileHlsl(withStorageSizes(code, 'compute', kernel, sizes), 'compute');
    return bind(stage, [
      ...registersOf(resources),
      ['b13', { type: 'block', contents: sized(integers(...workgroups, 0)) }],
    ]);
  },
  async draw(draw, resourcesIn) {
    const { code, pass } = draw;
    const vertex = await compileHlsl(withStorageSizes(code.vertex as string, 'vertex', pass, sizes), 'vertex');
    const pixel = await compileHlsl(withStorageSizes(code.fragment as string, 'fragment', pass, sizes), 'fragment');
    checkLinkage(vertex, pixel);
    return [
      bind(vertex, registersOf(resourcesIn('vertex'))),
      bind(pixel, registersOf(resourcesIn('fragment'))),
      inputLayoutOf(draw, vertex),
    ];
  },
});

export const dispatchWithVkd3d = (run: PreparedRun): Promise<KernelResult> => dispatchOnVulkan(run, frontendFor(run));

export const drawWithVkd3d = (scene: PreparedScene): Promise<Picture> => drawOnVulkan(scene, frontendFor(scene));

/** An attribute at location N has the semantic `TEXCOORD` with index N. */
function inputLayoutOf({ pass, attributes }: PreparedDraw, vertex: CompiledStage): Words {
  const wanted = vertex.inputs.filter(({ isGenerated }) => !isGenerated);
  return [
    integers(wanted.length),
    ...wanted.flatMap(({ semantic, register }) => {
      const attribute = pass.attributes.find(({ location }) => `TEXCOORD${location}` === semantic);
      if (!attribute) throw new Error(`The manifest has no attribute for ${semantic}.`);
      return encodeAttribute(register, attributes[attribute.name]!, attribute.type);
    }),
  ];
}
