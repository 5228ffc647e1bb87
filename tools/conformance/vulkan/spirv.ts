/** Binds our own SPIR-V, by the groups and bindings of its manifest. */

import { integers } from '../metal/job.js';
import { encodeAttribute } from './job.js';
import type { Frontend, LinkedStage, Resource } from './rig.js';

const [OP_DECORATE, BINDING, DESCRIPTOR_SET] = [71, 33, 34];

/** The program gives each stage one descriptor set, so each group and binding moves to a place in that. */
function link(code: string | Uint8Array, set: number, resources: readonly Resource[]): LinkedStage {
  const spirv = new Uint32Array(Uint8Array.from(code as Uint8Array).buffer);
  const groups = new Map<number, number>();
  for (let offset = 5; offset < spirv.length; offset += spirv[offset]! >>> 16) {
    const [first = 0, id = 0, decoration, value = 0] = spirv.subarray(offset, offset + 4);
    if ((first & 0xffff) !== OP_DECORATE) continue;
    if (decoration === DESCRIPTOR_SET) {
      groups.set(id, value);
      spirv[offset + 3] = set;
    } else if (decoration === BINDING) {
      const place = resources.findIndex(({ entry }) => entry.group === groups.get(id) && entry.binding === value);
      if (place < 0) throw new Error(`The manifest has nothing at group ${groups.get(id)}, binding ${value}.`);
      spirv[offset + 3] = place;
    }
  }
  return { spirv, bound: resources.map((resource, binding) => ({ ...resource, binding })) };
}

export const OUR_SPIRV: Frontend<Uint8Array> = {
  isYUp: false,
  kernel: async ({ code }, resources) => link(code, 0, resources),
  draw: async ({ code, pass, attributes }, resourcesIn) => [
    link(code.vertex, 0, resourcesIn('vertex')),
    link(code.fragment, 1, resourcesIn('fragment')),
    [
      integers(pass.attributes.length),
      ...pass.attributes.flatMap(({ location, name, type }) => encodeAttribute(location, attributes[name]!, type)),
    ],
  ],
};
