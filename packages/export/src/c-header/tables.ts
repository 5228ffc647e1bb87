/** The manifest as C constants. Initialisers follow the order of the members in `declarations.ts`. */

import {
  formatVersionOf,
  packingFileName,
  type BakeManifest,
  type Binding,
  type Bindings,
  type BlockBinding,
  type KernelManifest,
  type LocatedValue,
  type MetalOptions,
  type PassManifest,
  type SamplerBinding,
  type ShaderManifest,
  type Stage,
  type StageManifest,
  type StorageBufferBinding,
  type StorageTextureBinding,
  type TextureBinding,
  type VariantManifest,
} from '@mordant/format';
import { Constants } from './constants.js';
import { ENUMS } from './enums.js';
import { braced, cFloat, cString } from './literals.js';
import { declarePlan } from './plan.js';
import { renderState, samplerState } from './states.js';
import { parseValueType } from './value-types.js';

const STAGE_BITS = {
  vertex: 'MORDANT_STAGE_VERTEX',
  fragment: 'MORDANT_STAGE_FRAGMENT',
  compute: 'MORDANT_STAGE_COMPUTE',
};

/** The body of the function that returns a bundle's tables. Inside it, their names can clash with no other bundle's. */
export function tablesOf(target: string, metal: MetalOptions | undefined, shaders: readonly ShaderManifest[]): string {
  const tables = new Tables(metal, formatVersionOf(shaders));
  const address = tables.bundle(target, shaders);
  return [...tables.constants.declarations, `  return ${address};`].join('\n');
}

class Tables {
  readonly constants = new Constants();
  /** A thousand variants have few of these between them, and finding one is quicker than spelling it again. */
  private readonly interfaces = new Map<string, string>();

  constructor(
    private readonly metal: MetalOptions | undefined,
    private readonly format: number,
  ) {}

  bundle(target: string, shaders: readonly ShaderManifest[]): string {
    const { constants, metal } = this;
    const options = metal && braced(...metal.languageVersion.split('.'), metal.preserveInvariance);
    const initialiser = braced(
      cString(target),
      options ? constants.one('MordantMetalOptions', 'metal', options) : 'NULL',
      constants.table('MordantShaderInfo', 'shaders', shaders, (shader) => this.shader(shader)),
    );
    return constants.one('MordantBundleInfo', 'bundle', initialiser);
  }

  private shader({ name, variants, bake }: ShaderManifest): string {
    const table = this.constants.table('MordantVariantInfo', 'variants', variants, (variant) => this.variant(variant));
    const baked = bake ? this.constants.one('MordantBakeInfo', 'bake', bakeRow(bake)) : 'NULL';
    return braced(cString(name), cString(packingFileName(name)), table, baked);
  }

  private variant({ name, tier, passes, kernels = [], plan }: VariantManifest): string {
    const table = this.constants.table('MordantPassInfo', 'passes', passes, (pass) => this.pass(pass));
    return braced(
      cString(name),
      cString(tier),
      table,
      this.constants.table('MordantKernelInfo', 'kernels', kernels, (kernel) => this.kernel(kernel)),
      plan ? declarePlan(this.constants, plan) : 'NULL',
    );
  }

  private kernel(kernel: KernelManifest): string {
    const { constants } = this;
    return braced(
      cString(kernel.name),
      this.stage(kernel.stage),
      braced(...kernel.workgroupSize),
      constants.table('MordantBlockInfo', 'blocks', kernel.blocks, blockRow),
      ...this.sampled(kernel),
      this.storageBuffers(kernel.storageBuffers),
      constants.table('MordantStorageTextureInfo', 'images', kernel.storageTextures, (image) =>
        braced(...storageTextureRow(image), ...this.added(ENUMS.storageAccess.constants[image.access ?? 'write'])),
      ),
      ...this.added(bufferSizesRow(kernel)),
    );
  }

  /** The initialisers of the members that format 2 adds, if the header has those. */
  private added(...initialisers: Initialiser[]): Initialiser[] {
    return this.format === 1 ? [] : initialisers;
  }

  private storageBuffers(buffers: readonly StorageBufferBinding[]): string {
    return this.constants.table('MordantStorageBufferInfo', 'buffers', buffers, (buffer) =>
      braced(bound(buffer), buffer.access === 'read-write', buffer.byteLength ?? 0, ...this.added(buffer.stride!)),
    );
  }

  private sampled({ textures, samplers }: Omit<Bindings, 'blocks'>): string[] {
    const { constants } = this;
    const states = new Map(samplers.map(({ name, state }) => [name, samplerState(constants, state)]));
    return [
      constants.table('MordantTextureInfo', 'textures', textures, (texture) =>
        braced(...textureRow(texture, states), ...this.added(...textureAdditions(texture))),
      ),
      constants.table('MordantSamplerInfo', 'samplers', samplers, (sampler) => samplerRow(sampler, states)),
    ];
  }

  private pass({ name, stages, blocks, ...rest }: PassManifest): string {
    // A material's block differs from pass to pass far more often than the rest does.
    const blockTable = this.constants.table('MordantBlockInfo', 'blocks', blocks, blockRow);
    const key = JSON.stringify(rest);
    if (!this.interfaces.has(key)) this.interfaces.set(key, this.interface(rest));
    return braced(
      cString(name),
      this.stage(stages.vertex),
      this.stage(stages.fragment),
      blockTable,
      this.interfaces.get(key)!,
    );
  }

  private interface(pass: Omit<PassManifest, 'name' | 'stages' | 'blocks'>): string {
    const { constants } = this;
    const { rows: attributes, stride } = interleave(pass.attributes);
    const targets = pass.colorTargets.map((target) => braced(located(target)));
    return [
      ...this.sampled(pass),
      constants.table('MordantAttributeInfo', 'attributes', attributes),
      stride,
      constants.table('uint32_t', 'slots', pass.vertexBufferSlots ?? []),
      constants.table('MordantColorTargetInfo', 'targets', targets),
      pass.writesDepth,
      renderState(constants, pass.state),
      ...this.added(this.storageBuffers(pass.storageBuffers ?? []), bufferSizesRow(pass)),
    ].join(', ');
  }

  private stage({ file, entryPoint, fastMath }: StageManifest): string {
    return braced(cString(file), cString(entryPoint), fastMath ?? this.metal?.fastMath ?? false);
  }
}

function located({ name, location, type }: LocatedValue): string {
  const { scalar, rows } = parseValueType(type);
  return `${cString(name)}, ${location}, ${ENUMS.scalar.constants[scalar]}, ${rows}`;
}

function interleave(attributes: readonly LocatedValue[]): { rows: string[]; stride: number } {
  const rows: string[] = [];
  let stride = 0;
  for (const attribute of attributes) {
    rows.push(braced(located(attribute), stride));
    stride += 4 * parseValueType(attribute.type).rows;
  }
  return { rows, stride };
}

type Initialiser = string | number | boolean;

const stageBits = (stages: readonly Stage[]): string => stages.map((stage) => STAGE_BITS[stage]).join(' | ');

const bound = ({ name, stages, group, binding, slot = -1, identifier }: Binding): string =>
  `${cString(name)}, {${stageBits(stages)}, ${group}, ${binding}, ${slot}, ${cString(identifier)}}`;

const bufferSizesRow = ({ bufferSizes }: Pick<Bindings, 'bufferSizes'>): string =>
  bufferSizes ? braced(stageBits(bufferSizes.stages), bufferSizes.slot) : braced(0, -1);

/** The address of each sampler's state, by the sampler's name. */
type States = ReadonlyMap<string, string>;

const blockRow = (block: BlockBinding): string => braced(bound(block), block.owner === 'material', block.byteLength);

const storageTextureRow = (texture: StorageTextureBinding): Initialiser[] => [
  bound(texture),
  ENUMS.dimension.constants[texture.dimension],
  ENUMS.storageFormat.constants[texture.format],
];

const samplerRow = (sampler: SamplerBinding, states: States): string =>
  braced(bound(sampler), states.get(sampler.name)!);

const textureRow = (texture: TextureBinding, states: States): Initialiser[] => [
  bound(texture),
  texture.owner === 'material',
  ENUMS.dimension.constants[texture.dimension],
  texture.depth,
  texture.colorSpace === 'srgb',
  braced(...texture.neutral.map(cFloat)),
  texture.sampler === null ? 'NULL' : states.get(texture.sampler)!,
];

const SAMPLED_SCALARS = { float: 'f32', sint: 'i32', uint: 'u32' } as const;

const textureAdditions = ({ sampleType, rawDepth = false, levelsIdentifier }: TextureBinding): Initialiser[] => [
  ENUMS.scalar.constants[SAMPLED_SCALARS[sampleType ?? 'float']],
  rawDepth,
  cString(levelsIdentifier),
];

const bakeRow = ({ dimension, width, height, layers, format, mipmaps }: BakeManifest): string =>
  braced(
    ENUMS.dimension.constants[dimension],
    width,
    height,
    layers,
    ENUMS.bakeFormat.constants[format],
    ENUMS.bakeMipmaps.constants[mipmaps],
  );
