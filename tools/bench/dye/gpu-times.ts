import { create, globals } from 'webgpu';
import { TUNED, type DyePass } from './dye-pass.js';
import { MASK_LAYOUTS, raceOnGpu, type RaceSettings } from './gpu-race.js';

/** A phone's screen. */
const SETTINGS: RaceSettings = { width: 1125, height: 2436, runs: 15, drawsPerRun: 20 };

Object.assign(globalThis, globals);
// Dawn rounds timestamps to 0.1 ms unless it is told not to. The instance must outlive its device, so it is kept here.
const dawn = create(['disable-dawn-features=timestamp_quantization']);

export interface GpuTimes {
  readonly gpu: string;
  readonly rows: string[][];
}

/** A row for each mask layout and pass: milliseconds, the ratio to the tuned pass, and the largest difference from it. */
export async function timeOnGpu(passes: readonly DyePass[], settings = SETTINGS): Promise<GpuTimes | undefined> {
  const adapter = await dawn.requestAdapter();
  if (!adapter?.features.has('timestamp-query')) return undefined;
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  const rows: string[][] = [];
  for (const [layoutName, layout] of Object.entries(MASK_LAYOUTS)) {
    const laps = await raceOnGpu(device, passes, layout, settings);
    const tuned = laps.find(({ name }) => name === TUNED)!;
    for (const { name, milliseconds, picture } of laps) {
      const steps = picture.reduce((most, value, index) => Math.max(most, Math.abs(value - tuned.picture[index]!)), 0);
      const ratio = milliseconds / tuned.milliseconds;
      rows.push([`${layoutName}: ${name}`, milliseconds.toFixed(3), ratio.toFixed(2), String(steps)]);
    }
  }
  device.destroy();
  return { gpu: adapter.info.device, rows };
}
