import {
  isKernelInstruction,
  ShaderError,
  walkModule,
  type Memory,
  type Module,
  type Site,
  type TextureRead,
  type UniformBlock,
} from '@mordant/ir';

/** Hosts bind by name, so declarations that share a name must mean the same thing. */
export class DeclarationCheck {
  readonly engineBlocks = new Set<string>();
  private readonly seen = new Map<string, { readonly meaning: readonly unknown[]; readonly site: Site | undefined }>();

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

  private texture({ texture: { name, dimension, depth, colorSpace, site }, sampler }: TextureRead): void {
    this.compare('texture', name, [dimension, depth, colorSpace], site);
    if (sampler) this.compare('sampler state for the texture', name, [sampler], site);
  }

  private storage(memory: Memory): void {
    if (memory.space === 'workgroup') return;
    const meaning = memory.space === 'image' ? [memory.dimension, memory.format] : [memory.type, memory.isWritable];
    this.compare('storage texture or buffer', memory.name, meaning, memory.site);
  }

  private block({ type, placement, slot, site }: UniformBlock): void {
    this.compare('uniform block', type.name, [type, placement?.group, placement?.binding, slot], site);
  }

  private compare(kind: string, name: string, meaning: readonly unknown[], site: Site | undefined): void {
    const key = `${kind} ${name}`;
    const first = this.seen.get(key);
    if (!first) return void this.seen.set(key, { meaning, site });
    if (first.meaning.every((part, index) => part === meaning[index])) return;
    throw new ShaderError({
      code: 'duplicate-name',
      message: `There is more than one ${kind} named \`${name}\`, and they differ.`,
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
