/** Draws a WGSL bundle on WebGPU, from its manifest alone. */

import type { Binding, PassManifest, SamplerState, TextureBinding } from 'mordant/runtime';
import type { Picture, PreparedDraw, PreparedScene, TextureData } from '../scene.js';
import { colorTargetCount, componentsOf, levelSize } from './shapes.js';

const DEPTH_FORMAT = 'depth32float';

let device: GPUDevice;

interface Target {
  readonly colors: readonly GPUTexture[];
  readonly depth: GPUTexture;
  isCleared: boolean;
}

export async function drawWithWebGpu(scene: PreparedScene): Promise<Picture> {
  device ??= await requestDevice();
  device.pushErrorScope('validation');
  const picture = createTarget(scene, scene.format === 'float' ? 'rgba32float' : 'rgba8unorm', colorTargetCount(scene));
  const drawn = new Map<string, GPUTexture>();
  for (const draw of scene.draws) {
    const target = draw.into === undefined ? picture : createTarget(scene, 'rgba8unorm', 1);
    submit(draw, target, (texture) => drawn.get(texture.name) ?? upload(texture, scene.textures[texture.name]!));
    if (draw.into !== undefined) drawn.set(draw.into, target.colors[0]!);
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return Float32Array.from((await Promise.all(picture.colors.map(readBack))).flat());
}

async function requestDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error('This browser has no WebGPU.');
  return adapter.requestDevice({ requiredLimits: { maxColorAttachmentBytesPerSample: 64 } });
}

function createTarget({ width, height }: PreparedScene, format: GPUTextureFormat, count: number): Target {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  const create = (ofFormat: GPUTextureFormat): GPUTexture =>
    device.createTexture({ size: [width, height], format: ofFormat, usage });
  return { colors: Array.from({ length: count }, () => create(format)), depth: create(DEPTH_FORMAT), isCleared: false };
}

function submit(draw: PreparedDraw, target: Target, textureFor: (binding: TextureBinding) => GPUTexture): void {
  const groups = bindGroups(draw, textureFor);
  const loadOp = target.isCleared ? 'load' : 'clear';
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: target.colors.map((color) => ({ view: color.createView(), loadOp, storeOp: 'store' })),
    depthStencilAttachment: {
      view: target.depth.createView(),
      depthClearValue: 1,
      depthLoadOp: loadOp,
      depthStoreOp: 'store',
    },
  });
  pass.setPipeline(
    createPipeline(
      draw,
      target,
      groups.map(({ layout }) => layout),
    ),
  );
  groups.forEach((group, index) => pass.setBindGroup(index, device.createBindGroup(group)));
  draw.pass.attributes.forEach(({ name }, index) =>
    pass.setVertexBuffer(index, createBuffer(draw.attributes[name]!, GPUBufferUsage.VERTEX)),
  );
  pass.draw(draw.vertexCount, draw.instanceCount);
  pass.end();
  device.queue.submit([encoder.finish()]);
  target.isCleared = true;
}

/** The layouts are stated from the manifest and not inferred from the code, so that WebGPU checks one against the other. */
function bindGroups(
  { pass, blocks }: PreparedDraw,
  textureFor: (binding: TextureBinding) => GPUTexture,
): GPUBindGroupDescriptor[] {
  const entry = (
    { group, binding, stages }: Binding,
    layout: Partial<GPUBindGroupLayoutEntry>,
    resource: GPUBindingResource,
  ) => {
    const visibility =
      (stages.includes('vertex') ? GPUShaderStage.VERTEX : 0) |
      (stages.includes('fragment') ? GPUShaderStage.FRAGMENT : 0);
    return { group, layout: { binding, visibility, ...layout }, bound: { binding, resource } };
  };
  const entries = [
    ...pass.blocks.map((block) =>
      entry(
        block,
        { buffer: { minBindingSize: block.byteLength } },
        { buffer: createBuffer(blocks[block.name]!, GPUBufferUsage.UNIFORM) },
      ),
    ),
    ...pass.textures.map((texture) => {
      const { dimension, depth } = texture;
      return entry(
        texture,
        { texture: { viewDimension: dimension, sampleType: depth ? 'depth' : 'float' } },
        textureFor(texture).createView({ dimension }),
      );
    }),
    ...pass.samplers.map((sampler) =>
      entry(
        sampler,
        { sampler: { type: sampler.state.compare ? 'comparison' : 'filtering' } },
        createSampler(sampler.state),
      ),
    ),
  ];
  return [0, 1, 2, 3].map((group) => {
    const own = entries.filter((candidate) => candidate.group === group);
    return {
      layout: device.createBindGroupLayout({ entries: own.map(({ layout }) => layout) }),
      entries: own.map(({ bound }) => bound),
    };
  });
}

function createPipeline(
  { pass, code }: PreparedDraw,
  { colors }: Target,
  bindGroupLayouts: GPUBindGroupLayout[],
): GPURenderPipeline {
  const { cull, blend, colorWrite, depth } = pass.state;
  const stage = (name: keyof PassManifest['stages']) => ({
    module: device.createShaderModule({ code: code[name] as string }),
    entryPoint: pass.stages[name].entryPoint,
  });
  const buffers = pass.attributes.map(({ type, location }) => {
    const count = componentsOf(type);
    const format =
      `${type.includes('f32') ? 'float' : type.includes('i32') ? 'sint' : 'uint'}32${count > 1 ? `x${count}` : ''}` as GPUVertexFormat;
    return { arrayStride: 4 * count, attributes: [{ shaderLocation: location, offset: 0, format }] };
  });
  const writeMask = [...colorWrite].reduce((mask, channel) => mask | (1 << 'rgba'.indexOf(channel)), 0);
  const targets = colors.map(({ format }, index) => ({
    format,
    blend: blend ?? undefined,
    writeMask: index < pass.colorTargets.length ? writeMask : 0,
  }));
  return device.createRenderPipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts }),
    vertex: { ...stage('vertex'), buffers },
    fragment: { ...stage('fragment'), targets },
    primitive: { cullMode: cull },
    depthStencil: { format: DEPTH_FORMAT, depthCompare: depth.compare, depthWriteEnabled: depth.write },
  });
}

function createBuffer(data: ArrayBufferView, usage: number): GPUBuffer {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data as GPUAllowSharedBufferSource);
  return buffer;
}

function createSampler({ filter, mipmap, wrap, compare }: SamplerState): GPUSampler {
  const [addressModeU, addressModeV, addressModeW] = wrap;
  const levels = mipmap === 'none' ? { lodMaxClamp: 0 } : { mipmapFilter: mipmap };
  return device.createSampler({
    magFilter: filter,
    minFilter: filter,
    addressModeU,
    addressModeV,
    addressModeW,
    compare,
    ...levels,
  });
}

function upload({ dimension, depth, colorSpace }: TextureBinding, data: TextureData): GPUTexture {
  const texture = device.createTexture({
    size: levelSize(data, dimension, 0),
    dimension: dimension === '3d' ? '3d' : '2d',
    mipLevelCount: data.levels.length,
    format: depth ? 'depth16unorm' : colorSpace === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm',
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
  });
  data.levels.forEach((texels, mipLevel) => {
    const size = levelSize(data, dimension, mipLevel);
    const layout = { bytesPerRow: size[0] * (depth ? 2 : 4), rowsPerImage: size[1] };
    device.queue.writeTexture({ texture, mipLevel }, texels as GPUAllowSharedBufferSource, layout, size);
  });
  return texture;
}

async function readBack(texture: GPUTexture): Promise<number[]> {
  const { width, height } = texture;
  const isFloat = texture.format === 'rgba32float';
  const bytesPerRow = Math.ceil((width * (isFloat ? 16 : 4)) / 256) * 256;
  const buffer = device.createBuffer({
    size: bytesPerRow * height,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const bytes = buffer.getMappedRange();
  const rowOf = (row: number): number[] =>
    isFloat
      ? [...new Float32Array(bytes, row * bytesPerRow, width * 4)]
      : [...new Uint8Array(bytes, row * bytesPerRow, width * 4)].map((value) => value / 255);
  return Array.from({ length: height }, (_, row) => rowOf(row)).flat();
}
