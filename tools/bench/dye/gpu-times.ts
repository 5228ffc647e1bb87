import { largestDifference, openGpu } from '../gpu.js';
import { TUNED, type DyePass } from './dye-pass.js';
import { MASK_LAYOUTS, raceOnGpu, type RaceSettings } from './gpu-race.js';

/** A phone's screen. */
export const SETTINGS: RaceSettings = { width: 1125, height: 2436, runs: 15, drawsPerRun: 20 };

export interface GpuTimes {
  readonly gpu: string;
  readonly rows: string[][];
}

/** A row for each mask layout and pass: milliseconds, the ratio to the tuned pass, and the largest difference from it. */
export async function timeOnGpu(passes: readonly DyePass[], settings = SETTINGS): Promise<GpuTimes | undefined> {
  const device = await openGpu();
  if (!device) return undefined;
  const rows: string[][] = [];
  for (const [layoutName, layout] of Object.entries(MASK_LAYOUTS)) {
    const laps = await raceOnGpu(device, passes, layout, settings);
    const tuned = laps.find(({ name }) => name === TUNED)!;
    for (const { name, milliseconds, picture } of laps) {
      const steps = largestDifference(picture, tuned.picture);
      const ratio = milliseconds / tuned.milliseconds;
      rows.push([`${layoutName}: ${name}`, milliseconds.toFixed(3), ratio.toFixed(2), String(steps)]);
    }
  }
  device.destroy();
  return { gpu: device.adapterInfo.device, rows };
}
