import { WebGpuBaker, type Mesh } from 'mordant/runtime';
import satin from './satin.mordant.js';
import type { View } from './view.js';

const RENDER_ATTACHMENT = 0x10;

export async function startWebGpu(canvas: HTMLCanvasElement, mesh: Mesh, device: GPUDevice): Promise<View> {
  // WebGPU throws nothing for a faulty draw.
  device.addEventListener('uncapturederror', ({ error }) => reportError(new Error(error.message)));
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'premultiplied' });
  const size = [canvas.width, canvas.height];
  const depth = device.createTexture({ size, format: 'depth24plus', usage: RENDER_ATTACHMENT }).createView();
  const renderer = new WebGpuBaker(device);
  const material = await renderer.createMaterial(satin);
  function draw(): void {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: context.getCurrentTexture().createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: { view: depth, depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    renderer.draw(pass, material, mesh);
    pass.end();
    renderer.submit(encoder);
  }
  return { target: 'wgsl', material, createBake: (shader) => renderer.createBake(shader), draw };
}
