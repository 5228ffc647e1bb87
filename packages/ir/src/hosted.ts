/** A material as the compiler leaves it for a host. Each engine's wrapper is printed from this. */

import type { Parameter as DeclaredParameter } from '@mordant/format';
import type { HostFunctionName, HostInput, HostOutput } from './host.js';
import type { Module } from './instructions.js';
import type { LooseUniform, Sampler, StageVariable, Texture } from './resources.js';
import type { MaterialShader } from './shader.js';
import type { Pass, Variant } from './variant.js';

export interface HostedMaterial {
  /** It has the name, parameters, presets and masks. */
  readonly shader: MaterialShader;
  /** One for each tier, and more only where a static option changes the material's own code. */
  readonly variants: readonly HostedVariant[];
}

export interface HostedVariant {
  readonly variant: Variant;
  /** Those that some function reads, in the order of their declaration. */
  readonly uniforms: readonly HostedUniform[];
  /** The material's own. A texture that is read through two samplers is here twice. */
  readonly textures: readonly HostedTexture[];
  readonly passes: readonly HostedPass[];
}

export interface HostedPass {
  readonly pass: Pass;
  /** `standard` is the host's own model. With `own`, `light` answers each light, and the surface serves ambient light. */
  readonly lighting: 'none' | 'standard' | 'own';
  readonly vertex: HostedFunction<'vertex'>;
  readonly surface: HostedFunction<'surface'>;
  readonly light: HostedFunction<'light'> | undefined;
  /** Written by `vertex` and read by `surface`. The two variables of each have one name. */
  readonly varyings: readonly StageVariable[];
  /** Written by `surface` and read by `light`, in the same way. Each is a scalar or a vector of numbers. */
  readonly carried: readonly StageVariable[];
}

/** Its module reads only stage inputs, the variant's uniforms and textures, and `HOST_TEXTURES`. */
export interface HostedFunction<Name extends HostFunctionName = HostFunctionName> {
  readonly module: Module;
  /** The host's values that it reads. Each variable has its key as its name. */
  readonly inputs: { readonly [Input in HostInput<Name>]?: StageVariable };
  readonly outputs: { readonly [Output in HostOutput<Name>]?: StageVariable };
  /** The outputs that are always the same. They are stored like the others. */
  readonly constants: { readonly [Output in HostOutput<Name>]?: readonly number[] };
}

/** One parameter, or the count of a list, or one field of all a list's elements. */
export interface HostedUniform {
  /** A toggle is a bool, and a colour is linear. A field of a list is an array. Its name is the path, joined by `_`. */
  readonly variable: LooseUniform;
  /** As in `['dye', 'regions', 'gamma']`. The first is the base or effect. A count has its list's path. */
  readonly path: readonly string[];
  /** For a count, an integer from 0 to the list's `max`. */
  readonly parameter: Exclude<DeclaredParameter, { kind: 'group' | 'list' }>;
  /** Its value in a preset, or in `{}` for the defaults, as it is written there. An array has all `max` elements. */
  valueIn(values: object): unknown;
}

export interface HostedTexture {
  /** As declared, so `bakeOf` tells whether a bake fills it. */
  readonly texture: Texture;
  /** Undefined if it is only fetched or measured. */
  readonly sampler: Sampler | undefined;
}
