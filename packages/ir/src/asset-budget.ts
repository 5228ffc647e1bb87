/** Limits on a folder of images or a model. They stand in the config beside those on shaders. */
export interface AssetBudget {
  /** The most memory that all the textures may take in their current formats, in bytes. */
  readonly textureMemory?: number;
  /** The longest side of any texture. */
  readonly textureSize?: number;
  /** The most estimated texture bandwidth, in bytes per frame. */
  readonly textureBandwidth?: number;
  readonly drawCalls?: number;
  readonly doubleSidedPercent?: number;
}

export const ASSET_BUDGET_KEYS = [
  'textureMemory',
  'textureSize',
  'textureBandwidth',
  'drawCalls',
  'doubleSidedPercent',
] as const;
