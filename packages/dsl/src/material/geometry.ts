/** The varyings that every material has, and the `geometry` that is made from them. Those that nothing reads are dropped. */

import { matrixType, VEC2, VEC3 } from '@mordant/ir';
import { dot, inversesqrt, max } from '../builtins.js';
import { select } from '../control.js';
import { checkKeys } from '../declarations.js';
import { fail } from '../errors.js';
import { toType } from '../recording/operands.js';
import { termOf } from '../recording/term.js';
import type { Attributes, FragmentInputs, Varyings, VertexInputs } from '../shaders/stages.js';
import { vec4 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import { unassignable } from '../values/read-only.js';
import type { Mat4, U32, Vec2, Vec3, Vec4 } from '../values/types.js';
import { failLacking, runFor, viewFrom } from './engine-calls.js';
import type { Engine } from './engine.js';
import {
  VERTEX_FIELDS,
  type BuildContext,
  type Geometry,
  type ObjectGeometry,
  type PlacedVertex,
  type Vertex,
} from './surface.js';

/** The dots keep these apart from an engine's own varyings. */
const [OBJECT_POSITION, OBJECT_NORMAL, INSTANCE] = ['object.position', 'object.normal', 'object.instance'] as const;

interface StandardVaryings extends Pick<Vertex, 'uv' | 'uv2'> {
  readonly worldPosition: Vec3;
  readonly worldNormal: Vec3;
  readonly worldTangent: Vec4;
  readonly vertexColor: Vec4;
  readonly [OBJECT_POSITION]?: Vec3;
  readonly [OBJECT_NORMAL]?: Vec3;
  readonly [INSTANCE]: U32;
}

/** What an engine knows of the model's space. It may know nothing. */
export type ObjectSpace = { readonly [Name in keyof ObjectGeometry]: Vec3 | undefined };

/** This share of the view vector changes no normal, but turns one of length zero to the eye. It costs a pixel nothing. */
const NEGLIGIBLE = 1e-12;

/** An engine may spread its attributes into the vertex, whether or not they are fields of one. */
export function checkPlaced(placed: PlacedVertex, { attributes }: Engine): PlacedVertex {
  const fields = [...VERTEX_FIELDS, 'objectPosition', 'objectNormal', 'vertexMatrix', 'varyings'];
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

export function objectSpaceOf(placed: PlacedVertex, { attributes }: VertexInputs<Attributes>): ObjectSpace {
  const find = (field: keyof ObjectGeometry, attribute: unknown): Vec3 | undefined => {
    if (placed[field] !== undefined) return wrap(toType(placed[field], VEC3, `\`${field}\``));
    return termOf(attribute)?.type === VEC3 ? (attribute as Vec3) : undefined;
  };
  return {
    objectPosition: find('objectPosition', attributes['position']),
    objectNormal: find('objectNormal', attributes['normal']),
  };
}

export function vertexMatrixOf({ vertexMatrix }: PlacedVertex, engine: Engine): Mat4 {
  if (vertexMatrix === undefined) return failUnreturned(engine, 'vertexMatrix');
  return runFor(engine, 'vertexMatrix', matrixType(4, 4), () => vertexMatrix);
}

const failUnreturned = (engine: Engine, name: string): never =>
  failLacking(engine, name, `Return \`${name}\` from the engine's \`vertex\`.`);

/** Freezes `fields` with the object's position and normal. One that the engine lacks fails only where it is read. */
export function withObjectSpace<T extends object>(fields: T, space: ObjectSpace, engine: Engine): T & ObjectGeometry {
  for (const [name, value] of Object.entries(space)) {
    const lacking = { get: () => failUnreturned(engine, name) };
    Object.defineProperty(fields, name, value === undefined ? lacking : { value, enumerable: true });
  }
  const fix = 'Assign to a field of `vertex` in the vertex stage, or of `surface` for a pixel.';
  return unassignable('geometry', Object.freeze(fields), fix) as T & ObjectGeometry;
}

interface VertexSources {
  readonly vertex: Vertex;
  readonly space: ObjectSpace;
  readonly instanceIndex: U32;
  /** The engine's own varyings. */
  readonly own: Varyings | undefined;
}

export function varyingsOf(engine: Engine, build: BuildContext, sources: VertexSources): Varyings {
  const { vertex, space, instanceIndex, own = {} } = sources;
  const { position, normal, tangent, uv, uv2, color } = vertex;
  const standard = {
    worldPosition: position,
    worldNormal: normal.add(viewFrom(engine, build, position).mul(NEGLIGIBLE)),
    worldTangent: tangent,
    uv,
    uv2,
    vertexColor: color,
    ...(space.objectPosition !== undefined && { [OBJECT_POSITION]: space.objectPosition }),
    ...(space.objectNormal !== undefined && { [OBJECT_NORMAL]: space.objectNormal }),
    [INSTANCE]: instanceIndex,
  } satisfies StandardVaryings;
  const taken = Object.keys(own).find((name) => name in standard);
  if (taken)
    fail('duplicate-name', `Every material already has a varying named \`${taken}\`.`, "Rename the engine's.", {
      site: engine.owner.site,
    });
  return { ...standard, ...own };
}

const standardOf = ({ varyings }: FragmentInputs<Varyings>): StandardVaryings =>
  varyings as unknown as StandardVaryings;

export const instanceIndexOf = (inputs: FragmentInputs<Varyings>): U32 => standardOf(inputs)[INSTANCE];

export function geometryOf(
  engine: Engine,
  build: BuildContext,
  inputs: FragmentInputs<Varyings>,
  isDoubleSided: boolean,
): Geometry {
  const standard = standardOf(inputs);
  const { worldPosition: position, uv, uv2, vertexColor: color } = standard;
  const view = viewFrom(engine, build, position).named('view');
  // As in glTF, the normal, tangent and bitangent of a back face all turn round.
  const side = isDoubleSided ? select(inputs.frontFacing, 1, -1).named('side') : undefined;
  const unit = (interpolated: Vec3, name: string): Vec3 => {
    const given = side ? interpolated.mul(side) : interpolated;
    // Opposite normals can still cancel between two vertices.
    return given.mul(inversesqrt(max(dot(given, given), 1e-30))).named(name);
  };
  const normal = unit(standard.worldNormal, 'vertexNormal');
  const tangent = side ? standard.worldTangent.mul(side) : standard.worldTangent;
  const fragCoord = inViewport(engine, inputs.fragCoord);
  const objectNormal = standard[OBJECT_NORMAL];
  return withObjectSpace(
    { position, normal, tangent, uv, uv2, color, view, fragCoord, frontFacing: inputs.frontFacing },
    { objectPosition: standard[OBJECT_POSITION], objectNormal: objectNormal && unit(objectNormal, 'objectNormal') },
    engine,
  );
}

function inViewport(engine: Engine, fragCoord: Vec4): Vec4 {
  if (!engine.definition.viewportOrigin) return fragCoord;
  const origin = runFor<Vec2>(engine, 'viewportOrigin', VEC2, () => engine.definition.viewportOrigin?.());
  return vec4(fragCoord.xy.sub(origin), fragCoord.zw);
}
