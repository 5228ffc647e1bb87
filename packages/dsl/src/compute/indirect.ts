/** The arguments of indirect draws and dispatches, which Metal, WebGPU, Vulkan, GL ES and Direct3D all lay out alike. */

import { struct } from '../values/aggregates.js';
import { i32, u32 } from '../values/constructors.js';
import { atomic } from './atomic.js';

/** What an indirect draw reads from a buffer. */
export const DrawArguments = struct('DrawArguments', {
  vertexCount: atomic(u32),
  instanceCount: atomic(u32),
  firstVertex: u32,
  firstInstance: u32,
});

/** What an indirect draw with indices reads from a buffer. */
export const DrawIndexedArguments = struct('DrawIndexedArguments', {
  indexCount: atomic(u32),
  instanceCount: atomic(u32),
  firstIndex: u32,
  baseVertex: i32,
  firstInstance: u32,
});

/** The numbers of workgroups that an indirect dispatch reads from a buffer. */
export const DispatchArguments = struct('DispatchArguments', { x: atomic(u32), y: atomic(u32), z: atomic(u32) });
