import type { FeatureName } from '../feature-table.js';
import { once } from '../once.js';
import { portable, type Profile } from '../profile.js';
import { sharingPasses } from '../share-passes.js';
import type { TargetDescriptor } from '../target.js';

const loadBackend = once(async () => (await import('./emit.js')).emitGlslEs);

/** MAX_FRAGMENT_SHADER_STORAGE_BLOCKS may be 0 before ES 3.2, and MAX_VERTEX_SHADER_STORAGE_BLOCKS in any version. */
const BEFORE_32 = ['cubeArrays', 'fragmentStorage', 'vertexStorage'] as const;

/** The stages of a program share its bindings, of which ES 3.1 promises four for storage buffers. */
const gles = (name: string, lacks: readonly FeatureName[]): Profile => ({ ...portable(name), lacks, drawBuffers: 4 });

export const GLSL_ES = {
  language: 'GLSL ES',
  extension: 'glsl',
  isDefault: true,
  hasNativeHosts: true,
  // A kernel always needs ES 3.1, so it has that version's features and limits under the first profile too.
  profiles: {
    gles3: gles('GL ES 3.0 and WebGL2', ['gatherInDraws', 'earlyTests', ...BEFORE_32]),
    gles31: gles('GL ES 3.1', BEFORE_32),
    gles32: gles('GL ES 3.2', ['vertexStorage']),
    'gles32-vertex-storage': gles('GL ES 3.2 with storage in the vertex stage', []),
  },
  // MAX_COMBINED_TEXTURE_IMAGE_UNITS and MAX_UNIFORM_BUFFER_BINDINGS of ES 3.0. A texture's unit is its sampler's too.
  slots: { scope: 'program', sizes: { textures: 32, buffers: 24 } },
  // It has `precise` only from version 3.20.
  lacks: ['precise', 'noperspective', 'comparedAndRawDepth', 'twoSamplersOnOneTexture'],
  framebufferFetch: 'on request',
  foreign: {
    keepsMediump: true,
    needsUniformSamples: false,
    // GL has no groups, and the code states where its storage is.
    clashes: ({ isSameKind, isStorage }) => isSameKind && isStorage,
  },
  load: async () => sharingPasses(await loadBackend()),
} satisfies TargetDescriptor;
