import { GLSL_ES } from './glsl-es/descriptor.js';
import { HLSL } from './hlsl/descriptor.js';
import { MSL } from './msl/descriptor.js';
import { SPIRV } from './spirv/descriptor.js';
import type { TargetDescriptor } from './target.js';
import { WGSL } from './wgsl/descriptor.js';

const DESCRIPTORS = { msl: MSL, 'glsl-es': GLSL_ES, wgsl: WGSL, spirv: SPIRV, hlsl: HLSL };

/** The name of a language that Mordant writes. */
export type Target = keyof typeof DESCRIPTORS;

export type ProfileOf<Name extends Target> = keyof (typeof DESCRIPTORS)[Name]['profiles'];

/** The targets that have flat tables of slots. */
export type SlottedTarget = {
  [Name in Target]: (typeof DESCRIPTORS)[Name] extends { slots: object } ? Name : never;
}[Target];

export const descriptorOf = (target: Target): TargetDescriptor => DESCRIPTORS[target];

/** Every target, in the order of reports. */
export const TARGETS = Object.keys(DESCRIPTORS) as readonly Target[];

/** The targets of a build that names none. */
export const DEFAULT_TARGETS: readonly Target[] = TARGETS.filter((target) => descriptorOf(target).isDefault);

/** The profiles of each target, by name. */
export const PROFILES = Object.fromEntries(
  TARGETS.map((target) => [target, descriptorOf(target).profiles]),
) as Readonly<Record<Target, TargetDescriptor['profiles']>>;

export { HOSTS, type HostName } from './hosts/hosts.js';
