interface Branch {
  readonly next: WeakMap<object, Branch>;
  group?: GPUBindGroup;
}

/** The bind groups of one layout, cached for each set of resources. A group is dropped with any of its resources. */
export class BindGroups {
  readonly #device: GPUDevice;
  readonly #layout: GPUBindGroupLayout;
  /** Overwritten for each draw. */
  readonly #entries: GPUBindGroupEntry[] = [];
  readonly #root: Branch = { next: new WeakMap() };
  #branch = this.#root;
  #count = 0;

  constructor(device: GPUDevice, layout: GPUBindGroupLayout) {
    this.#device = device;
    this.#layout = layout;
  }

  begin(): void {
    this.#branch = this.#root;
    this.#count = 0;
  }

  /** Each draw adds the same bindings in the same order. */
  add(binding: number, given: object): void {
    const resource = given as GPUBindingResource;
    (this.#entries[this.#count++] ??= { binding, resource }).resource = resource;
    const { next } = this.#branch;
    if (!next.has(resource)) next.set(resource, { next: new WeakMap() });
    this.#branch = next.get(resource)!;
  }

  finish(): GPUBindGroup {
    return (this.#branch.group ??= this.#device.createBindGroup({ layout: this.#layout, entries: this.#entries }));
  }
}
