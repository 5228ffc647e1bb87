/** Calls a material's engine, base and effects in their fixed order, to record one pass of one variant. */

import { SHADOW_PASS } from '@mordant/format';
import { isFilledWith, VEC3, VEC4, type Owner, type RecordRequest, type StageVariable } from '@mordant/ir';
import { blaming, fail } from '../errors.js';
import type { Params, ParamValues } from '../param.js';
import { toType } from '../recording/operands.js';
import type { Recorder } from '../recording/recorder.js';
import { refuseResult } from '../recording/results.js';
import type { ParameterLayout } from '../shaders/parameter-block.js';
import type { None } from '../shaders/program.js';
import type {
  Attributes,
  FragmentInputs,
  FragmentOutputs,
  Stages,
  Varyings,
  VertexInputs,
  VertexOutputs,
} from '../shaders/stages.js';
import { vec4 } from '../values/constructors.js';
import { unassignable } from '../values/read-only.js';
import type { F32, Formula, Vec3, Vec4 } from '../values/types.js';
import { mutableRecord } from '../variable.js';
import type { MaskAtlas } from './atlas.js';
import type { Base, PassDefinition, PixelContext, SurfaceContext, VertexContext } from './base.js';
import type { ColorRecord, Effect, EffectContext } from './effect.js';
import { frameContextOf, instanceColorOf, runAs, runFor, screenContextOf } from './engine-calls.js';
import type { Engine } from './engine.js';
import { checkFields, zeroed } from './fields.js';
import {
  checkPlaced,
  geometryOf,
  instanceIndexOf,
  objectSpaceOf,
  varyingsOf,
  vertexMatrixOf,
  withObjectSpace,
} from './geometry.js';
import { Lineage, type OwnContext } from './lineage.js';
import { checkSource, typed, type Source } from './light-sources.js';
import { mutableVertex, type BuildContext } from './surface.js';
import type { FieldUses } from './unread-fields.js';

export interface MaterialParts {
  readonly owner: Owner;
  readonly engine: Engine;
  readonly base: Base;
  readonly effects: readonly Effect[];
  readonly atlas: MaskAtlas;
  readonly parameterBlock: ParameterLayout;
  readonly fieldUses: FieldUses;
}

type MasksOf = (effect: Effect) => Record<string, F32>;

/** One vertex's state, once the engine has placed it. */
type Placed = Omit<VertexContext<Params>, 'params'>;

/** One pixel's state, once the base has made its surface. */
export interface Pixel extends Omit<SurfaceContext<Params, None>, 'params'> {
  readonly varyings: FragmentInputs<Varyings>['varyings'];
  readonly masksOf: MasksOf;
  readonly lineage: Lineage;
}

type PixelHook = 'apply' | 'direct' | 'ambient' | 'finish';

/** Two parts may give their varyings the same name. */
const varyingName = ({ owner }: Base | Effect, name: string): string => `${owner.kind}.${owner.name}.${name}`;

export class Assembly implements Stages<Attributes, Varyings> {
  readonly owner: Owner;
  readonly attributes: readonly StageVariable[];
  /** Passes of one mesh are tested against each other's depth, so their positions must agree exactly. */
  readonly invariant: boolean;
  protected readonly effects: readonly Effect[];
  private readonly simplified: readonly string[];
  private readonly build: BuildContext;
  /** The surface's fields that may be other than zero, as far as the pixel has been recorded. */
  protected nonZeroFields = new Set<string>();
  /** The effect's callback that is running for a pixel. */
  private running: { readonly effect: Effect; readonly hook: PixelHook } | undefined;

  constructor(
    protected readonly parts: MaterialParts,
    { variant, pass, without }: RecordRequest,
  ) {
    this.owner = parts.owner;
    this.attributes = parts.engine.attributes;
    this.invariant =
      pass.name !== SHADOW_PASS && parts.base.passes.filter(({ name }) => name !== SHADOW_PASS).length > 1;
    this.effects = parts.effects.filter(
      (effect) => variant.effects.includes(effect.summary) && !without.includes(effect.name),
    );
    this.simplified = variant.simplified;
    this.build = { tier: variant.tier, options: variant.options, pass: pass.name };
  }

  vertex(inputs: VertexInputs<Attributes>, recorder: Recorder): VertexOutputs<Varyings> {
    const { engine, base, atlas } = this.parts;
    const { vertexIndex, instanceIndex } = inputs;
    const frame = { ...this.build, ...frameContextOf(engine, this.build, instanceIndex) };
    const result = runAs(engine, () => engine.definition.vertex({ ...inputs, ...frame }));
    const vertex = blaming(engine.owner.site, () => mutableVertex(checkPlaced(result, engine)));
    const space = blaming(engine.owner.site, () => objectSpaceOf(result, inputs));
    const geometry = withObjectSpace({}, space, engine);
    const placed: Placed = {
      ...frame,
      vertex,
      vertexIndex,
      geometry,
      vertexMatrix: () => vertexMatrixOf(result, engine),
    };
    const masksOf = atlas.sample(recorder, vertex.uv);
    const ofParts = [
      ...base.lineage.flatMap((part) => this.moveVertex(part, placed)),
      ...this.effects.flatMap((part) => this.moveVertex(part, { ...placed, ...this.effectContext(part, masksOf) })),
    ];
    const mover = this.passCallback('vertex');
    if (mover) runForChanges(mover.base, () => mover.pass.vertex?.({ ...placed, params: mover.params }));
    const varyings = varyingsOf(engine, frame, { vertex, space, instanceIndex, own: result.varyings });
    return { position: this.clipPosition(placed), varyings: { ...varyings, ...Object.fromEntries(ofParts) } };
  }

  /** Returns the part's varyings. */
  private moveVertex(part: Base | Effect, placed: Placed): [string, Varyings[string]][] {
    if (!part.definition.vertex) return [];
    const varyings = mutableRecord<Varyings>('`varyings`', zeroed(part.varyings));
    runForChanges(part, () => part.definition.vertex?.({ ...placed, params: this.paramsOf(part), varyings } as never));
    return part.varyings.map(({ name }) => [varyingName(part, name), varyings[name]!]);
  }

  private clipPosition(placed: Placed): Vec4 {
    const { engine } = this.parts;
    const project = (given: Formula<Vec3>): Vec4 => {
      const position = typed<Vec3>(given, VEC3, 'The position');
      return runFor(engine, 'project', VEC4, () => engine.definition.project({ ...placed, position }));
    };
    const own = this.passCallback('position');
    if (!own) return project(placed.vertex.position);
    return runFor(own.base, 'position', VEC4, () => own.pass.position?.({ ...placed, params: own.params, project }));
  }

  fragment(inputs: FragmentInputs<Varyings>, recorder: Recorder): FragmentOutputs {
    const { engine, base, atlas } = this.parts;
    const frame = { ...this.build, ...frameContextOf(engine, this.build, instanceIndexOf(inputs)) };
    const geometry = geometryOf(engine, frame, inputs, base.setting('doubleSided') ?? false);
    const context = {
      ...frame,
      ...screenContextOf(engine, frame, geometry),
      geometry,
      uv: geometry.uv,
      view: geometry.view,
      instanceColor: instanceColorOf(engine, { ...frame, varyings: inputs.varyings }),
    };
    const masksOf = atlas.sample(recorder, geometry.uv);
    const { varyings } = inputs;
    const lineage = new Lineage(base.lineage, (part) => this.ownContext(part, varyings));
    const pixel: Pixel = { ...context, surface: this.makeSurface(lineage, context), varyings, masksOf, lineage };
    this.runEffects('apply', pixel);
    const output = (color: Formula<Vec3>): Vec3 => this.output(pixel, typed(color, VEC3, 'The colour'));
    const shade = (): Vec3 => this.shade(pixel);
    const own = this.passCallback('fragment');
    if (!own) return vec4(shade(), pixel.surface.alpha);
    return runAs(own.base, () => own.pass.fragment!({ ...pixel, params: own.params, shade, output }));
  }

  private makeSurface(lineage: Lineage, context: Omit<PixelContext<Params>, 'params'>): Pixel['surface'] {
    const followed = this.parts.fieldUses.follow();
    const ofBases = lineage.surface(context, followed);
    const values = { ...ofBases };
    // The first to bring a field gives it its type, so that a later part which disagrees gets the blame.
    for (const { addedFields } of this.effects)
      Object.assign(values, zeroed(addedFields.filter(({ name }) => !Object.hasOwn(values, name))));
    for (const { owner, fields, addedFields } of this.effects)
      checkFields(owner, [...fields, ...addedFields], this.parts.base.owner, values);
    this.nonZeroFields = new Set(Object.keys(values).filter((field) => !isFilledWith(values[field]!, 0)));
    return mutableRecord('The surface', values, (access, field) => {
      if (access === 'write') this.nonZeroFields.add(field);
      const { effect, hook = 'apply' } = this.running ?? {};
      if (access === 'read') followed.read(field);
      else if (hook === 'finish') followed.setAfterLighting(effect!.owner, field);
      else if (hook !== 'apply') failWhileLighting(hook, field);
    });
  }

  /** The light that the surface reflects, from all the engine's sources. */
  protected reflect(pixel: Pixel): Vec3 {
    const { engine } = this.parts;
    return runFor<Vec3>(engine, 'light', VEC3, () =>
      engine.definition.light({
        ...pixel,
        direct: (light) => this.respond('direct', pixel, checkSource({ light })),
        ambient: (environment) => this.respond('ambient', pixel, checkSource({ environment })),
      }),
    );
  }

  private shade(pixel: Pixel): Vec3 {
    const total = this.reflect(pixel)
      .add(pixel.lineage.respond('unlit', pixel, {}))
      .add(pixel.surface.emissive);
    const lit = colorRecord('`lit`', total.named('lit'));
    this.runEffects('finish', pixel, { lit });
    return this.output(pixel, lit.color);
  }

  protected respond(hook: 'direct' | 'ambient', pixel: Pixel, source: Source): Vec3 {
    const answer = pixel.lineage.respond(hook, pixel, source);
    if (!this.effects.some(({ definition }) => definition[hook])) return answer;
    const response = colorRecord('`response`', answer);
    this.runEffects(hook, pixel, { ...source, response });
    return response.color;
  }

  private runEffects(hook: PixelHook, pixel: Pixel, more: object = {}): void {
    for (const effect of this.effects) {
      if (!effect.definition[hook]) continue;
      const own = { ...this.ownContext(effect, pixel.varyings), ...this.effectContext(effect, pixel.masksOf) };
      this.running = { effect, hook };
      runForChanges(effect, () => effect.definition[hook]?.({ ...pixel, ...own, ...more } as never), ASSIGNED_BY[hook]);
      this.running = undefined;
    }
  }

  private output(pixel: Pixel, color: Vec3): Vec3 {
    const { engine } = this.parts;
    const { definition } = engine;
    return runFor(engine, 'output', VEC3, () => (definition.output ? definition.output({ ...pixel, color }) : color));
  }

  /** Of the nearest base that gives this callback for the pass. */
  protected passCallback(
    hook: 'vertex' | 'position' | 'fragment',
  ): { base: Base; pass: PassDefinition<Params, None>; params: ParamValues<Params> } | undefined {
    const { pass } = this.build;
    const base = this.parts.base.lineage.findLast(({ definition }) => definition.passes?.[pass]?.[hook]);
    return base && { base, pass: base.definition.passes![pass]!, params: this.paramsOf(base) };
  }

  private ownContext(part: Base | Effect, varyings: Pixel['varyings']): OwnContext {
    const own = part.varyings.map(({ name }) => [name, varyings[varyingName(part, name)]]);
    const fix =
      'Assign to it in `vertex`. To pass a value between the callbacks of a pixel, use a field of the surface.';
    return { params: this.paramsOf(part), varyings: unassignable('varyings', Object.fromEntries(own), fix) };
  }

  private effectContext(effect: Effect, masksOf: MasksOf): EffectContext<string> {
    return { masks: masksOf(effect), simple: this.simplified.includes(effect.name) };
  }

  private paramsOf({ owner }: Base | Effect): ParamValues<Params> {
    return this.parts.parameterBlock.read<Record<string, ParamValues<Params>>>()[owner.name]!;
  }
}

const ASSIGNED_BY = {
  apply: 'surface.albedo',
  direct: 'response.color',
  ambient: 'response.color',
  finish: 'lit.color',
};

const colorRecord = (subject: string, color: Vec3): ColorRecord =>
  mutableRecord(subject, { color: toType(color, VEC3, 'The light') });

function runForChanges(part: Base | Effect, callback: () => unknown, example = 'vertex.position'): void {
  const { name, site } = part.owner;
  refuseResult(runAs(part, callback), `\`${name}\``, site, `Assign it to a field, as in \`${example} = …\`.`);
}

/** Engines differ in the order of their lights, so no light may see what another has left. */
function failWhileLighting(hook: string, field: string): never {
  return fail(
    'read-only',
    `An effect's \`${hook}\` cannot set \`surface.${field}\`, since the base has already responded to this light.`,
    'Set it in `apply`, or change `response.color`.',
  );
}
