// Written by mordant/vite, which replaces it each time.
import type { ColorValue, CompiledShader } from 'mordant/runtime';

declare const export0: CompiledShader<Shaders["cull"]>;
export { export0 as cull };
declare const export1: CompiledShader<Shaders["develop"]>;
export { export1 as develop };
declare const export2: CompiledShader<Shaders["dust"]>;
export { export2 as dust };
declare const export3: CompiledShader<Shaders["light"]>;
export { export3 as light };
declare const export4: CompiledShader<Shaders["simulate"]>;
export { export4 as simulate };

export type { ColorValue };

export interface Shaders {
  cull: {
    params: Record<string, never>;
    textures: never;
    tiers: "default";
    passes: never;
    presets: never;
    blocks: { Camera: Block3; };
    storageBuffers: { draws: Block1; particles: Block2; visible: number; };
  };
  develop: {
    params: {
      bloomBright?: {
        threshold?: number;
      };
      bloom?: {
        strength?: number;
      };
      toneMapping?: {
        exposure?: number;
      };
      vignette?: {
        strength?: number;
        start?: number;
      };
    };
    textures: "scene" | "bloomBright" | "bloomBlurX" | "bloomBlurY";
    tiers: "default";
    passes: "bloomBright" | "bloomBlurX" | "bloomBlurY" | "main";
    presets: never;
    blocks: { Screen: Block4; };
  };
  dust: {
    params: Record<string, never>;
    textures: never;
    tiers: "default";
    passes: "main";
    presets: never;
    blocks: { Camera: Block3; };
    storageBuffers: { particles: Block2; visible: number; };
  };
  light: {
    params: Record<string, never>;
    textures: never;
    tiers: "default";
    passes: "main";
    presets: never;
    blocks: { Camera: Block3; };
    storageBuffers: { particles: Block2; visible: number; };
  };
  simulate: {
    params: {
      seconds?: number;
      twist?: number;
      flatness?: number;
    };
    textures: never;
    tiers: "default";
    passes: never;
    presets: never;
    blocks: { };
    storageBuffers: { particles: Block2; };
  };
}

interface Block1 {
  vertexCount?: number;
  instanceCount?: number;
  firstVertex?: number;
  firstInstance?: number;
}

interface Block2 {
  position?: ArrayLike<number>;
  radius?: number;
  color?: ArrayLike<number>;
  strength?: number;
  offset?: ArrayLike<number>;
  orbit?: number;
  phase?: number;
  youth?: number;
  isDust?: number;
}

interface Block3 {
  view?: ArrayLike<number>;
  eye?: ArrayLike<number>;
  focal?: ArrayLike<number>;
  pixelsPerUnit?: number;
}

interface Block4 {
  size?: ArrayLike<number>;
  encodeSrgb?: number;
}
