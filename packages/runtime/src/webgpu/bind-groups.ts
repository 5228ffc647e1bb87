interface Branch {
  readonly next: WeakMap<object, Branch>;
  group?: GPUBindGroup;
}

/** The bind groups of one layout, one for each set of resources that it has met. A group goes when any of those does. */
export class BindGroups {
  /** Overwritten for each draw. */
  private readonly entries: GPUBindGroupEntry[] = [];
  private readonly root: Branch = { next: new WeakMap() };
  private branch = this.root;
  private count = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly layout: GPUBindGroupLayout,
  ) {}

  begin(): void {
    this.branch = this.root;
    this.count = 0;
  }

  /** Each draw adds the same bindings in the same order. */
  add(binding: number, given: object): void {
    const resource = given as GPUBindingResource;
    (this.entries[this.count++] ??= { binding, resource }).resource = resource;
    const { next } = this.branch;
    if (!next.has(resource)) next.set(resource, { next: new WeakMap() });
    this.branch = next.get(resource)!;
  }

  finish(): GPUBindGroup {
    return (this.branch.group ??= this.device.createBindGroup({ layout: this.layout, entries: this.entries }));
  }
}
