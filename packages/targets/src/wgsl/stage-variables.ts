/** The attributes of an entry point's inputs and outputs. */

import type { Stage } from '@mordant/format';
import { scalarOf, type BuiltinVariable, type StageVariable } from '@mordant/ir';

/** WGSL has no points, and the compiler refuses a shader that needs them. A rewrite replaces a draw's bases. */
const BUILTIN_VALUES: Record<BuiltinVariable, string | undefined> = {
  position: 'position',
  pointSize: undefined,
  pointCoord: undefined,
  vertexIndex: 'vertex_index',
  instanceIndex: 'instance_index',
  baseVertex: undefined,
  baseInstance: undefined,
  fragCoord: 'position',
  frontFacing: 'front_facing',
  fragDepth: 'frag_depth',
  globalId: 'global_invocation_id',
  localId: 'local_invocation_id',
  localIndex: 'local_invocation_index',
  workgroupId: 'workgroup_id',
  workgroupCount: 'num_workgroups',
};

export function attributesOf(variable: StageVariable, stage: Stage): string {
  const { space, slot, invariant } = variable;
  if (typeof slot === 'number') {
    const isVarying = (space === 'output') === (stage === 'vertex');
    return `@location(${slot})${isVarying ? interpolationOf(variable) : ''}`;
  }
  const value = BUILTIN_VALUES[slot];
  if (!value) throw new Error(`WGSL has no ${slot}.`);
  return `@builtin(${value})${invariant ? ' @invariant' : ''}`;
}

function interpolationOf({ type, flat, linear, centroid }: StageVariable): string {
  // Plain `flat` demands the first vertex. Compatibility mode refuses that, since GL ES gives the last.
  if (flat || scalarOf(type) !== 'f32') return ' @interpolate(flat, either)';
  return linear || centroid ? ` @interpolate(${linear ? 'linear' : 'perspective'}${centroid ? ', centroid' : ''})` : '';
}
