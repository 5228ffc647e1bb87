import { WebGpuCompute, WebGpuPostRenderer, type WebGpuBuffer } from 'mordant/runtime';
import { cameraFor, type Orbit } from './camera.js';
import * as shaders from './galaxy.mordant.js';
import { populate } from './population.js';

const LIGHT_FORMAT = 'rgba16float';
const SPACE = [0.004, 0.005, 0.012, 1];

type Elements = shaders.Shaders['cull']['storageBuffers'];

/** A way to draw it, and its buffers. */
export type Galaxy = { readonly [Name in keyof Elements]: WebGpuBuffer<Elements[Name]> } & {
  /** Moves it on by `seconds`, and draws it. */
  draw(output: GPUTexture, seconds: number, orbit: Orbit): void;
};

export async function startGalaxy(device: GPUDevice, format: GPUTextureFormat): Promise<Galaxy> {
  const renderer = new WebGpuPostRenderer(device, { attachments: { colors: [LIGHT_FORMAT] } });
  const compute = new WebGpuCompute(renderer);
  const simulate = await compute.createKernel(shaders.simulate);
  const cull = await compute.createKernel(shaders.cull);
  const light = await renderer.createMaterial(shaders.light);
  const dust = await renderer.createMaterial(shaders.dust);

  const particles = compute.createBuffer(simulate, 'particles', { initial: populate() });
  const visible = compute.createBuffer(cull, 'visible', { length: 3 * particles.length });
  const draws = compute.createBuffer(cull, 'draws');
  compute.bind(cull, { particles });
  for (const material of [light, dust]) {
    compute.bind(material, { particles, visible });
    material.setBlock('Camera', cull.block('Camera'));
  }

  const develop = await renderer.createMaterial(shaders.develop, { attachments: { colors: [format] } });
  develop.params.set({ bloomBright: { threshold: 0.6 }, bloom: { strength: 0.3 } });

  const layers = [light, dust, light];
  const emptyDraws = layers.map((_, list) => ({ instanceCount: 1, firstVertex: 6 * list * particles.length }));
  let image: { texture: GPUTexture; view: GPUTextureView } | undefined;

  /** The scene's light, before bloom and tone mapping. */
  function viewFor({ width, height }: GPUTexture): GPUTextureView {
    if (image?.texture.width === width && image.texture.height === height) return image.view;
    image?.texture.destroy();
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
    const texture = device.createTexture({ size: [width, height], format: LIGHT_FORMAT, usage });
    develop.setTexture('scene', texture);
    image = { texture, view: texture.createView() };
    return image.view;
  }

  function draw(output: GPUTexture, seconds: number, orbit: Orbit): void {
    const view = viewFor(output);
    cull.block('Camera').set(cameraFor(orbit, output));
    simulate.params.set({ seconds });
    draws.write(emptyDraws);

    const encoder = device.createCommandEncoder();
    compute.dispatch(encoder, simulate, { invocations: particles.length });
    compute.dispatch(encoder, cull, { invocations: particles.length });
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, clearValue: SPACE, loadOp: 'clear', storeOp: 'store' }],
    });
    layers.forEach((material, list) => renderer.drawIndirect(pass, material, draws, { offset: list * draws.stride }));
    pass.end();
    renderer.run(encoder, develop, output);
    renderer.submit(encoder);
  }

  return { draw, particles, visible, draws };
}
