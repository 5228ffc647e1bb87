import type { TextureBinding, TextureDimension } from 'mordant/runtime';
import type { PreparedScene, TextureData } from '../scene.js';

export const colorTargetCount = ({ draws }: PreparedScene): number =>
  Math.max(1, ...draws.map(({ pass }) => pass.colorTargets.length));

/** Width, height, and layers or depth. */
export function levelSize(
  { width, height, layers = 1 }: TextureData,
  dimension: TextureDimension,
  level: number,
): [number, number, number] {
  const halved = (size: number): number => Math.max(size >> level, 1);
  return [halved(width), halved(height), dimension === '3d' ? halved(layers) : layers];
}

/** For rigs that hold every texture as RGBA. */
export const depthAsColor = (depths: ArrayLike<number>): Uint16Array =>
  Uint16Array.from({ length: depths.length * 4 }, (_, index) => depths[index >> 2]!);

type SampledFormat = 'rgba32sint' | 'rgba32uint' | 'depth16' | 'rgba8srgb' | 'rgba8unorm';

/** The format in which a rig holds a `TextureData`. */
export function sampledFormatOf({ depth, sampleType, colorSpace }: TextureBinding): SampledFormat {
  if (sampleType === 'sint' || sampleType === 'uint') return `rgba32${sampleType}`;
  return depth ? 'depth16' : colorSpace === 'srgb' ? 'rgba8srgb' : 'rgba8unorm';
}
