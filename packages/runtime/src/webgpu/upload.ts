import { floatToHalfBits } from '@mordant/format';
import { planUpload, type TextureImage } from '../drawing/images.js';
import type { TextureUse } from '../drawing/texture-uses.js';
import { TEXTURE } from './flags.js';
import { createTexture } from './textures.js';

const HALVE = `@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
struct Corner { @builtin(position) at: vec4f, @location(0) uv: vec2f }
@vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(vec2u(index & 1, index >> 1)) * 2;
  return Corner(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
}
@fragment fn halve(corner: Corner) -> @location(0) vec4f { return textureSample(larger, linear, corner.uv); }`;

/** Puts images into the textures of one device. */
export class ImageUploader {
  readonly #halvers = new Map<string, GPURenderPipeline>();

  constructor(readonly device: GPUDevice) {}

  upload(image: TextureImage, use: TextureUse): GPUTexture {
    const { device } = this;
    const is3d = use.dimension === '3d';
    const largest = is3d ? device.limits.maxTextureDimension3D : device.limits.maxTextureDimension2D;
    const { format, size, pictures, levels, levelCount, needsMipmaps } = planUpload(image, use, largest);
    const isDrawnInto = needsMipmaps || pictures.length > 0;
    const texture = createTexture(
      device,
      use,
      size,
      format,
      levelCount,
      isDrawnInto ? TEXTURE.attachment | TEXTURE.copyFrom : 0,
    );
    pictures.forEach((source, layer) =>
      device.queue.copyExternalImageToTexture({ source }, { texture, origin: [0, 0, layer] }, [size[0], size[1]]),
    );
    levels.forEach(({ size: levelSize, data }, mipLevel) => {
      const [, height, layers] = levelSize;
      const stored = format === 'rgba16float' ? Uint16Array.from(data, floatToHalfBits) : data;
      const layout = { bytesPerRow: stored.byteLength / height / layers, rowsPerImage: height };
      device.queue.writeTexture({ texture, mipLevel }, stored as Uint8Array<ArrayBuffer>, layout, levelSize);
    });
    if (needsMipmaps) this.fillMipmaps(texture);
    return texture;
  }

  /** Each layer goes through a plain 2D texture, since compatibility mode cannot sample one layer of another kind. */
  fillMipmaps(texture: GPUTexture): void {
    const { device } = this;
    const { width, height, format, mipLevelCount, usage } = texture;
    const scratch = device.createTexture({ size: [width, height], format, mipLevelCount, usage });
    const pipeline = this.#halverOf(format);
    const sampler = device.createSampler({ minFilter: 'linear' });
    const viewOf = (baseMipLevel: number): GPUTextureView => scratch.createView({ baseMipLevel, mipLevelCount: 1 });
    const encoder = device.createCommandEncoder();
    for (let layer = 0; layer < texture.depthOrArrayLayers; layer++) {
      const origin = [0, 0, layer];
      encoder.copyTextureToTexture({ texture, origin }, { texture: scratch }, [width, height]);
      for (let mipLevel = 1; mipLevel < mipLevelCount; mipLevel++) {
        const entries = [viewOf(mipLevel - 1), sampler].map((resource, binding) => ({ binding, resource }));
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view: viewOf(mipLevel), loadOp: 'clear', storeOp: 'store' }],
        });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.draw(3);
        pass.end();
        const size = [width, height].map((side) => Math.max(side >> mipLevel, 1));
        encoder.copyTextureToTexture({ texture: scratch, mipLevel }, { texture, mipLevel, origin }, size);
      }
    }
    device.queue.submit([encoder.finish()]);
    scratch.destroy();
  }

  #halverOf(format: GPUTextureFormat): GPURenderPipeline {
    const device = this.device;
    const halvers = this.#halvers;
    if (!halvers.has(format)) {
      const module = device.createShaderModule({ code: HALVE });
      halvers.set(
        format,
        device.createRenderPipeline({
          layout: 'auto',
          vertex: { module },
          fragment: { module, targets: [{ format }] },
        }),
      );
    }
    return halvers.get(format)!;
  }
}
