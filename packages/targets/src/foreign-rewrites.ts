import { modulePass, type IrPass } from '@mordant/ir';
import type { Platform } from './platforms.js';
import { descriptorOf } from './registry.js';
import { readDrawBasesFromBlock } from './rewrites/draw-bases.js';

/** As much of a platform as can change a foreign shader. */
export type ForeignPlatform = Pick<Platform, 'target' | 'restrictions'>;

/** What a platform changes in a foreign shader before it is bound and written as SPIR-V. */
export const foreignRewritesOf = ({ target, restrictions }: ForeignPlatform): IrPass[] => [
  ...(descriptorOf(target).foreign.rewrites ?? []),
  ...(restrictions?.includes('hidesDrawBases')
    ? [modulePass('read-draw-bases-from-block', readDrawBasesFromBlock)]
    : []),
];
