/** Times dye passes against each other with WebGPU's timestamp queries, and compares their pictures. */

import { readPicture, timePass } from '../gpu.js';
import { median } from '../timing.js';
import type { DyePass, ResourceName } from './dye-pass.js';

export interface RaceSettings {
  readonly width: number;
  readonly height: number;
  readonly runs: number;
  readonly drawsPerRun: number;
}

export interface Lap {
  readonly name: string;
  /** The median for one draw. */
  readonly milliseconds: number;
  readonly picture: Uint8Array;
}

/** How much of a region covers the pixel at `x` and `y`, from 0 to 1. */
export type MaskLayout = (region: number, x: number, y: number) => number;

export const MASK_LAYOUTS: Readonly<Record<string, MaskLayout>> = {
  'all six regions overlap': () => 0.5,
  'one region a pixel': (region, _, y) => Number(Math.floor(y * 6) === region),
  'no region': () => 0,
};

const VERTEX_STAGE = `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn main(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32((index << 1) & 2), f32(index & 2));
  return Corner(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
}`;

const FORMAT = 'rgba8unorm';

export async function raceOnGpu(
  device: GPUDevice,
  passes: readonly DyePass[],
  layout: MaskLayout,
  settings: RaceSettings,
): Promise<Lap[]> {
  device.pushErrorScope('validation');
  const shared = sharedResources(device, layout, settings);
  const entrants = passes.map((pass) => new Entrant(device, pass, shared, settings));
  const times = entrants.map((): number[] => []);
  // The first round warms up, and is dropped.
  for (let round = 0; round <= settings.runs; round++) {
    for (const [index, entrant] of entrants.entries()) times[index]!.push(await entrant.run());
  }
  const pictures = await Promise.all(entrants.map((entrant) => entrant.picture()));
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return passes.map(({ name }, index) => ({
    name,
    milliseconds: median(times[index]!.slice(1)),
    picture: pictures[index]!,
  }));
}

type SharedResources = Record<Exclude<ResourceName, 'block'>, GPUBindingResource>;

function sharedResources(device: GPUDevice, mask: MaskLayout, { width, height }: RaceSettings): SharedResources {
  const paint = (format: GPUTextureFormat, colorAt: (x: number, y: number) => number[]): GPUTextureView => {
    const texels = new Uint8ClampedArray(4 * width * height);
    for (let index = 0; index < width * height; index++) {
      const color = colorAt((index % width) / width, Math.floor(index / width) / height);
      for (let channel = 0; channel < 4; channel++) texels[4 * index + channel] = 255 * color[channel]!;
    }
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [width, height], format, usage });
    device.queue.writeTexture({ texture }, texels, { bytesPerRow: 4 * width }, [width, height]);
    return texture.createView();
  };
  return {
    sampler: device.createSampler({ magFilter: 'linear', minFilter: 'linear' }),
    baseColor: paint('rgba8unorm-srgb', (x, y) => [x, y, (x * 9) % 1, 1]),
    masks0: paint(FORMAT, (x, y) => [0, 1, 2, 3].map((region) => mask(region, x, y))),
    masks1: paint(FORMAT, (x, y) => [mask(4, x, y), mask(5, x, y), 0, x]),
  };
}

class Entrant {
  private readonly pipeline: GPURenderPipeline;
  private readonly groups: Map<number, GPUBindGroup>;
  private readonly target: GPUTexture;

  constructor(
    private readonly device: GPUDevice,
    { wgsl, block, bindings }: DyePass,
    shared: SharedResources,
    private readonly settings: RaceSettings,
  ) {
    this.pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module: device.createShaderModule({ code: VERTEX_STAGE }) },
      fragment: { module: device.createShaderModule({ code: wgsl }), targets: [{ format: FORMAT }] },
    });
    const buffer = device.createBuffer({ size: block.length, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, block as GPUAllowSharedBufferSource);
    const resources = { ...shared, block: { buffer } };
    const groupOf = (index: number): GPUBindGroup =>
      device.createBindGroup({
        layout: this.pipeline.getBindGroupLayout(index),
        entries: bindings
          .filter(({ group }) => group === index)
          .map(({ binding, resource }) => ({ binding, resource: resources[resource] })),
      });
    this.groups = new Map(bindings.map(({ group }) => [group, groupOf(group)]));
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    this.target = device.createTexture({ size: [settings.width, settings.height], format: FORMAT, usage });
  }

  /** Milliseconds for one draw, averaged over a run. */
  async run(): Promise<number> {
    const { drawsPerRun } = this.settings;
    const milliseconds = await timePass(this.device, this.target, (pass) => {
      pass.setPipeline(this.pipeline);
      for (const [index, group] of this.groups) pass.setBindGroup(index, group);
      for (let draw = 0; draw < drawsPerRun; draw++) pass.draw(3);
    });
    return milliseconds / drawsPerRun;
  }

  picture(): Promise<Uint8Array> {
    return readPicture(this.device, this.target);
  }
}
