// Written by mordant/vite, which replaces it each time.
import type { ColorValue, CompiledShader } from 'mordant/runtime';

declare const export0: CompiledShader<Shaders["satin"]>;
export { export0 as default };

export type { ColorValue };

export interface Shaders {
  satin: {
    params: {
      pbr?: {
        color?: ColorValue;
        roughness?: number;
        metallic?: number;
      };
      rim?: {
        color?: ColorValue;
        power?: number;
      };
    };
    textures: "baseColor";
    tiers: "default";
    passes: "main";
    presets: never;
    blocks: { Frame: Block1; Draw: Block2; };
  };
}

interface Block1 {
  viewProjection?: ArrayLike<number>;
  cameraPosition?: ArrayLike<number>;
  time?: number;
  lightDirection?: ArrayLike<number>;
  lightColor?: ArrayLike<number>;
  ambientColor?: ArrayLike<number>;
  environmentMaxLevel?: number;
  viewport?: ArrayLike<number>;
  shadowTexel?: number;
  shadowNormalOffset?: number;
  shadowMatrix?: ArrayLike<number>;
  fogColor?: ArrayLike<number>;
  fogDensity?: number;
  fogStart?: number;
  pointLightCount?: number;
  pointLights?: readonly {
    position?: ArrayLike<number>;
    inverseRange?: number;
    color?: ArrayLike<number>;
  }[];
}

interface Block2 {
  model?: ArrayLike<number>;
  normalMatrix?: ArrayLike<number>;
}
