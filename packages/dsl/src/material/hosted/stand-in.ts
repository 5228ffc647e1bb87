/** The engine that stands in for every host. It computes nothing: its values are inputs, which a wrapper supplies. */

import { HOST_BLOCK, HOST_TEXTURES, HOST_VARIABLES, type Host, type HostValue, type Site } from '@mordant/ir';
import { requireRecorder } from '../../recording/recorder.js';
import { place } from '../../recording/term.js';
import { readInput } from '../../shaders/stages.js';
import { texture2d } from '../../texture.js';
import { vec3, vec4 } from '../../values/constructors.js';
import { expose } from '../../values/objects.js';
import type { F32, Mat4, Vec2, Vec3 } from '../../values/types.js';
import { Engine } from '../engine.js';

interface HostFrame {
  readonly time: F32<'uniform'>;
  readonly viewport: Vec2<'uniform'>;
  readonly modelMatrix: Mat4;
  readonly viewMatrix: Mat4<'uniform'>;
  readonly viewProjection: Mat4;
  readonly vertexMatrix: Mat4;
}

export const hostInput = <T>(name: HostValue): T =>
  readInput(requireRecorder('A material'), HOST_VARIABLES.input[name]);

export function standInFor(host: Host, site: Site | undefined): Engine {
  const frame = expose<HostFrame>(place(HOST_BLOCK, undefined));
  const [sceneColor, sceneDepth] = [texture2d(HOST_TEXTURES.sceneColor), texture2d(HOST_TEXTURES.sceneDepth)];
  return new Engine({ kind: 'engine', name: host.title, ...(site && { site }) }, [], {
    attributes: {},
    vertex: () => ({
      position: hostInput('position'),
      normal: hostInput('normal'),
      tangent: hostInput('tangent'),
      uv: hostInput('uv'),
      uv2: hostInput('uv2'),
      color: hostInput('color'),
      objectPosition: hostInput('objectPosition'),
      objectNormal: hostInput('objectNormal'),
      vertexMatrix: frame.vertexMatrix,
    }),
    project: ({ position }) => frame.viewProjection.mul(vec4(position, 1)),
    // A vertex asks only in order to mend a normal of length zero, which is the host's to do.
    view: () => (requireRecorder('`view`').stage === 'vertex' ? vec3(0) : hostInput<Vec3>('view')),
    light: () => hostInput<Vec3>('reflected'),
    time: () => frame.time,
    viewport: () => frame.viewport,
    modelMatrix: () => frame.modelMatrix,
    viewMatrix: () => frame.viewMatrix,
    sceneColor: ({ uv }) => sceneColor.sampleLevel(uv, 0).rgb,
    sceneDepth: ({ uv }) => sceneDepth.sampleLevel(uv, 0).r,
  });
}
