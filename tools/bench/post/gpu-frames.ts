/** Times whole frames of post chains through our runtime, with WebGPU's timestamp queries. */

import { WebGpuPostRenderer, type OpenBundle, type PostPlan } from 'mordant/runtime';
import { median } from '../timing.js';

export interface FrameSettings {
  readonly width: number;
  readonly height: number;
  readonly runs: number;
  readonly framesPerRun: number;
}

type EncodeFrame = (encoder: GPUCommandEncoder) => void;

/** The median milliseconds of a frame of each chain, which starts with a draw of `scene`. The chains take turns. */
export async function timeFrames(
  device: GPUDevice,
  bundle: OpenBundle,
  names: { readonly scene: string; readonly chains: readonly string[] },
  settings: FrameSettings,
): Promise<number[]> {
  device.pushErrorScope('validation');
  const renderer = new WebGpuPostRenderer(device);
  const frames = await Promise.all(names.chains.map((name) => frameOf(renderer, bundle, names.scene, name, settings)));
  const times = frames.map((): number[] => []);
  // The first round warms up, and is dropped.
  for (let round = 0; round <= settings.runs; round++)
    for (const [index, frame] of frames.entries()) times[index]!.push(await timeRun(device, frame, settings));
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  renderer.dispose();
  return times.map((ofChain) => median(ofChain.slice(1)));
}

async function frameOf(
  renderer: WebGpuPostRenderer,
  bundle: OpenBundle,
  sceneName: string,
  chainName: string,
  { width, height }: FrameSettings,
): Promise<EncodeFrame> {
  const plan: PostPlan = bundle.manifest.shaders.find(({ name }) => name === chainName)!.variants[0]!.plan!;
  const [input, output] = ['input', 'output'].map((wanted) =>
    renderer.device.createTexture({
      size: [width, height],
      format: plan.targets.find(({ role }) => role === wanted)!.format,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    }),
  ) as [GPUTexture, GPUTexture];
  const scene = await renderer.createMaterial(bundle.shader(sceneName), { attachments: { colors: [input.format] } });
  const chain = await renderer.createMaterial(bundle.shader(chainName), { attachments: { colors: [output.format] } });
  chain.setTexture('scene', input);
  const view = input.createView();
  return (encoder) => {
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    renderer.draw(pass, scene);
    pass.end();
    renderer.run(encoder, chain, output);
  };
}

/** The runtime begins its own render passes, so an empty compute pass on either side carries the timestamps. */
async function timeRun(device: GPUDevice, frame: EncodeFrame, { framesPerRun }: FrameSettings): Promise<number> {
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.beginComputePass({ timestampWrites: { querySet, beginningOfPassWriteIndex: 0 } }).end();
  for (let count = 0; count < framesPerRun; count++) frame(encoder);
  encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: 1 } }).end();
  encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(GPUMapMode.READ);
  const [start, end] = new BigUint64Array(readable.getMappedRange());
  return Number(end! - start!) / 1e6 / framesPerRun;
}
