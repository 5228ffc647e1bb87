import {
  componentsOf,
  scalarOf,
  type DrawStage,
  type LocatedValue,
  type PassManifest,
  type SamplerState,
} from '@mordant/format';
import { lengthFor, type Need } from '../drawing/limits.js';
import type { Code } from '../drawing/material.js';

/** The formats of a render pass's attachments. */
export interface Attachments {
  readonly colors?: readonly string[];
  readonly depth?: string;
  readonly sampleCount?: number;
}

/** One of the app's own vertex buffers. */
export interface VertexBuffer {
  readonly arrayStride: number;
  readonly stepMode?: 'vertex' | 'instance';
  /** By the shader's names. `format` defaults to 32 bits for each of the attribute's components. */
  readonly attributes: Readonly<Record<string, { readonly offset: number; readonly format?: string }>>;
}

export interface PipelineSettings {
  readonly attachments: Attachments;
  readonly vertexBuffers: readonly VertexBuffer[] | undefined;
}

const bufferOfItsOwn = (attribute: LocatedValue): VertexBuffer => ({
  arrayStride: 4 * componentsOf(attribute),
  attributes: { [attribute.name]: { offset: 0 } },
});

export const drawingNeedsOf = (
  { attributes, colorTargets }: PassManifest,
  { vertexBuffers }: PipelineSettings,
): Need<string>[] => [
  ['maxVertexAttributes', lengthFor(attributes, 'location')],
  ['maxVertexBuffers', (vertexBuffers ?? attributes).length],
  ['maxColorAttachments', lengthFor(colorTargets, 'location')],
];

export function createSampler(
  device: GPUDevice,
  { filter, mipmap, wrap, anisotropy, compare }: SamplerState,
): GPUSampler {
  return device.createSampler({
    magFilter: filter,
    minFilter: filter,
    addressModeU: wrap[0],
    addressModeV: wrap[1],
    addressModeW: wrap[2],
    maxAnisotropy: anisotropy,
    compare,
    ...(mipmap === 'none' ? { lodMaxClamp: 0 } : { mipmapFilter: mipmap }),
  });
}

function vertexLayoutsOf(
  { attributes }: PassManifest,
  given: readonly VertexBuffer[] | undefined,
): GPUVertexBufferLayout[] {
  const buffers = given ?? attributes.map(bufferOfItsOwn);
  const missing = attributes.find(({ name }) => !buffers.some((buffer) => Object.hasOwn(buffer.attributes, name)));
  if (missing) throw new Error(`None of its \`vertexBuffers\` has the attribute ${missing.name}.`);
  return buffers.map((buffer) => ({
    ...buffer,
    attributes: attributes
      .filter(({ name }) => Object.hasOwn(buffer.attributes, name))
      .map((attribute) => {
        const { offset, format = `${scalarOf(attribute)}32x${componentsOf(attribute)}`.replace('x1', '') } =
          buffer.attributes[attribute.name]!;
        return { shaderLocation: attribute.location, offset, format: format as GPUVertexFormat };
      }),
  }));
}

export function createPipeline(
  device: GPUDevice,
  pass: PassManifest,
  code: Code,
  bindGroupLayouts: readonly GPUBindGroupLayout[],
  { attachments: { colors = [], depth: depthFormat, sampleCount = 1 }, vertexBuffers }: PipelineSettings,
): Promise<GPURenderPipeline> {
  const { cull, blend, colorWrite, depth, depthBias, stencil, alphaToCoverage } = pass.state;
  const stageOf = (stage: DrawStage): GPUProgrammableStage => ({
    module: device.createShaderModule({ code: code[stage], label: pass.stages[stage].file }),
    entryPoint: pass.stages[stage].entryPoint,
  });
  const writeMask = [...colorWrite].reduce((mask, channel) => mask | (1 << 'rgba'.indexOf(channel)), 0);
  // Compatibility mode wants all attachments alike, so one that is not written has no blend either.
  const targets = colors.map((format, index) => ({
    format: format as GPUTextureFormat,
    ...(pass.colorTargets.some(({ location }) => location === index)
      ? { writeMask, blend: (writeMask && blend) || undefined }
      : { writeMask: 0 }),
  }));
  const depthStencil = depthFormat && {
    format: depthFormat as GPUTextureFormat,
    depthCompare: depth.compare,
    depthWriteEnabled: depth.write,
    depthBias: depthBias.constant,
    depthBiasSlopeScale: depthBias.slope,
    stencilFront: stencil?.front,
    stencilBack: stencil?.back,
    stencilReadMask: stencil?.readMask,
    stencilWriteMask: stencil?.writeMask,
  };
  return device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [...bindGroupLayouts] }),
    vertex: { ...stageOf('vertex'), buffers: vertexLayoutsOf(pass, vertexBuffers) },
    fragment: { ...stageOf('fragment'), targets },
    primitive: { cullMode: cull },
    depthStencil: depthStencil || undefined,
    // With one sample GL ignores it, and WebGPU refuses it.
    multisample: { count: sampleCount, alphaToCoverageEnabled: alphaToCoverage && sampleCount > 1 },
  });
}
