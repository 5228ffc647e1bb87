import type { SamplerState } from '@mordant/format';
import {
  bakeOf,
  getOrInsert,
  type BakeShader,
  type Scalar,
  type Texture,
  type TextureRead,
  type UniformBlock,
} from '@mordant/ir';
import { EvaluationError, toBlockBytes, viewsOf } from './plain-values.js';
import { Storage, type StorageBindings } from './storage.js';
import { createImage, solidImage, type Image, type ImageData } from './textures/image.js';
import { TextureUnit } from './textures/texture-unit.js';

/** What a host would bind. */
export interface Bindings extends StorageBindings {
  /** Rounds to half precision wherever a phone may. Default: false. */
  readonly half?: boolean | undefined;
  /** By name: an image, or one linear RGBA colour. One that is left out is baked, or else shows its `neutral` colour. */
  readonly textures?: Readonly<Record<string, ImageData | readonly number[]>> | undefined;
  /** Uniform blocks by name: their bytes, or an object with the value of each member. */
  readonly uniforms?: Readonly<Record<string, ArrayBuffer | object>> | undefined;
}

/** What SPIR-V does not say about a module's textures and samplers. */
export interface Declared {
  readonly textures: readonly Pick<Texture, 'name' | 'colorSpace' | 'neutral'>[];
  readonly samplers: readonly { readonly name: string; readonly state?: SamplerState | undefined }[];
}

const own = <T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** At its default parameters, with the textures and blocks of the shader that reads it. */
const runBake = (bake: BakeShader, { textures, uniforms }: Bindings): ImageData =>
  bake.evaluate({ textures, uniforms }) as ImageData;

/** Bindings in the form that generated code reads. Each is prepared once, when it is first needed. */
export class Resources {
  readonly storage: Storage;
  private readonly views = new Map<string, Record<Scalar, ArrayLike<number>>>();
  private readonly images = new Map<string, Image>();

  constructor(
    readonly bindings: Bindings,
    private readonly declared: Declared,
  ) {
    this.storage = new Storage(bindings);
  }

  block({ type }: UniformBlock): Record<Scalar, ArrayLike<number>> {
    return getOrInsert(this.views, type.name, () => {
      const given = own(this.bindings.uniforms, type.name) ?? {};
      const missing = given instanceof ArrayBuffer ? [] : type.members.filter(({ name }) => !(name in given));
      if (missing.length > 0) {
        const members = missing.map((member) => `${member.name} (${member.type.name})`).join(', ');
        throw new EvaluationError(`The uniform block ${type.name} needs values for: ${members}.`);
      }
      return viewsOf(given instanceof ArrayBuffer ? given : toBlockBytes(type, given));
    });
  }

  textureUnit({ texture, sampler }: TextureRead): TextureUnit {
    const image = getOrInsert(this.images, texture.name, () => this.load(texture));
    return new TextureUnit(image, this.declared.samplers.find(({ name }) => name === sampler?.name)?.state);
  }

  private load({ name, dimension, scalar }: Texture): Image {
    const declared = this.declared.textures.find((texture) => texture.name === name)!;
    const { colorSpace, neutral } = declared;
    const bake = bakeOf(declared);
    const given = own(this.bindings.textures, name) ?? (bake ? runBake(bake, this.bindings) : neutral!);
    try {
      return 'data' in given
        ? createImage(given, dimension, scalar ?? colorSpace!)
        : solidImage(dimension, given, scalar);
    } catch (error) {
      throw error instanceof EvaluationError ? new EvaluationError(`Texture ${name}: ${error.message}`) : error;
    }
  }
}
