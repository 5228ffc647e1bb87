/** Times a face with live make-up against one with baked make-up, and the bake itself. */

import { WebGpuBaker, type Mesh, type OpenBundle, type Texels, type WebGpuBake } from 'mordant/runtime';
import type { RaceSettings } from '../dye/gpu-race.js';
import { largestDifference, readPicture, timePass } from '../gpu.js';
import { median } from '../timing.js';

type Drawn = Awaited<ReturnType<WebGpuBaker['createMaterial']>>;

/** A face that fills the screen, as it does in an editor. */
const SCREEN: Mesh = {
  attributes: { position: [-1, 1, 0, -1, -3, 0, 3, 1, 0], normal: [0, 0, 1, 0, 0, 1, 0, 0, 1], uv: [0, 0, 0, 2, 2, 0] },
};

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function light(material: Drawn): void {
  material.block('Frame').set({
    viewProjection: IDENTITY,
    cameraPosition: [0, 0, 4],
    lightDirection: [0, 0.6, 0.8],
    lightColor: [2, 2, 2],
    ambientColor: [0.3, 0.3, 0.3],
  });
  material.block('Draw').set({ model: IDENTITY, normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1] });
}

/** By the clock, since it is several submissions: from the change to the new texture, with its mipmaps. */
async function timeBake(job: WebGpuBake): Promise<number> {
  const start = performance.now();
  job.invalidate();
  await job.finish();
  return performance.now() - start;
}

/** Rows of a name and a figure. `bundle` is the WGSL of `examples/makeup.ts`. */
export async function raceMakeup(
  device: GPUDevice,
  bundle: OpenBundle,
  images: Readonly<Record<string, Texels>>,
  { width, height, runs, drawsPerRun }: RaceSettings,
): Promise<string[][]> {
  device.pushErrorScope('validation');
  const baker = new WebGpuBaker(device, { attachments: { colors: ['rgba8unorm'] } });
  const job = await baker.createBake(bundle.shader('makeup'));
  const faces = await Promise.all(['liveFace', 'face'].map((name) => baker.createMaterial(bundle.shader(name))));
  for (const [name, image] of Object.entries(images))
    for (const reader of [job, faces[0]!]) reader.setTexture(name, image);
  job.attach(faces[1]!);
  faces.forEach(light);

  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const targets = faces.map(() => device.createTexture({ size: [width, height], format: 'rgba8unorm', usage }));
  const timeFace = async (index: number): Promise<number> =>
    (await timePass(device, targets[index]!, (pass) => {
      for (let draw = 0; draw < drawsPerRun; draw++) baker.draw(pass, faces[index]!, SCREEN);
    })) / drawsPerRun;
  const rounds: number[][] = [];
  for (let round = 0; round <= runs; round++) rounds.push([await timeBake(job), await timeFace(0), await timeFace(1)]);
  const [live, baked] = await Promise.all(targets.map((target) => readPicture(device, target)));
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  baker.dispose();

  // The first round warms up, and is dropped.
  const medianOf = (column: number): string => median(rounds.slice(1).map((times) => times[column]!)).toFixed(3);
  return [
    ['Live face, ms', medianOf(1)],
    ['Baked face, ms', medianOf(2)],
    ['One bake, by the clock, ms', medianOf(0)],
    ['Largest difference, of 255', String(largestDifference(live!, baked!))],
  ];
}
