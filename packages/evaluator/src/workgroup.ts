import { inlineFunctions, interfaceOf, times, type KernelInput, type Module } from '@mordant/ir';
import { Source } from './codegen/source.js';
import { ValueWriter } from './codegen/values.js';
import { WorkgroupWriter } from './codegen/workgroup.js';
import type { Resources } from './resources.js';

/** Where the `index`th cell of a grid lies, counted along X first. */
const cellAt = (index: number, [width = 1, height = 1]: readonly number[]): number[] => [
  index % width,
  Math.floor(index / width) % height,
  Math.floor(index / (width * height)),
];

const volumeOf = (sides: readonly number[]): number => sides.reduce((volume, side) => volume * side, 1);

/** Runs a kernel over a grid of workgroups, one after another. It writes into the storage that `resources` binds. */
export function runKernel(original: Module, resources: Resources, workgroupCount: readonly number[]): void {
  const module = inlineFunctions(original, () => true);
  const size = module.workgroupSize!;
  const source = new Source(volumeOf(size));
  const values = new ValueWriter(source, resources);
  const ports = interfaceOf(module).inputs.map(
    (input) => [input.slot as KernelInput, values.registerOf(input)] as const,
  );
  new WorkgroupWriter(source, values).sharedBlock(module.body);
  const registers = new Float64Array(source.laneCount * source.registerCount);
  const run = source.compile({ active: -1, discarded: 0, samples: new Uint32Array(source.laneCount) }, registers);

  const localIds = times(source.laneCount, (lane) => cellAt(lane, size));
  for (let group = 0; group < volumeOf(workgroupCount); group++) {
    const workgroupId = cellAt(group, workgroupCount);
    localIds.forEach((localId, lane) => {
      const globalId = localId.map((place, axis) => workgroupId[axis]! * size[axis]! + place);
      const inputs = { globalId, localId, localIndex: [lane], workgroupId, workgroupCount };
      for (const [slot, register] of ports) registers.set(inputs[slot], lane * source.registerCount + register);
    });
    resources.storage.startWorkgroup();
    run();
  }
}
