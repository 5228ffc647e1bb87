/** A variant's parameters and textures as uniforms, with the hints that Godot's inspector shows them by. */

import type { SamplerState } from '@mordant/format';
import {
  coordinateCount,
  HOST_TEXTURES,
  interfaceOf,
  walkModule,
  type HostedTexture,
  type HostedUniform,
  type HostedVariant,
  type Module,
  type Texture,
  type TextureRead,
  type Variable,
} from '@mordant/ir';
import { godotNames, type GodotPrinter, type Names } from '@mordant/targets';
import { floatLiteral, shaderLiteral } from './values.js';

const SAMPLER_TYPES = {
  '2d': 'sampler2D',
  '2d-array': 'sampler2DArray',
  cube: 'samplerCube',
  'cube-array': 'samplerCubeArray',
  '3d': 'sampler3D',
};

const SCENE_HINTS = new Map<string, string>([
  [HOST_TEXTURES.sceneColor, 'hint_screen_texture, filter_linear, repeat_disable'],
  [HOST_TEXTURES.sceneDepth, 'hint_depth_texture, filter_nearest, repeat_disable'],
]);

/** What Godot binds by itself where a texture is missing, by its colour. */
const NEUTRAL_HINTS: Readonly<Record<string, string>> = {
  '1,1,1,1': 'hint_default_white',
  '0,0,0,1': 'hint_default_black',
  '0,0,0,0': 'hint_default_transparent',
};

export const neutralOf = ({ neutral = [1, 1, 1, 1] }: Texture): readonly number[] => neutral;

export const isNormalMap = (texture: Texture): boolean =>
  texture.dimension === '2d' && texture.colorSpace !== 'srgb' && neutralOf(texture).join() === '0.5,0.5,1,1';

/** Undefined where the material must hold an image of that colour. */
export const neutralHintOf = (texture: Texture): string | undefined =>
  isNormalMap(texture) ? 'hint_normal' : NEUTRAL_HINTS[neutralOf(texture).join()];

/** Those that one shader declares. */
export interface Declared {
  readonly uniforms: readonly HostedUniform[];
  readonly textures: readonly HostedTexture[];
  readonly sceneTextures: readonly string[];
}

export class Uniforms {
  private readonly byVariable: ReadonlyMap<Variable, HostedUniform>;

  /** All are named at once, so that each has one name in every pass. */
  constructor(
    private readonly variant: HostedVariant,
    private readonly names: Names,
  ) {
    this.byVariable = new Map(variant.uniforms.map((uniform) => [uniform.variable, uniform]));
    for (const name of SCENE_HINTS.keys()) names.of(`scene ${name}`, name);
    for (const one of [...variant.uniforms, ...variant.textures]) this.nameOf(one);
  }

  nameOf(one: HostedUniform | HostedTexture): string {
    return 'variable' in one ? this.names.of(one.variable, one.variable.name) : this.names.of(one, one.texture.name);
  }

  samplerNameOf(read: TextureRead): string {
    return SCENE_HINTS.has(read.texture.name) ? read.texture.name : this.nameOf(this.textureOf(read));
  }

  /** Godot joins a texture and its sampler, so a texture that is read in two ways is two uniforms. */
  textureOf({ texture, sampler }: TextureRead): HostedTexture {
    const ways = this.variant.textures.filter((one) => one.texture.name === texture.name);
    return ways.find((one) => one.sampler?.name === sampler?.name) ?? ways[0]!;
  }

  isEncoded(variable: Variable): boolean {
    const parameter = this.byVariable.get(variable)?.parameter;
    return parameter?.kind === 'color' && parameter.colorSpace === 'srgb';
  }

  usedBy(modules: readonly Module[]): Declared {
    const variables = new Set(modules.flatMap((module) => interfaceOf(module).looseUniforms));
    const [textures, scene] = [new Set<HostedTexture>(), new Set<string>()];
    for (const module of modules) {
      walkModule(module, (read) => {
        if (read.op !== 'texture') return;
        if (SCENE_HINTS.has(read.texture.name)) scene.add(read.texture.name);
        else textures.add(this.textureOf(read));
      });
    }
    return {
      uniforms: this.variant.uniforms.filter(({ variable }) => variables.has(variable)),
      textures: this.variant.textures.filter((texture) => textures.has(texture)),
      sceneTextures: [...scene],
    };
  }

  /** A paragraph for the textures, and one for the base and for each effect. */
  declare({ uniforms, textures, sceneTextures }: Declared, printer: GodotPrinter): string[][] {
    const groupNames = godotNames();
    const group = (name: string, lines: string[]): string[] =>
      lines.length === 0 ? [] : [`group_uniforms ${groupNames.claim(name)};`, ...lines];
    const parts = [...new Set(uniforms.map(({ path }) => path[0]!))];
    const linesOf = (part: string): string[] =>
      uniforms.filter(({ path }) => path[0] === part).flatMap((one) => declareUniform(one, this.nameOf(one), printer));
    return [
      sceneTextures.map((name) => `uniform sampler2D ${name} : ${SCENE_HINTS.get(name)};`),
      group(
        'textures',
        textures.map((one) => declareTexture(one, this.nameOf(one))),
      ),
      ...parts.map((part) => group(part, linesOf(part))),
    ];
  }
}

function declareTexture({ texture, sampler }: HostedTexture, name: string): string {
  const state = sampler?.state;
  const repeats = texture.dimension !== 'cube' && state?.wrap.slice(0, coordinateCount(texture)).includes('repeat');
  const isDark = Math.max(...neutralOf(texture).slice(0, 3)) < 0.5;
  const hints = [
    ...(texture.colorSpace === 'srgb' ? ['source_color'] : []),
    neutralHintOf(texture) ?? (isDark ? 'hint_default_black' : 'hint_default_white'),
    state ? filterHintOf(state) : 'filter_nearest_mipmap',
    repeats ? 'repeat_enable' : 'repeat_disable',
  ];
  return `uniform ${SAMPLER_TYPES[texture.dimension]} ${name} : ${hints.join(', ')};`;
}

function filterHintOf({ filter, mipmap, anisotropy }: SamplerState): string {
  if (mipmap === 'none') return `filter_${filter}`;
  return `filter_${filter}_mipmap${anisotropy > 1 ? '_anisotropic' : ''}`;
}

function declareUniform(uniform: HostedUniform, name: string, printer: GodotPrinter): string[] {
  const { parameter, variable } = uniform;
  const { type } = variable;
  const hint = hintOf(uniform);
  // An array can have no default, so a list's values are in the material.
  const initial =
    type.kind === 'array' ? '' : ` = ${shaderLiteral(parameter, uniform.valueIn({}), printer.typeName(type))}`;
  return [
    ...(hint === undefined ? tooltipOf(parameter) : []),
    `uniform ${printer.declare(type, name)}${hint === undefined ? '' : ` : ${hint}`}${initial};`,
  ];
}

function hintOf({ parameter, variable }: HostedUniform): string | undefined {
  if (parameter.kind === 'color')
    return parameter.colorSpace === 'srgb' ? 'source_color' : 'source_color, color_conversion_disabled';
  if (parameter.kind === 'toggle' || variable.type.kind === 'array') return undefined;
  const { min, max, scalar, rows } = parameter;
  if (min === undefined || max === undefined || rows > 1 || scalar === 'u32') return undefined;
  if (scalar === 'i32') return `hint_range(${Math.ceil(min)}, ${Math.floor(max)})`;
  // The inspector rounds to the step, so a narrow range needs a fine one.
  const step = 10 ** Math.max(Math.min(Math.floor(Math.log10(max - min)) - 3, -3), -9);
  return `hint_range(${[min, max, step].map(floatLiteral).join(', ')})`;
}

/** Godot has sliders only for single numbers with two bounds. It shows this comment for the others. */
function tooltipOf(parameter: HostedUniform['parameter']): string[] {
  if (parameter.kind !== 'number') return [];
  const { min, max } = parameter;
  if (min !== undefined && max !== undefined) return [`/** From ${min} to ${max}. */`];
  if (min !== undefined) return [`/** At least ${min}. */`];
  return max === undefined ? [] : [`/** At most ${max}. */`];
}
