import {
  bakeOf,
  comparesDepth,
  isKernelInstruction,
  ShaderError,
  walkModule,
  type Memory,
  type Module,
  type Site,
  type TextureRead,
  type UniformBlock,
} from '@mordant/ir';

/** The properties of a declaration, each under the name that a message gives it. */
type Meaning = Readonly<Record<string, unknown>>;

/** Hosts bind by name, so declarations that share a name must mean the same thing. */
export class DeclarationCheck {
  readonly engineBlocks = new Set<string>();
  private readonly seen = new Map<string, { readonly meaning: Meaning; readonly site: Site | undefined }>();

  /** `materialBlock` is the block of the shader's parameters. */
  constructor(materialBlock: UniformBlock) {
    this.block(materialBlock);
  }

  check(module: Module): void {
    walkModule(module, (instruction) => {
      if (instruction.op === 'texture') this.texture(instruction);
      if (isKernelInstruction(instruction) && instruction.op !== 'barrier') this.storage(instruction.memory);
      if (instruction.op !== 'load' || instruction.variable.space !== 'uniform') return;
      this.block(instruction.variable);
      if (instruction.origins[0]?.owner.kind === 'engine') this.engineBlocks.add(instruction.variable.type.name);
    });
  }

  private texture({ texture, sampler, mode }: TextureRead): void {
    const { name, dimension, depth, scalar, colorSpace, neutral, site } = texture;
    const meaning = {
      kind: `${dimension} ${depth} ${scalar}`,
      'the bake that fills them': bakeOf(texture)?.site,
      '`colorSpace`': colorSpace,
      '`neutral`': neutral?.join(),
    };
    this.compare('texture', name, meaning, site);
    if (sampler)
      this.compare('texture', name, { [comparesDepth(mode) ? 'comparison' : 'sampler state']: sampler }, site);
  }

  private storage(memory: Memory): void {
    if (memory.space === 'workgroup') return;
    const meaning =
      memory.space === 'image'
        ? { kind: memory.dimension, '`format`': memory.format, '`access`': memory.access }
        : { kind: 'buffer', '`element`': memory.element, '`length`': memory.type, '`access`': memory.isWritable };
    this.compare('storage texture or buffer', memory.name, meaning, memory.site);
  }

  private block({ type, placement, slot, site }: UniformBlock): void {
    const meaning = { fields: type, '`group`': placement?.group, '`binding`': placement?.binding, '`slot`': slot };
    this.compare('uniform block', type.name, meaning, site);
  }

  private compare(kind: string, name: string, meaning: Meaning, site: Site | undefined): void {
    const aspects = Object.keys(meaning);
    const key = `${kind} ${aspects[0]} ${name}`;
    const first = this.seen.get(key);
    if (!first) return void this.seen.set(key, { meaning, site });
    // A base may give the same declaration its own neutral colour.
    const differing =
      site && site === first.site ? undefined : aspects.find((aspect) => meaning[aspect] !== first.meaning[aspect]);
    if (!differing) return;
    throw new ShaderError({
      code: 'duplicate-name',
      message: `There is more than one ${kind} named \`${name}\`, and they differ in ${differing}.`,
      position: site?.position(),
      notes: [
        first.site
          ? { message: 'The other is declared here.', position: first.site.position() }
          : { message: 'The other holds the parameters.' },
      ],
      fix: 'Declare it once and share it, or give each its own name.',
    });
  }
}
