/** Records one pass for a host: the material's own code, between the host's inputs and outputs, with one light. */

import {
  filled,
  HOST_VARIABLES,
  lackedBy,
  ShaderError,
  U32,
  type Drawn,
  type Host,
  type HostValue,
  type Module,
  type Owner,
  type RecordRequest,
  type StageVariable,
} from '@mordant/ir';
import { narrowAccess } from '../../compute/narrow-access.js';
import { blaming, diagnose } from '../../errors.js';
import { recordModule } from '../../recording/module.js';
import { toType } from '../../recording/operands.js';
import { requireRecorder, type Recorder } from '../../recording/recorder.js';
import { checkFragmentOutputs, readInputs, storeVaryings, type FragmentOutputs } from '../../shaders/stages.js';
import { f32, vec2, vec3 } from '../../values/constructors.js';
import { wrap } from '../../values/objects.js';
import type { F32, Vec3 } from '../../values/types.js';
import { Assembly, type MaterialParts, type Pixel } from '../assembly.js';
import { runAs } from '../engine-calls.js';
import { checkSource } from '../light-sources.js';
import { withChanges } from '../lineage.js';
import { hostInput } from './stand-in.js';

/** The varyings of every material that a host interpolates by itself. */
const INTERPOLATED = Object.entries({
  worldPosition: 'position',
  worldNormal: 'normal',
  worldTangent: 'tangent',
  uv: 'uv',
  uv2: 'uv2',
  vertexColor: 'color',
} as const);

function give(outputs: { readonly [Name in HostValue]?: unknown }): void {
  for (const [name, value] of Object.entries(outputs)) {
    const variable = HOST_VARIABLES.output[name as HostValue];
    requireRecorder('A material').store(variable, toType(value, variable.type, `\`${name}\``));
  }
}

export class HostedAssembly extends Assembly {
  private hasReflected = false;

  constructor(
    parts: MaterialParts,
    private readonly request: RecordRequest,
    private readonly host: Host,
  ) {
    super(parts, request);
  }

  record(): Drawn<Module> {
    const { owner, request } = this;
    try {
      let varyings: StageVariable[] = [];
      const vertex = recordModule('vertex', owner, request, (recorder) => {
        varyings = this.recordVertex(recorder);
      });
      const fragment = recordModule('fragment', owner, request, (recorder) => this.recordFragment(recorder, varyings));
      return { vertex: narrowAccess(vertex), fragment: narrowAccess(fragment) };
    } catch (thrown) {
      throw new ShaderError(...diagnose(thrown));
    }
  }

  /** Returns the material's own varyings. */
  private recordVertex(recorder: Recorder): StageVariable[] {
    const inputs = { attributes: {}, vertexIndex: hostInput('vertexIndex'), instanceIndex: wrap(filled(U32, 0)) };
    const { position, varyings = {} } = recorder.runAs(this.owner, () => this.vertex(inputs as never, recorder));
    give(Object.fromEntries(INTERPOLATED.map(([varying, name]) => [name, varyings[varying]])));
    if (this.passCallback('position')) give({ clipPosition: position });
    const own = Object.entries(varyings).filter(([name]) => !INTERPOLATED.some(([varying]) => varying === name));
    return storeVaryings(recorder, Object.fromEntries(own));
  }

  private recordFragment(recorder: Recorder, own: readonly StageVariable[]): void {
    const varyings = {
      ...readInputs<object>(
        recorder,
        own.map((varying) => ({ ...varying, space: 'input' })),
      ),
      ...Object.fromEntries(INTERPOLATED.map(([varying, name]) => [varying, hostInput(name)])),
    };
    const inputs = { varyings, fragCoord: hostInput('fragCoord'), frontFacing: hostInput('frontFacing') };
    this.hasReflected = false;
    const outputs = recorder.runAs(this.owner, () => this.fragment(inputs as never, recorder));
    const { base = this.parts.base } = this.passCallback('fragment') ?? {};
    runAs(base, () => blaming(this.owner.site, () => this.giveColor(outputs, recorder, base.owner)));
  }

  private giveColor(outputs: FragmentOutputs, recorder: Recorder, base: Owner): void {
    const { colors, depth } = checkFragmentOutputs(outputs, this.request.pass.state);
    const [color] = colors;
    if (colors.length > 1) this.refuse(base, 'several colour targets');
    if (color && color.type !== HOST_VARIABLES.output.color.type) this.refuse(base, 'a colour target of integers');
    if (color) give({ emissive: wrap(recorder.swizzle(color, [0, 1, 2])), alpha: wrap(recorder.extract(color, 3)) });
    if (depth !== undefined) give({ depth });
  }

  protected override reflect(pixel: Pixel): Vec3 {
    const { base, engine } = this.parts;
    const ambient = this.effects.find(({ definition }) => definition.ambient);
    if (ambient) this.refuse(ambient.owner, "a hook on the ambient light, for the effect's `ambient`");
    const responders = [...base.lineage, ...this.effects];
    if (!responders.some(({ definition }) => definition.direct ?? definition.ambient)) return vec3(0);
    if (this.hasReflected) this.refuse(base.owner, 'a way to light a pixel twice, for a second call of `shade`');
    this.hasReflected = true;
    const reflected = super.reflect(pixel);
    return runAs(engine, () => {
      if (this.isStandard(pixel)) {
        this.giveStandardSurface(pixel);
        return reflected;
      }
      this.giveOwnResponse(pixel);
      return reflected.add(this.giveAmbientSurface(pixel));
    });
  }

  /** The claim is that of the last base to change the response. */
  private isStandard({ surface }: Pixel): boolean {
    const { definition, owner } =
      this.parts.base.lineage.findLast(
        (base) => base.definition.standardModel ?? base.definition.direct ?? base.definition.ambient,
      ) ?? this.parts.base;
    const { standardModel } = definition;
    if (!standardModel || this.effects.some((effect) => effect.definition.direct)) return false;
    const { unless = [] } = standardModel;
    // To read a misspelt field is an error.
    blaming(owner.site, () => unless.forEach((field) => Reflect.get(surface, field)));
    return !unless.some((field) => this.nonZeroFields.has(field));
  }

  private giveStandardSurface({ surface }: Pixel): void {
    // The host's model takes the place of all that would have read the other fields.
    const { albedo, normal, roughness, metallic, occlusion } = { ...surface };
    give({ albedo, normal, roughness, metallic, occlusion, specular: 1 });
  }

  private giveOwnResponse(pixel: Pixel): void {
    const [color, visibility] = [hostInput<Vec3>('lightColor'), hostInput<F32>('lightVisibility')];
    const direction = hostInput<Vec3>('lightDirection');
    const light = { direction, color: color.mul(visibility), shadow: { color, visibility } };
    give({ response: this.respond('direct', pixel, checkSource({ light })) });
  }

  /**
   * The host keeps its ambient light, so it gets the standard surface that is nearest to the base's `ambient`. The albedo
   * is what that scatters of an even white light, when the host does all the mirroring. Returns what it gives in the dark.
   */
  private giveAmbientSurface(pixel: Pixel): Vec3 {
    const { surface } = pixel;
    let mirrors = false;
    const specular = (): Vec3 => {
      mirrors = true;
      return vec3(0);
    };
    const under = (level: number, lit: Pixel): Vec3 =>
      this.respond(
        'ambient',
        lit,
        checkSource({ environment: { diffuse: () => vec3(level), specular, splitSum: () => vec2(0) } }),
      );
    const unoccluded = { ...pixel, surface: withChanges(surface, { occlusion: 1 }) };
    const scattered = under(1, unoccluded).sub(under(0, unoccluded));
    const { normal, roughness, occlusion } = surface;
    const metallic = mirrors ? surface.metallic : f32(0);
    const albedo = scattered.add(surface.albedo.mul(metallic));
    give({ albedo, normal, roughness, metallic, occlusion, specular: Number(mirrors) });
    return under(0, pixel);
  }

  private refuse(owner: Owner, need: string): never {
    throw new ShaderError(lackedBy(this.host, need, { origins: [{ owner, ...(owner.site && { site: owner.site }) }] }));
  }
}
