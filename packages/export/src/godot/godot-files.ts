/** The files that make one material a Godot resource: its shaders, its materials, and the textures that those name. */

import { texturesOfPreset } from '@mordant/format';
import { ShaderError, type HostedMaterial, type HostedVariant, type Texture } from '@mordant/ir';
import { layersOf, type Layer } from './layers.js';
import { ResourceFile, type Properties } from './resource-file.js';
import { ShaderFile } from './shader-file.js';
import { fixedBakeOf, IMPORT_SETTINGS, printBaked, printNeutral, TEXTURE_CLASSES } from './texture-files.js';
import { neutralHintOf } from './uniforms.js';
import { resourceValue } from './values.js';

export interface GodotFile {
  readonly path: string;
  readonly contents: string | Uint8Array;
  /** It is written only where there is none. From then on it is Godot's. */
  readonly isSeed?: true;
}

/** Gives the bytes of an image, from its path as a preset has it. */
export type ImageReader = (path: string) => Uint8Array;

interface LinkedShader {
  readonly layer: Layer;
  readonly file: ShaderFile;
  readonly path: string;
}

interface Preset {
  readonly name: string | undefined;
  readonly values: object;
}

const IMPORTED_IMAGE = /\.(?:png|jpe?g|webp|tga|bmp|exr|hdr|svg)$/i;

/** Windows keeps these for devices, whatever follows the first dot. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

function fileNameOf(text: string): string {
  const safe = Array.from(text.replace(/[^\p{L}\p{M}\p{N}_-]+/gu, '_'))
    .slice(0, 48)
    .join('');
  return DEVICE.test(safe) ? `${safe}_` : safe;
}

export const godotFiles = (material: HostedMaterial, readImage: ImageReader): GodotFile[] =>
  new GodotExport(material, readImage).write();

class GodotExport {
  private readonly files = new Map<string, GodotFile>();
  private readonly paths = new Map<string, string>();

  constructor(
    private readonly material: HostedMaterial,
    private readonly readImage: ImageReader,
  ) {}

  write(): GodotFile[] {
    const { shader, variants } = this.material;
    // The first tier has the plain name. Tiers choose theirs first, since a pass may be named like one.
    const suffixes = variants.map(({ variant }, index) => (index === 0 ? '' : `.${variant.name}`));
    const paths = suffixes.map((suffix) => this.claim(`shader ${suffix}`, shader.name + suffix, '.gdshader'));
    for (const [index, variant] of variants.entries()) {
      const suffix = suffixes[index]!;
      const shaders = layersOf(variant).map((layer) => {
        const { name } = layer.main.pass;
        const stem = `${shader.name}${suffix}.${name}`;
        const path = layer.index === 0 ? paths[index]! : this.claim(`pass ${suffix} ${name}`, stem, '.gdshader');
        return this.addShader(path, variant, layer);
      });
      this.addMaterial(`${shader.name}${suffix}.tres`, shaders, { name: undefined, values: {} });
      for (const [name, values] of Object.entries(shader.presets)) {
        const stem = this.claim(`preset ${name}`, `${shader.name}/${fileNameOf(name)}`, '');
        this.addMaterial(`${stem}${suffix}.tres`, shaders, { name, values });
      }
    }
    return [...this.files.values()];
  }

  /** A path for `owner` that differs from all others, even where the case of letters does not count. */
  private claim(owner: string, stem: string, extension: string): string {
    const folded = (path: string): string => path.normalize().toLowerCase();
    if (this.paths.has(owner)) return this.paths.get(owner)!;
    const taken = new Set(Array.from(this.paths.values(), folded));
    let path = stem + extension;
    for (let number = 2; taken.has(folded(path)); number++) path = `${stem}_${number}${extension}`;
    this.paths.set(owner, path);
    return path;
  }

  private addShader(path: string, variant: HostedVariant, layer: Layer): LinkedShader {
    const file = new ShaderFile(variant, layer);
    const source = `${this.material.shader.name}, tier ${variant.variant.name}, pass ${layer.main.pass.name}`;
    this.files.set(path, {
      path,
      contents: file.print(`Exported by Mordant from ${source}. Change the source, not this file.`),
    });
    return { layer, file, path };
  }

  private addMaterial(path: string, shaders: readonly LinkedShader[], preset: Preset): void {
    const file = new ResourceFile(path);
    const [first, ...later] = shaders;
    const next = later.reduceRight<string | undefined>(
      (after, shader) =>
        file.embed('ShaderMaterial', `pass${shader.layer.index}`, this.propertiesOf(file, shader, preset, after)),
      undefined,
    );
    this.files.set(path, {
      path,
      contents: file.print('ShaderMaterial', this.propertiesOf(file, first!, preset, next)),
    });
  }

  private propertiesOf(
    resource: ResourceFile,
    shader: LinkedShader,
    preset: Preset,
    next: string | undefined,
  ): Properties {
    const { uniforms, declared } = shader.file;
    const textures = declared.textures.flatMap((one) => {
      const [name, source] = [uniforms.nameOf(one), this.sourceOf(one.texture, preset)];
      return source
        ? [[`shader_parameter/${name}`, resource.refer(source.type, `texture_${name}`, source.path)] as const]
        : [];
    });
    return [
      ['render_priority', String(shader.layer.priority)],
      ...(next === undefined ? [] : [['next_pass', next] as const]),
      ['shader', resource.refer('Shader', `shader${shader.layer.index}`, shader.path)],
      ...textures,
      ...declared.uniforms.map(
        (one) => [`shader_parameter/${uniforms.nameOf(one)}`, resourceValue(one, one.valueIn(preset.values))] as const,
      ),
    ];
  }

  /** The file that a texture starts with. There is none where Godot's own stand-in has its neutral colour. */
  private sourceOf(texture: Texture, preset: Preset): { type: string; path: string } | undefined {
    const images = texturesOfPreset(preset.values).get(texture.name);
    if (images) return { type: 'Texture2D', path: this.copyImage(texture, images, preset) };
    const bake = fixedBakeOf(texture);
    if (!bake && neutralHintOf(texture)) return undefined;
    const path = this.claim(`texture ${texture.name}`, this.inTextures(texture.name), '.tres');
    if (!this.files.has(path))
      this.files.set(path, { path, contents: bake ? printBaked(path, texture, bake) : printNeutral(path, texture) });
    return { type: TEXTURE_CLASSES[texture.dimension], path };
  }

  private copyImage(texture: Texture, [image = '', ...more]: readonly string[], preset: Preset): string {
    if (texture.dimension !== '2d' || more.length > 0)
      this.refuse(
        preset,
        texture,
        'Godot imports all the layers of a texture from one image',
        'Leave it out of the preset, and assign it in Godot.',
      );
    const extension = IMPORTED_IMAGE.exec(image)?.[0];
    if (!extension)
      this.refuse(preset, texture, `Godot does not import ${JSON.stringify(image)}`, 'Use a PNG, JPEG or WebP file.');
    const stem = image.slice(image.lastIndexOf('/') + 1, -extension.length);
    const path = this.claim(`image ${image}`, this.inTextures(stem || texture.name), extension);
    if (!this.files.has(path)) {
      this.files.set(path, { path, contents: this.readImage(image) });
      this.files.set(`${path}.import`, {
        path: `${path}.import`,
        contents: IMPORT_SETTINGS,
        isSeed: true,
      });
    }
    return path;
  }

  private inTextures(name: string): string {
    return `${this.material.shader.name}/textures/${fileNameOf(name)}`;
  }

  private refuse(preset: Preset, texture: Texture, reason: string, fix: string): never {
    const { name, site } = this.material.shader;
    const message = `The preset \`${preset.name}\` of \`${name}\` cannot export its texture \`${texture.name}\`, because ${reason}.`;
    throw new ShaderError({ code: 'unsupported', message, position: site.position(), fix });
  }
}
