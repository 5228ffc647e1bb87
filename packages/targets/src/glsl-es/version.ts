import { contains, interfaceOf, isGather, type Module } from '@mordant/ir';
import { needsEarlyTests } from '../feature-table.js';

/** The oldest version that has what a program uses, so that WebGL2 loads all that it can. Its stages must agree. */
export const versionOf = (modules: readonly Module[]): number => Math.max(...modules.map(versionOfStage));

function versionOfStage(module: Module): number {
  const { textures, storageBuffers } = interfaceOf(module);
  if (textures.some(({ dimension }) => dimension === 'cube-array')) return 320;
  const gathers = contains(module.body, (read) => read.op === 'texture' && isGather(read.mode));
  return module.stage === 'compute' || storageBuffers.length > 0 || gathers || needsEarlyTests(module) ? 310 : 300;
}
