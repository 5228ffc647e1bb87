import type { Bindings } from '@mordant/evaluator';
import { bakeOf, FILLED_BY, interfaceOf, type Module, type Shader } from '@mordant/ir';
import { declaredTextures } from '../declared-textures.js';
import { fail } from '../errors.js';
import type { Bake } from './baked.js';
import { checkIsolation, titleOf, type Isolated } from './isolation.js';

const sourcesByBake = new WeakMap<Shader, Sources>();

/** What a bake's code reads. It is recorded once, when it is first needed. */
export class Sources {
  private bakes: readonly Bake[] | undefined;
  private isChecking = false;

  constructor(
    private readonly isolated: Isolated,
    private readonly record: () => Module,
  ) {}

  belongTo(baked: Bake): void {
    sourcesByBake.set(baked, this);
    Object.assign(declaredTextures.get(baked.texture)!.texture, { [FILLED_BY]: baked });
  }

  /** Refuses code that cannot be baked, and returns the bakes that it reads. */
  check(): readonly Bake[] {
    if (this.bakes) return this.bakes;
    if (this.isChecking) this.refuseCycle();
    this.isChecking = true;
    try {
      const { textures } = interfaceOf(checkIsolation(this.isolated, this.record));
      const bakes = textures.flatMap((texture) => bakeOf(texture) ?? []) as Bake[];
      for (const baked of bakes) sourcesByBake.get(baked)!.check();
      return (this.bakes = bakes);
    } finally {
      this.isChecking = false;
    }
  }

  /** The given textures, and the result of each bake that is read and not among them, at its default parameters. */
  evaluate(bindings: Bindings): Bindings['textures'] {
    const missing = this.check().filter(({ name }) => !Object.hasOwn(bindings.textures ?? {}, name));
    const results = missing.map((baked) => [baked.name, baked.evaluate({ ...bindings, params: undefined })] as const);
    return { ...bindings.textures, ...Object.fromEntries(results) };
  }

  private refuseCycle(): never {
    const { site } = this.isolated;
    const message = `${titleOf(this.isolated)} depends on its own result.`;
    return fail('not-bakeable', message, 'Let each bake read only those that can be finished before it.', { site });
  }
}
