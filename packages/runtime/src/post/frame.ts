/** What both back ends do to run a post chain: keep its targets, and choose its steps. */

import {
  cellCountOf,
  scaledSide,
  SCREEN_BLOCK,
  type GroupParameter,
  type PostFormat,
  type PostPlan,
  type VariantManifest,
} from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { Material, PreparedPass } from '../drawing/material.js';
import type { Resources } from '../drawing/resources.js';
import { suitOutput, type OutputTarget } from './output.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A texture, and the back end's way of drawing into it. */
export interface Surface<Texture, Attachment> extends Size {
  readonly texture: Texture & object;
  readonly attachment: Attachment;
}

export interface SurfaceMaker<Texture, Attachment> {
  create(format: PostFormat, size: Size): Surface<Texture, Attachment>;
  destroy(this: void, surface: Surface<Texture, Attachment>): void;
}

export interface ReadyStep<Texture, Attachment> {
  readonly pass: string;
  /** Undefined for the step that draws the output. */
  readonly surface: Surface<Texture, Attachment> | undefined;
  /** As the plan's `runsWhen`, with the cell of each switch. */
  readonly switches: readonly (readonly number[])[];
}

interface Frame<Texture, Attachment> extends Size {
  readonly variant: VariantManifest;
  readonly steps: readonly ReadyStep<Texture, Attachment>[];
  readonly inputs: readonly string[];
  /** The one that the output was last suited to. */
  target?: OutputTarget;
  /** By the name of each texture that it has set. */
  readonly bound: ReadonlyMap<string, Texture>;
  readonly surfaces: readonly Surface<Texture, Attachment>[];
}

type Chain<Texture> = Material<ShaderTypes, Texture, PreparedPass>;

/** Each target is among the textures of its material, so it is freed, or lost, along with that. */
export class Frames<Texture, Attachment> {
  readonly #frames = new WeakMap<object, Frame<Texture, Attachment>>();
  readonly #resources: Resources;
  readonly #maker: SurfaceMaker<Texture, Attachment>;

  constructor(resources: Resources, maker: SurfaceMaker<Texture, Attachment>) {
    this.#resources = resources;
    this.#maker = maker;
  }

  /** It makes nothing unless the size, the tier, the build or the context has changed. */
  stepsOf(
    material: object,
    width: number,
    height: number,
    target: OutputTarget,
  ): readonly ReadyStep<Texture, Attachment>[] {
    const chain = material as Chain<Texture>;
    let frame = this.#frames.get(chain);
    if (frame?.variant !== chain.variant || frame.width !== width || frame.height !== height || !this.#isWhole(frame)) {
      if (frame) this.#release(chain, frame);
      this.#frames.set(chain, (frame = this.#prepare(chain, { width, height })));
    }
    if (frame.target !== target) suitOutput(chain, target);
    frame.target = target;
    for (const input of frame.inputs) checkInput(chain, input, frame);
    return frame.steps;
  }

  #isWhole({ surfaces }: Frame<Texture, Attachment>): boolean {
    for (const { texture } of surfaces) if (!this.#resources.get(texture, '')) return false;
    return true;
  }

  #release(chain: Chain<Texture>, { bound, surfaces }: Frame<Texture, Attachment>): void {
    this.#frames.delete(chain);
    for (const name of bound.keys()) if (chain.textures.has(name)) chain.setTexture(name, undefined);
    for (const { texture } of surfaces) this.#resources.free(texture);
  }

  #prepare(chain: Chain<Texture>, size: Size): Frame<Texture, Attachment> {
    const { variant, manifest } = chain;
    const { targets, steps } = checkedPlanOf(chain, size);
    const surfaces = new Map<string, Surface<Texture, Attachment>>();
    for (const { name, role, format, scale } of targets) {
      if (role !== 'intermediate') continue;
      const scaled = { width: scaledSide(size.width, scale), height: scaledSide(size.height, scale) };
      const surface = this.#maker.create(format, scaled);
      surfaces.set(name, this.#resources.keep(surface.texture, '', surface, this.#maker.destroy));
    }
    const [bound, inputs] = [new Map<string, Texture>(), new Set<string>()];
    for (const { texture, target } of steps.flatMap(({ reads }) => reads)) {
      if (surfaces.has(target)) bound.set(texture, surfaces.get(target)!.texture);
      else inputs.add(texture);
    }
    for (const [name, texture] of bound) chain.setTexture(name, texture);
    if (variant.passes.some(({ blocks }) => blocks.some(({ name }) => name === SCREEN_BLOCK)))
      chain.block(SCREEN_BLOCK).set({ size: [size.width, size.height] });
    const ready = steps.map(({ pass, target, runsWhen = [[]] }) => ({
      pass,
      surface: surfaces.get(target),
      switches: runsWhen.map((names) => names.map((name) => cellOfSwitch(manifest.parameters, name))),
    }));
    return { ...size, variant, steps: ready, inputs: [...inputs], bound, surfaces: [...surfaces.values()] };
  }
}

function checkedPlanOf(
  { variant, manifest }: Pick<Material, 'variant' | 'manifest'>,
  { width, height }: Size,
): PostPlan {
  if (!variant.plan) throw new Error(`${manifest.name} is not a post chain.`);
  if (![width, height].every((side) => Number.isInteger(side) && side > 0))
    throw new Error(`A post chain cannot draw ${width} by ${height} pixels.`);
  return variant.plan;
}

/** WebGL2's own textures, and WebGPU's views, do not tell their size. */
function checkInput({ textures, manifest }: Pick<Material, 'textures' | 'manifest'>, name: string, size: Size): void {
  const given = textures.get(name) as Partial<Size> | undefined;
  if (!given) throw new Error(`Give ${manifest.name} its ${name}, with setTexture.`);
  if (given.width !== undefined && (given.width !== size.width || given.height !== size.height))
    throw new Error(`The ${name} of ${manifest.name} must have the output's size, ${size.width} by ${size.height}.`);
}

/** Each pass has a group of parameters. */
function cellOfSwitch({ fields }: GroupParameter, pass: string): number {
  const before = (all: GroupParameter['fields'], name: string): number =>
    cellCountOf({
      kind: 'group',
      fields: all.slice(
        0,
        all.findIndex((field) => field.name === name),
      ),
    });
  const group = fields.find(({ name }) => name === pass)!.parameter as GroupParameter;
  return before(fields, pass) + before(group.fields, 'enabled');
}

/** In plain loops, since a callback that held `cells` would be garbage. */
export function isNeeded({ switches }: Pick<ReadyStep<never, never>, 'switches'>, cells: ArrayLike<number>): boolean {
  for (const list of switches) {
    let on = 0;
    while (on < list.length && cells[list[on]!]) on++;
    if (on === list.length) return true;
  }
  return false;
}
