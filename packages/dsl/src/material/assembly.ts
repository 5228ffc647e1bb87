/** Calls a material's engine, base and effects in their fixed order, to record one pass of one variant. */

import { filled, type Owner, type RecordRequest, type StageVariable, type Value } from '@mordant/ir';
import { normalize } from '../builtins.js';
import { blaming, fail } from '../errors.js';
import type { Params, ParamValues } from '../param.js';
import { toType } from '../recording/operands.js';
import { requireRecorder, type Recorder } from '../recording/recorder.js';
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
import type { F32, Vec3 } from '../values/aliases.js';
import { vec4 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import { mutableRecord } from '../variable.js';
import type { MaskAtlas } from './atlas.js';
import type { Base, PassDefinition, PixelContext, SurfaceContext } from './base.js';
import type { Effect } from './effect.js';
import type { Engine } from './engine.js';
import { mutableVertex, surfaceValues, VEC3, type BuildContext, type Geometry, type Vertex } from './surface.js';

export interface MaterialParts {
  readonly owner: Owner;
  readonly engine: Engine;
  readonly base: Base;
  readonly effects: readonly Effect[];
  readonly atlas: MaskAtlas;
  readonly parameterBlock: ParameterLayout;
}

/** One pixel's state, once the base has made its surface. */
interface Pixel extends Omit<SurfaceContext<Params, None>, 'params'> {
  readonly varyings: FragmentInputs<Varyings>['varyings'];
  masksOf(effect: Effect): Record<string, F32>;
}

export class Assembly implements Stages<Attributes, Varyings> {
  readonly owner: Owner;
  readonly attributes: readonly StageVariable[];
  /** Passes of one mesh are tested against each other's depth, so their positions must agree exactly. */
  readonly invariant: boolean;
  private readonly effects: readonly Effect[];
  private readonly build: BuildContext;
  private readonly pass: PassDefinition<Params, None>;

  constructor(
    private readonly parts: MaterialParts,
    { variant, pass, without }: RecordRequest,
  ) {
    this.owner = parts.owner;
    this.attributes = parts.engine.attributes;
    this.invariant = parts.base.passes.length > 1;
    this.effects = parts.effects.filter(
      (effect) => variant.effects.includes(effect.summary) && !without.includes(effect.name),
    );
    this.build = { tier: variant.tier, options: variant.options, pass: pass.name };
    this.pass = parts.base.definition.passes?.[pass.name] ?? {};
  }

  vertex(inputs: VertexInputs<Attributes>, recorder: Recorder): VertexOutputs<Varyings> {
    const { engine, base, atlas } = this.parts;
    const placed = run(engine, () => engine.definition.vertex({ ...inputs, ...this.build }));
    const vertex = blaming(engine.owner.site, () => mutableVertex(placed));
    const masksOf = atlas.sample(recorder, vertex.uv);
    for (const effect of this.effects) {
      runForChanges(effect, () =>
        effect.definition.vertex?.({ ...this.build, params: this.paramsOf(effect), masks: masksOf(effect), vertex }),
      );
    }
    runForChanges(base, () => this.pass.vertex?.({ ...this.build, params: this.paramsOf(base), vertex }));
    const { position, normal, tangent, uv } = vertex;
    const standard = { worldPosition: position, worldNormal: normal, worldTangent: tangent, uv };
    const taken = Object.keys(placed.varyings ?? {}).find((name) => name in standard);
    if (taken)
      fail('duplicate-name', `Every material already has a varying named \`${taken}\`.`, "Rename the engine's.", {
        site: engine.owner.site,
      });
    return {
      position: run(engine, () => engine.definition.project({ ...this.build, position })),
      varyings: { ...standard, ...placed.varyings },
    };
  }

  fragment(inputs: FragmentInputs<Varyings>, recorder: Recorder): FragmentOutputs {
    const { base, atlas } = this.parts;
    const geometry = this.geometryOf(inputs);
    const context = { ...this.build, geometry, uv: geometry.uv, view: geometry.view };
    const masksOf = atlas.sample(recorder, geometry.uv);
    const pixel: Pixel = { ...context, surface: this.makeSurface(context), varyings: inputs.varyings, masksOf };
    for (const effect of this.effects)
      runForChanges(effect, () => effect.definition.apply?.(this.effectContext(effect, pixel)));
    const shade = (): Vec3 => this.shade(pixel);
    const { fragment } = this.pass;
    if (!fragment) return vec4(shade(), pixel.surface.alpha);
    return run(base, () => fragment({ ...pixel, params: this.paramsOf(base), shade }));
  }

  private geometryOf({ varyings, fragCoord, frontFacing }: FragmentInputs<Varyings>): Geometry {
    const { engine } = this.parts;
    const { worldPosition, worldNormal, worldTangent, uv } = varyings as unknown as {
      [Name in 'position' | 'normal' | 'tangent' as `world${Capitalize<Name>}`]: Vertex[Name];
    } & Pick<Vertex, 'uv'>;
    const view = runForVector(engine, 'view', () =>
      engine.definition.view({ ...this.build, position: worldPosition }),
    ).named('view');
    const normal = normalize(worldNormal).named('vertexNormal');
    return Object.freeze({ position: worldPosition, normal, tangent: worldTangent, uv, view, fragCoord, frontFacing });
  }

  private makeSurface(context: Omit<PixelContext<Params>, 'params'>): Pixel['surface'] {
    const { base } = this.parts;
    const fields = run(base, () => base.definition.surface({ ...context, params: this.paramsOf(base) }));
    const values = blaming(base.owner.site, () => surfaceValues(fields, context.geometry));
    for (const effect of this.effects) checkFields(effect, base, values);
    return mutableRecord('The surface', values);
  }

  private shade(pixel: Pixel): Vec3 {
    const { engine, base } = this.parts;
    const context = { ...pixel, params: this.paramsOf(base) };
    const respond = (hook: 'direct' | 'ambient' | 'unlit', call: () => Vec3 | undefined): Vec3 =>
      base.definition[hook] ? runForVector(base, hook, call) : wrap(filled(VEC3, 0));
    const reflected = runForVector(engine, 'light', () =>
      engine.definition.light({
        ...pixel,
        direct: (light) => respond('direct', () => base.definition.direct?.({ ...context, light })),
        ambient: (environment) => respond('ambient', () => base.definition.ambient?.({ ...context, environment })),
      }),
    );
    const total = reflected.add(respond('unlit', () => base.definition.unlit?.(context))).add(pixel.surface.emissive);
    const lit = mutableRecord<{ color: Vec3 }>('`lit`', { color: toType(total.named('lit'), VEC3, 'The light') });
    for (const effect of this.effects)
      runForChanges(effect, () => effect.definition.finish?.({ ...this.effectContext(effect, pixel), lit }));
    const { color } = lit;
    return runForVector(engine, 'output', () =>
      engine.definition.output ? engine.definition.output({ ...pixel, color }) : color,
    );
  }

  private effectContext(effect: Effect, pixel: Pixel): Parameters<NonNullable<Effect['definition']['apply']>>[0] {
    return { ...pixel, params: this.paramsOf(effect), masks: pixel.masksOf(effect) };
  }

  private paramsOf({ owner }: Base | Effect): ParamValues<Params> {
    return this.parts.parameterBlock.read<Record<string, ParamValues<Params>>>()[owner.name]!;
  }
}

const run = <T>({ owner }: Engine | Base | Effect, callback: () => T): T =>
  requireRecorder('A material').runAs(owner, callback);

function runForChanges(part: Base | Effect, callback: () => unknown): void {
  const { name, site } = part.owner;
  refuseResult(run(part, callback), `\`${name}\``, site, 'Assign it to a field, as in `surface.albedo = …`.');
}

function runForVector(part: Engine | Base, hook: string, callback: () => unknown): Vec3 {
  const result = run(part, callback);
  return wrap(blaming(part.owner.site, () => toType(result, VEC3, `The result of \`${hook}\``)));
}

function checkFields(effect: Effect, base: Base, surface: Readonly<Record<string, Value>>): void {
  const missing = effect.fields.find(({ name, type }) => surface[name]?.type !== type);
  if (!missing) return;
  fail(
    'unknown-field',
    `Effect \`${effect.name}\` needs the surface field \`${missing.name}: ${missing.type.name}\`, which base \`${base.owner.name}\` does not have.`,
    "Use a base that has it, or return it from the base's `surface`.",
    { site: effect.owner.site },
  );
}
