/** The blocks that bases and effects declare and the app fills. One of each name serves all the materials of a runtime. */

import { HostBlock, type BlockBinding, type ShaderManifest } from '@mordant/format';
import { BLOCKS } from '../contract.js';
import type { Host } from './draw.js';
import { layoutOf } from './engine-block.js';
import { UniformBuffer } from './uniform-buffer.js';

const ENGINE_BLOCKS = new Set<string>(Object.values(BLOCKS));

export const isAppBlock = ({ owner, name }: BlockBinding): boolean => owner === 'host' && !ENGINE_BLOCKS.has(name);

/** Those of every tier that three.js draws, so that a name stays valid in a tier that does not read it. */
export const appBlocksOf = ({ variants }: ShaderManifest): BlockBinding[] =>
  variants
    .flatMap(({ passes }) => passes)
    .filter(({ blocks }) => blocks.some(({ name }) => name === BLOCKS.view))
    .flatMap(({ blocks }) => blocks.filter(isAppBlock));

interface Entry {
  readonly values: HostBlock;
  readonly buffer: UniformBuffer;
  layout: string;
}

export class AppBlocks {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly host: Host) {}

  /** Refuses a shader that declares a block otherwise than those in use do, as one set of values could not serve both. */
  check(shader: ShaderManifest, others: readonly ShaderManifest[]): void {
    for (const binding of appBlocksOf(shader)) {
      const differs = (other: BlockBinding): boolean =>
        other.name === binding.name && layoutOf(other) !== layoutOf(binding);
      const rival = others.find((other) => appBlocksOf(other).some(differs));
      if (rival)
        throw new Error(
          `${shader.name} and ${rival.name} give the block ${binding.name} different fields. Share one declaration, or rename one.`,
        );
    }
  }

  valuesOf(binding: BlockBinding): HostBlock {
    if (!this.entries.has(binding.name)) {
      const buffer = new UniformBuffer(this.host.gl);
      this.entries.set(binding.name, { values: new HostBlock(binding), buffer, layout: layoutOf(binding) });
    }
    return this.entries.get(binding.name)!.values;
  }

  /** A new build may have changed a block's fields. Those that keep their types keep their values. */
  follow(shader: ShaderManifest): void {
    for (const binding of appBlocksOf(shader)) {
      const entry = this.entries.get(binding.name);
      if (!entry) continue;
      entry.values.adopt(binding);
      entry.layout = layoutOf(binding);
    }
  }

  /** False for a material that has yet to load the build which changed the block. */
  bind(point: number, binding: BlockBinding, material: string): boolean {
    if (!this.entries.has(binding.name))
      this.host.report(
        `${material} reads the block ${binding.name}, which is all zeros. Fill it with \`runtime.block(material, '${binding.name}').set(…)\`.`,
      );
    this.valuesOf(binding);
    const { values, buffer, layout } = this.entries.get(binding.name)!;
    buffer.bind(point, values);
    return layout === layoutOf(binding);
  }

  /** The values stay, and go into new buffers at the next draw. */
  dispose(): void {
    for (const { buffer } of this.entries.values()) buffer.dispose();
  }
}
