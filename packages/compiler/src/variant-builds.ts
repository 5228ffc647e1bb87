import { getOrInsert, ShaderError, type BuiltVariant, type RecordableShader, type Variant } from '@mordant/ir';
import type { ForeignPlatform } from '@mordant/targets';
import { buildVariant, type BuildOptions } from './build-variant.js';

/** The builds of one variant: the one that ships, and those that the proof, the costs and the advice compare it with. */
export class VariantBuilds {
  readonly shipped: BuiltVariant;
  private readonly others = new Map<string, BuiltVariant>();

  constructor(
    private readonly shader: RecordableShader,
    private readonly variant: Variant,
    private readonly options: Omit<BuildOptions, 'without'>,
  ) {
    this.shipped = buildVariant(shader, variant, { ...options, without: [] });
  }

  /** The same variant with the same channel map, but without some effects. */
  without(effects: readonly string[]): BuiltVariant {
    return effects.length === 0 ? this.shipped : this.build({ without: effects.toSorted() });
  }

  /**
   * As `without`, but undefined where the rest does not compile, as when one effect divides by what another sets. That
   * is no fault of the variant that ships.
   */
  tryWithout(effects: readonly string[]): BuiltVariant | undefined {
    try {
      return this.without(effects);
    } catch (error) {
      if (error instanceof ShaderError) return undefined;
      throw error;
    }
  }

  /** What one target gets. A foreign shader is rewritten for its target, and no target may change another's code. */
  on({ target, restrictions = [] }: ForeignPlatform): BuiltVariant {
    const { platforms, observe } = this.options;
    if (this.shader.kind !== 'foreign' || platforms?.length === 1) return this.shipped;
    const observeOwn: typeof observe =
      observe && ((pass, moment, module) => observe(pass, `${moment} for ${target}`, module));
    return this.build({ without: [], platforms: [{ target, restrictions }] }, observeOwn);
  }

  private build(changes: Pick<BuildOptions, 'without' | 'platforms'>, observe?: BuildOptions['observe']): BuiltVariant {
    return getOrInsert(this.others, JSON.stringify(changes), () =>
      buildVariant(this.shader, this.variant, { ...this.options, ...changes, observe }),
    );
  }
}
