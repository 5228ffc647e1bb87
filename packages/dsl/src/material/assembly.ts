/** Calls a material's engine, base and effects in their fixed order, to record one pass of one variant. */

import { SHADOW_PASS } from '@mordant/format';
import { filled, VEC2, VEC3, VEC4, type Owner, type RecordRequest, type StageVariable, type Value } from '@mordant/ir';
import { dot, inversesqrt, max } from '../builtins.js';
import { select } from '../control.js';
import { checkKeys, checkSpelling } from '../declarations.js';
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
import { wrap } from '../values/objects.js';
import type { F32, Vec2, Vec3, Vec4 } from '../values/types.js';
import { mutableRecord } from '../variable.js';
import type { MaskAtlas } from './atlas.js';
import type { Base, PassDefinition, PixelContext, SurfaceContext } from './base.js';
import type { Effect, EffectContext } from './effect.js';
import { frameContextOf, instanceColorOf, runAs, runFor } from './engine-calls.js';
import type { Engine } from './engine.js';
import {
  mutableVertex,
  surfaceValues,
  VERTEX_FIELDS,
  type BuildContext,
  type FrameContext,
  type Geometry,
  type PlacedVertex,
  type Vertex,
} from './surface.js';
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

/** This share of the view vector changes no normal, but turns one of length zero to the eye. It costs a pixel nothing. */
const NEGLIGIBLE = 1e-12;

/** The varyings that every material has. Those that nothing reads are dropped. */
type StandardVaryings = {
  [Name in 'position' | 'normal' | 'tangent' as `world${Capitalize<Name>}`]: Vertex[Name];
} & Pick<Vertex, 'uv' | 'uv2'> & { vertexColor: Vec4 };

/** One pixel's state, once the base has made its surface. */
interface Pixel extends Omit<SurfaceContext<Params, None>, 'params'> {
  readonly varyings: FragmentInputs<Varyings>['varyings'];
  readonly masksOf: MasksOf;
}

type MasksOf = (effect: Effect) => Record<string, F32>;

export class Assembly implements Stages<Attributes, Varyings> {
  readonly owner: Owner;
  readonly attributes: readonly StageVariable[];
  /** Passes of one mesh are tested against each other's depth, so their positions must agree exactly. */
  readonly invariant: boolean;
  private readonly effects: readonly Effect[];
  private readonly simplified: readonly string[];
  private readonly build: BuildContext & FrameContext;
  private readonly pass: PassDefinition<Params, None>;
  /** The effect whose `finish` is running. */
  private finishing: Effect | undefined;

  constructor(
    private readonly parts: MaterialParts,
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
    this.build = { tier: variant.tier, options: variant.options, pass: pass.name, ...frameContextOf(parts.engine) };
    this.pass = parts.base.definition.passes?.[pass.name] ?? {};
  }

  vertex(inputs: VertexInputs<Attributes>, recorder: Recorder): VertexOutputs<Varyings> {
    const { engine, base, atlas } = this.parts;
    const placed = runAs(engine, () => engine.definition.vertex({ ...inputs, ...this.build }));
    const vertex = blaming(engine.owner.site, () => mutableVertex(checkPlaced(placed, engine)));
    const masksOf = atlas.sample(recorder, vertex.uv);
    for (const effect of this.effects) {
      runForChanges(effect, () =>
        effect.definition.vertex?.({ ...this.build, ...this.ownContext(effect, masksOf), vertex }),
      );
    }
    runForChanges(base, () => this.pass.vertex?.({ ...this.build, params: this.paramsOf(base), vertex }));
    const { position, normal, tangent, uv, uv2, color } = vertex;
    const standard: StandardVaryings = {
      worldPosition: position,
      worldNormal: normal.add(this.viewFrom(position).mul(NEGLIGIBLE)),
      worldTangent: tangent,
      uv,
      uv2,
      vertexColor: color,
    };
    const taken = Object.keys(placed.varyings ?? {}).find((name) => name in standard);
    if (taken)
      fail('duplicate-name', `Every material already has a varying named \`${taken}\`.`, "Rename the engine's.", {
        site: engine.owner.site,
      });
    return { position: this.clipPosition(vertex), varyings: { ...standard, ...placed.varyings } };
  }

  private clipPosition(vertex: Vertex): Vec4 {
    const { engine, base } = this.parts;
    const project = (position: Vec3): Vec4 =>
      runFor(engine, 'project', VEC4, () => engine.definition.project({ ...this.build, position }));
    if (!this.pass.position) return project(vertex.position);
    const context = { ...this.build, params: this.paramsOf(base), vertex, project };
    return runFor(base, 'position', VEC4, () => this.pass.position?.(context));
  }

  fragment(inputs: FragmentInputs<Varyings>, recorder: Recorder): FragmentOutputs {
    const { engine, base, atlas } = this.parts;
    const geometry = this.geometryOf(inputs);
    const instanceColor = instanceColorOf(engine, { ...this.build, varyings: inputs.varyings });
    const context = { ...this.build, geometry, uv: geometry.uv, view: geometry.view, instanceColor };
    const masksOf = atlas.sample(recorder, geometry.uv);
    const pixel: Pixel = { ...context, surface: this.makeSurface(context), varyings: inputs.varyings, masksOf };
    for (const effect of this.effects)
      runForChanges(effect, () => effect.definition.apply?.({ ...pixel, ...this.ownContext(effect, masksOf) }));
    const output = (color: Vec3): Vec3 => this.output(pixel, color);
    const shade = (): Vec3 => this.shade(pixel);
    const { fragment } = this.pass;
    if (!fragment) return vec4(shade(), pixel.surface.alpha);
    return runAs(base, () => fragment({ ...pixel, params: this.paramsOf(base), shade, output }));
  }

  private viewFrom(position: Vec3): Vec3 {
    const { engine } = this.parts;
    return runFor(engine, 'view', VEC3, () => engine.definition.view({ ...this.build, position }));
  }

  private geometryOf({ varyings, fragCoord, frontFacing }: FragmentInputs<Varyings>): Geometry {
    const { base } = this.parts;
    const standard = varyings as unknown as StandardVaryings;
    const { worldPosition: position, uv, uv2, vertexColor: color } = standard;
    const view = this.viewFrom(position).named('view');
    // As in glTF, the normal, tangent and bitangent of a back face all turn round.
    const side = base.definition.doubleSided ? select(frontFacing, 1, -1).named('side') : undefined;
    const given = side ? standard.worldNormal.mul(side) : standard.worldNormal;
    // Opposite normals can still cancel between two vertices.
    const normal = given.mul(inversesqrt(max(dot(given, given), 1e-30))).named('vertexNormal');
    const tangent = side ? standard.worldTangent.mul(side) : standard.worldTangent;
    return Object.freeze({
      position,
      normal,
      tangent,
      uv,
      uv2,
      color,
      view,
      fragCoord: this.inViewport(fragCoord),
      frontFacing,
    });
  }

  private inViewport(fragCoord: Vec4): Vec4 {
    const { engine } = this.parts;
    if (!engine.definition.viewportOrigin) return fragCoord;
    const origin = runFor<Vec2>(engine, 'viewportOrigin', VEC2, () => engine.definition.viewportOrigin?.());
    return vec4(fragCoord.xy.sub(origin), fragCoord.zw);
  }

  private makeSurface(context: Omit<PixelContext<Params>, 'params'>): Pixel['surface'] {
    const { base } = this.parts;
    const fields = runAs(base, () => base.definition.surface({ ...context, params: this.paramsOf(base) }));
    const values = blaming(base.owner.site, () => surfaceValues(fields, context.geometry));
    for (const effect of this.effects) checkFields(effect, base, values);
    const followed = this.parts.fieldUses.follow(base.owner, Object.keys(fields));
    return mutableRecord('The surface', values, (access, field) => {
      if (access === 'read') followed.read(field);
      else if (this.finishing) followed.setAfterLighting(this.finishing.owner, field);
    });
  }

  private shade(pixel: Pixel): Vec3 {
    const { engine, base } = this.parts;
    const context = { ...pixel, params: this.paramsOf(base) };
    const respond = (hook: 'direct' | 'ambient' | 'unlit', call: () => Vec3 | undefined): Vec3 =>
      base.definition[hook] ? runFor(base, hook, VEC3, call) : wrap(filled(VEC3, 0));
    const reflected = runFor<Vec3>(engine, 'light', VEC3, () =>
      engine.definition.light({
        ...pixel,
        direct(light) {
          checkSpelling('A light', light, ['direction', 'color', 'shadow']);
          return respond('direct', () => base.definition.direct?.({ ...context, light }));
        },
        ambient(environment) {
          checkSpelling('An environment', environment, ['diffuse', 'specular', 'splitSum']);
          return respond('ambient', () => base.definition.ambient?.({ ...context, environment }));
        },
      }),
    );
    const total = reflected.add(respond('unlit', () => base.definition.unlit?.(context))).add(pixel.surface.emissive);
    const lit = mutableRecord<{ color: Vec3 }>('`lit`', { color: toType(total.named('lit'), VEC3, 'The light') });
    for (const effect of this.effects) {
      this.finishing = effect;
      runForChanges(effect, () =>
        effect.definition.finish?.({ ...pixel, ...this.ownContext(effect, pixel.masksOf), lit }),
      );
    }
    this.finishing = undefined;
    return this.output(pixel, lit.color);
  }

  private output(pixel: Pixel, color: Vec3): Vec3 {
    const { engine } = this.parts;
    const { definition } = engine;
    return runFor(engine, 'output', VEC3, () => (definition.output ? definition.output({ ...pixel, color }) : color));
  }

  private ownContext(effect: Effect, masksOf: MasksOf): EffectContext<string> & { params: ParamValues<Params> } {
    return { params: this.paramsOf(effect), masks: masksOf(effect), simple: this.simplified.includes(effect.name) };
  }

  private paramsOf({ owner }: Base | Effect): ParamValues<Params> {
    return this.parts.parameterBlock.read<Record<string, ParamValues<Params>>>()[owner.name]!;
  }
}

function runForChanges(part: Base | Effect, callback: () => unknown): void {
  const { name, site } = part.owner;
  refuseResult(runAs(part, callback), `\`${name}\``, site, 'Assign it to a field, as in `surface.albedo = …`.');
}

/** An engine may spread its attributes into the vertex, whether or not they are fields of one. */
function checkPlaced(placed: PlacedVertex, { attributes }: Engine): PlacedVertex {
  const fields = [...VERTEX_FIELDS, 'varyings'];
  const spread = Object.keys(Object(placed) as object).filter(
    (key) => !fields.includes(key) && attributes.some(({ name }) => name === key),
  );
  checkKeys(
    "The result of the engine's `vertex`",
    placed,
    [...fields, ...spread],
    ['position', 'normal', 'tangent', 'uv'],
  );
  return placed;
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
