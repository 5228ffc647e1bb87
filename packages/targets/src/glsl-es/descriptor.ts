import { once } from '../once.js';
import { portable } from '../profile.js';
import { sharingPasses } from '../share-passes.js';
import type { TargetDescriptor } from '../target.js';

const loadBackend = once(async () => (await import('./emit.js')).emitGlslEs);

export const GLSL_ES = {
  language: 'GLSL ES',
  extension: 'glsl',
  isDefault: true,
  hasNativeHosts: true,
  // Only kernels need ES 3.1, so its limits are those that apply to them.
  profiles: { gles3: portable('GL ES 3.0 and WebGL2') },
  // MAX_COMBINED_TEXTURE_IMAGE_UNITS and MAX_UNIFORM_BUFFER_BINDINGS of ES 3.0. A texture's unit is its sampler's too.
  slots: { scope: 'program', sizes: { textures: 32, buffers: 24 } },
  // It has `precise` only from version 3.20.
  lacks: ['precise', 'noperspective', 'twoSamplersOnOneTexture'],
  framebufferFetch: 'on request',
  foreign: {
    keepsMediump: true,
    needsUniformSamples: false,
    // GL has no groups, and the code states where its storage is.
    clashes: ({ isSameKind, isStorage }) => isSameKind && isStorage,
  },
  load: async () => sharingPasses(await loadBackend()),
} satisfies TargetDescriptor;
