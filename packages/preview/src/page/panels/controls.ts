/** A control for each declared parameter. */

import {
  toCells,
  withDefaults,
  type ColorParameter,
  type GroupParameter,
  type ListParameter,
  type NumberParameter,
  type Parameter,
} from '@mordant/format';
import type { DyeCurve } from '@mordant/materials';
import { Pane, type BindingParams, type FolderApi } from 'tweakpane';
import { changedAt, valueAt, type Path } from '../values.js';
import { DyePlot, hasDyeCurve } from './dye-plot.js';

const hexOf = (channels: readonly number[]): string =>
  `#${channels
    .map((channel) =>
      Math.round(channel * 255)
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

export class Controls {
  private pane: Pane | undefined;
  private root!: GroupParameter;
  private values!: object;
  private plots: (() => void)[] = [];
  /** By path, so that a new build leaves the folders as they were. */
  private readonly expanded = new Map<string, boolean>();

  constructor(
    private readonly container: HTMLElement,
    private readonly onChange: (values: object) => void,
  ) {}

  show(root: GroupParameter, values: object): void {
    const { scrollTop } = this.container;
    Object.assign(this, { root, values, plots: [] });
    this.pane?.dispose();
    this.pane = new Pane({ container: this.container });
    this.addFields(this.pane, root, []);
    for (const plot of this.plots) plot();
    this.container.scrollTop = scrollTop;
  }

  private change(path: Path, change: (old: unknown) => unknown): void {
    this.values = changedAt(this.root, this.values, path, change) as object;
    for (const plot of this.plots) plot();
    this.onChange(this.values);
  }

  private add(folder: FolderApi, label: string, parameter: Parameter, path: Path): void {
    const value = valueAt(this.root, this.values, path);
    const set = (changed: unknown): void => this.change(path, () => changed);
    switch (parameter.kind) {
      case 'group':
        if (parameter.fields.length > 0) this.addFields(this.addFolder(folder, label, path), parameter, path);
        return;
      case 'list':
        return this.addList(this.addFolder(folder, label, path), parameter, value as unknown[], path);
      case 'color':
        return addColor(folder, label, parameter, value, set);
      case 'toggle':
        return bind(folder, value, { label }, set);
      case 'number': {
        const components = typeof value === 'number' ? undefined : Array.from(value as ArrayLike<number>);
        if (!components) return bind(folder, value, { label, ...rangeOf(parameter) }, set);
        const inner = this.addFolder(folder, label, path, parameter.columns === 1);
        components.forEach((component, index) => {
          const name = parameter.columns === 1 ? 'xyzw'[index]! : String(index);
          bind(
            inner,
            component,
            { label: name, ...rangeOf(parameter) },
            (changed) => ((components[index] = changed), set([...components])),
          );
        });
      }
    }
  }

  private addFields(folder: FolderApi, group: GroupParameter, path: Path): void {
    for (const { name, parameter } of group.fields) this.add(folder, name, parameter, [...path, name]);
    if (!hasDyeCurve(group)) return;
    const plot = new DyePlot();
    folder.element.lastElementChild!.append(plot.element);
    this.plots.push(() => plot.show(valueAt(this.root, this.values, path) as DyeCurve<number>));
  }

  private addList(folder: FolderApi, { element, max }: ListParameter, items: readonly unknown[], path: Path): void {
    items.forEach((_, index) => this.add(folder, String(index), element, [...path, index]));
    const button = (title: string, change: (old: unknown[]) => unknown[]): void =>
      void folder.addButton({ title }).on('click', () => {
        this.plots = [];
        this.change(path, (old) => change(old as unknown[]));
        this.show(this.root, this.values);
      });
    if (items.length < max)
      button('Add one', (old) => [...old, element.kind === 'group' ? {} : withDefaults(element, undefined)]);
    if (items.length > 0) button('Remove the last', (old) => old.slice(0, -1));
  }

  /** Of a list's elements, only the first starts open. */
  private addFolder(parent: FolderApi, title: string, path: Path, opens = !(Number(path.at(-1)) > 0)): FolderApi {
    const key = JSON.stringify(path);
    const folder = parent.addFolder({ title, expanded: this.expanded.get(key) ?? opens });
    return folder.on('fold', ({ expanded }) => this.expanded.set(key, expanded));
  }
}

function bind<T>(folder: FolderApi, value: T, options: BindingParams, set: (value: T) => void): void {
  const holder = { value };
  folder.addBinding(holder, 'value', options).on('change', () => set(holder.value));
}

function rangeOf({ scalar, min = scalar === 'u32' ? 0 : undefined, max }: NumberParameter): BindingParams {
  // A step would round a float, so it gets only its display from here.
  const precision =
    scalar === 'f32'
      ? { format: (value: number) => String(Number(value.toPrecision(4))), keyScale: 0.01 }
      : { step: 1 };
  return { ...(min !== undefined && { min }), ...(max !== undefined && { max }), ...precision };
}

function addColor(
  folder: FolderApi,
  label: string,
  parameter: ColorParameter,
  value: unknown,
  set: (value: unknown) => void,
): void {
  const channels = toCells(parameter, value);
  if (parameter.colorSpace === 'srgb') return bind(folder, hexOf(channels), { label }, set);
  // A linear colour may be brighter than any picker goes.
  const point = Object.fromEntries(channels.map((channel, index) => ['xyzw'[index], channel]));
  const limits = Object.fromEntries(Object.keys(point).map((axis) => [axis, { min: 0 }]));
  bind(folder, point, { label, ...limits }, (changed) => set(Object.values(changed)));
}
