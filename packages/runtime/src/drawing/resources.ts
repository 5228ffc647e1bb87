interface Made {
  readonly value: unknown;
  destroy(): void;
}

type Holdings = Map<string, Made>;

/**
 * The GPU's copies of the app's plain data: images, meshes and blocks. Each is made when it is first drawn with, so one
 * that was freed, or lost with its context, comes back by itself.
 */
export class Resources {
  #byOwner = new WeakMap<object, Holdings>();
  readonly #all = new Set<Holdings>();
  readonly #orphans = new FinalizationRegistry<Holdings>((holdings) => this.#destroy(holdings));

  /** One owner can have several copies, such as an image as sRGB and as data. */
  get<T>(owner: object, key: string): T | undefined {
    return this.#byOwner.get(owner)?.get(key)?.value as T | undefined;
  }

  /** `destroy` must not refer to the owner, or that would never be collected. */
  keep<T>(owner: object, key: string, value: T, destroy: (value: T) => void): T {
    let holdings = this.#byOwner.get(owner);
    if (!holdings) {
      this.#byOwner.set(owner, (holdings = new Map()));
      this.#orphans.register(owner, holdings);
    }
    this.#all.add(holdings.set(key, { value, destroy: destroy.bind(undefined, value) }));
    return value;
  }

  free(owner: object): void {
    const holdings = this.#byOwner.get(owner);
    if (holdings) this.#destroy(holdings);
  }

  freeAll(): void {
    for (const holdings of this.#all) this.#destroy(holdings);
  }

  /** What a lost context held is gone already. */
  forgetAll(): void {
    this.#all.clear();
    this.#byOwner = new WeakMap();
  }

  #destroy(holdings: Holdings): void {
    if (this.#all.delete(holdings)) for (const made of holdings.values()) made.destroy();
    holdings.clear();
  }
}
