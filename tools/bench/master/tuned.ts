/** The host's side of `master-tuned.frag`: its SPIR-V, and its block from the master material's parameter values. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { srgbToLinear } from '@mordant/format';

/** It runs from the repository's root, and leaves the SPIR-V in `directory`. */
export function compileTuned(directory: string): Uint8Array {
  const output = join(directory, 'master-tuned.spv');
  execFileSync('glslangValidator', ['--quiet', '-V', '-o', output, 'tools/bench/master/master-tuned.frag']);
  return new Uint8Array(readFileSync(output));
}

type Numbers<Name extends string> = Readonly<Record<Name, number>>;
type Lists<Name extends string> = Readonly<Record<Name, readonly number[]>>;
type Switch = { readonly enabled: boolean };
type Light = Lists<'color'> & Numbers<'intensity'> & Switch;
type Region = Lists<'color'> & Numbers<'gamma' | 'midpoint' | 'slope' | 'edgeMin' | 'edgeMax'>;

/** Complete, as a preset is, with colours as sRGB numbers. */
export interface MasterValues {
  readonly pbr: Lists<'color'> & Numbers<'normalStrength' | 'roughness' | 'metallic'>;
  readonly dye: Switch & { readonly regions: readonly Region[] };
  readonly silk: Switch & Numbers<'roughness' | 'sheen' | 'whiteness' | 'sharpness' | 'threadAngle'>;
  readonly shine: Light & Numbers<'power' | 'threshold'>;
  readonly glow: Light & Numbers<'pulseDepth' | 'pulseRate'>;
  readonly flow: Light & Lists<'tiling' | 'speed' | 'secondSpeed'>;
}

const [SWITCHES_ROW, REGIONS_ROW, REGION_ROWS, MAX_REGIONS] = [8, 10, 3, 6];

const linear = (color: readonly number[], gain = 1): number[] =>
  color.slice(0, 3).map((channel) => gain * srgbToLinear(channel));

export function tunedBlock({ pbr, dye, silk, shine, glow, flow }: MasterValues, time: number): Uint8Array {
  const angle = (silk.threadAngle * Math.PI) / 180;
  const pulse = 1 - (glow.pulseDepth * (1 - Math.cos(2 * Math.PI * glow.pulseRate * time))) / 2;
  const floats = new Float32Array(4 * (REGIONS_ROW + REGION_ROWS * MAX_REGIONS));
  const rows = [
    [...linear(pbr.color), pbr.normalStrength],
    [pbr.roughness, pbr.metallic, silk.sharpness * Math.cos(angle), silk.sharpness * Math.sin(angle)],
    [silk.roughness, silk.sheen, silk.whiteness, 1 - silk.whiteness],
    [...linear(shine.color, shine.intensity), shine.power],
    [...linear(glow.color, glow.intensity * pulse), 0],
    [...linear(flow.color, flow.intensity / 2), shine.threshold],
    [...flow.tiling, ...flow.tiling.map((repeats) => repeats * 0.618)],
    [...flow.speed, ...flow.secondSpeed].map((speed) => (speed * time) % 1),
  ];
  floats.set(rows.flat());
  floats.set(dye.regions.flatMap(regionRows), 4 * REGIONS_ROW);
  const switches = [silk, shine, glow, flow].map(({ enabled }) => Number(enabled));
  new Int32Array(floats.buffer).set([...switches, dye.enabled ? dye.regions.length : 0], 4 * SWITCHES_ROW);
  return new Uint8Array(floats.buffer);
}

function regionRows({ color, gamma, midpoint, slope, edgeMin, edgeMax }: Region): number[] {
  const value = Math.max(...linear(color));
  const width = edgeMax - edgeMin;
  const curve = [-slope * Math.LOG2E, slope * midpoint * Math.LOG2E, 1 / width, -edgeMin / width];
  return [...linear(color, 1 / value), value, ...curve, gamma, 0, 0, 0];
}
