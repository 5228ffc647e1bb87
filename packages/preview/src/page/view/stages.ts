/** A canvas with a shadow map, on either back end. */

import type { Mesh } from '@mordant/format';
import {
  WebGl2Baker,
  WebGpuBaker,
  type BakeJob,
  type CompiledShader,
  type DrawOptions,
  type Material,
  type ShaderTypes,
  type Target,
} from '@mordant/runtime';

export type AnyMaterial = Material<ShaderTypes, object>;

export type AnyBake = Pick<
  BakeJob<ShaderTypes, object, object>,
  'params' | 'block' | 'setTexture' | 'texture' | 'update' | 'finish' | 'dispose'
>;

export type Draw = (material: AnyMaterial, mesh?: Mesh, options?: DrawOptions) => void;

export interface Stage {
  readonly target: Target;
  readonly canvas: HTMLCanvasElement;
  readonly shadowMap: object;
  createMaterial(shader: CompiledShader, options?: { tier: string }): Promise<AnyMaterial>;
  createBake(shader: CompiledShader): Promise<AnyBake>;
  frame(drawShadows: (draw: Draw) => void, drawPicture: (draw: Draw) => void): void;
  dispose(): void;
}

export const SHADOW_SIDE = 2048;

async function startWebGl2(onLoss: () => void): Promise<Stage> {
  const canvas = document.createElement('canvas');
  const gl = canvas.getContext('webgl2', { alpha: false, stencil: true });
  if (!gl) throw new Error('This browser has no WebGL2.');
  canvas.addEventListener('webglcontextrestored', onLoss);
  const renderer = new WebGl2Baker(gl);
  const [shadowMap, shadowTarget] = [gl.createTexture(), gl.createFramebuffer()];
  gl.bindTexture(gl.TEXTURE_2D, shadowMap);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT32F, SHADOW_SIDE, SHADOW_SIDE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, shadowTarget);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadowMap, 0);
  const drawInto = (
    target: WebGLFramebuffer | null,
    width: number,
    height: number,
    content: (draw: Draw) => void,
  ): void => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    content((material, mesh, options) => renderer.draw(material as never, mesh, options));
  };
  return {
    target: 'glsl-es',
    canvas,
    shadowMap,
    createMaterial: (shader, options) => renderer.createMaterial(shader, options),
    createBake: (shader) => renderer.createBake(shader),
    frame(drawShadows, drawPicture) {
      drawInto(shadowTarget, SHADOW_SIDE, SHADOW_SIDE, drawShadows);
      drawInto(null, canvas.width, canvas.height, drawPicture);
    },
    dispose() {
      renderer.dispose();
      // A page may have only a few contexts at once.
      gl.getExtension('WEBGL_lose_context')?.loseContext();
    },
  };
}

const [SAMPLED, ATTACHMENT] = [4, 16];
const [DEPTH, SAMPLE_COUNT] = ['depth24plus-stencil8', 4] as const;
const CLEAR_DEPTH = { depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' } as const;

async function startWebGpu(onLoss: () => void): Promise<Stage> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('This browser has no WebGPU.');
  void device.lost.then(({ reason }) => reason === 'destroyed' || onLoss());
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });
  const renderer = new WebGpuBaker(device, {
    attachments: { colors: [format], depth: DEPTH, sampleCount: SAMPLE_COUNT },
  });
  const shadowMap = device.createTexture({
    size: [SHADOW_SIDE, SHADOW_SIDE],
    format: 'depth32float',
    usage: SAMPLED | ATTACHMENT,
  });
  let targets: GPUTexture[] = [];
  function fittingTargets(): GPUTextureView[] {
    const { width, height } = canvas;
    if (targets[0]?.width !== width || targets[0].height !== height) {
      for (const target of targets) target.destroy();
      targets = [format, DEPTH].map((own) =>
        device!.createTexture({ size: [width, height], format: own, sampleCount: SAMPLE_COUNT, usage: ATTACHMENT }),
      );
    }
    return targets.map((target) => target.createView());
  }
  return {
    target: 'wgsl',
    canvas,
    shadowMap,
    createMaterial: (shader, options) => renderer.createMaterial(shader, options),
    createBake: (shader) => renderer.createBake(shader),
    frame(drawShadows, drawPicture) {
      const encoder = device.createCommandEncoder();
      const drawInto = (descriptor: GPURenderPassDescriptor, content: (draw: Draw) => void): void => {
        const pass = encoder.beginRenderPass(descriptor);
        content((material, mesh, options) => renderer.draw(pass, material as never, mesh, options));
        pass.end();
      };
      const [color, depth] = fittingTargets();
      const resolveTarget = context.getCurrentTexture().createView();
      drawInto(
        { colorAttachments: [], depthStencilAttachment: { view: shadowMap.createView(), ...CLEAR_DEPTH } },
        drawShadows,
      );
      drawInto(
        {
          colorAttachments: [{ view: color!, resolveTarget, loadOp: 'clear', storeOp: 'discard' }],
          depthStencilAttachment: { view: depth!, ...CLEAR_DEPTH, stencilLoadOp: 'clear', stencilStoreOp: 'discard' },
        },
        drawPicture,
      );
      renderer.submit(encoder);
    },
    dispose() {
      renderer.dispose();
      device.destroy();
    },
  };
}

export const STAGES = { WebGL2: startWebGl2, WebGPU: startWebGpu };

export type Backend = keyof typeof STAGES;
