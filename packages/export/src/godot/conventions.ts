/** Where each input of a material's functions comes from in Godot, and where each result goes. */

import type { RenderState } from '@mordant/format';
import type { HOST_FRAME, HostedFunction, HostedPass, HostInput, HostOutput } from '@mordant/ir';

const FRAME: Record<keyof typeof HOST_FRAME, string> = {
  time: 'TIME',
  viewport: 'VIEWPORT_SIZE',
  modelMatrix: 'MODEL_MATRIX',
  viewMatrix: 'VIEW_MATRIX',
  viewProjection: 'mordant_from_clip(PROJECTION_MATRIX) * PROJECTION_MATRIX * VIEW_MATRIX',
  // Godot skins a mesh before any shader sees it, so the model's space is that of the skinned mesh.
  vertexMatrix: 'MODEL_MATRIX',
};

const PAINTED = { uv: 'UV', uv2: 'UV2', color: 'COLOR' };

export const VERTEX_INPUTS: Record<HostInput<'vertex'>, string> = {
  ...FRAME,
  ...PAINTED,
  position: '(MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz',
  normal: 'normalize(MODEL_NORMAL_MATRIX * NORMAL)',
  tangent:
    'mordant_tangent(MODEL_NORMAL_MATRIX * NORMAL, normalize(mat3(MODEL_MATRIX) * TANGENT), mat3(MODEL_MATRIX) * BINORMAL)',
  objectPosition: 'VERTEX',
  objectNormal: 'NORMAL',
  vertexIndex: 'uint(VERTEX_ID)',
};

const toWorld = (direction: string): string => `mat3(INV_VIEW_MATRIX) * ${direction}`;
const toView = (direction: string): string => `mat3(VIEW_MATRIX) * ${direction}`;

/** Where back faces are drawn, Godot has already turned their normal. */
const unturnedNormal = (cull: RenderState['cull']): string =>
  cull === 'back' ? 'NORMAL' : '(FRONT_FACING ? NORMAL : -NORMAL)';

const inCompatibility = (line: string): string[] => ['#if CURRENT_RENDERER == RENDERER_COMPATIBILITY', line, '#endif'];

/** Godot's own lighting takes Godot's own tangents, even where they are lost, so that it matches the materials around it. */
export const mendsTangents = ({ lighting, surface }: HostedPass): boolean =>
  lighting !== 'standard' && surface.inputs.tangent !== undefined;

/** The lines that replace the tangents of a mesh that the Compatibility renderer has skinned, by where they go. */
export type TangentMending = Readonly<Record<'varying' | 'vertex' | 'surface', readonly string[]>>;

export const tangentMending = (isSkinned: string, tangent: string, cull: RenderState['cull']): TangentMending => ({
  varying: inCompatibility(`varying float ${isSkinned};`),
  // A mesh without weights reads (0, 0, 0, 1).
  vertex: inCompatibility(`${isSkinned} = float(BONE_WEIGHTS.xyz != vec3(0.0));`),
  surface: inCompatibility(
    `if (${isSkinned} > 0.0) ${tangent} = mordant_uv_tangent(${toWorld(unturnedNormal(cull))}, ${toWorld('VERTEX')}, UV);`,
  ),
});

export function surfaceInputsOf(cull: RenderState['cull']): Record<HostInput<'surface'>, string> {
  const normal = unturnedNormal(cull);
  return {
    ...FRAME,
    ...PAINTED,
    position: '(INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz',
    normal: toWorld(normal),
    tangent: `mordant_tangent(${[normal, 'TANGENT', 'BINORMAL'].map(toWorld).join(', ')})`,
    view: toWorld('VIEW'),
    fragCoord:
      'vec4(FRAGCOORD.x, PROJECTION_MATRIX[1].y < 0.0 ? FRAGCOORD.y : VIEWPORT_SIZE.y - FRAGCOORD.y, 1.0 - FRAGCOORD.z, FRAGCOORD.w)',
    // For a mirrored node Godot culls the other faces, and FRONT_FACING is false on those that are left.
    frontFacing: cull === 'none' ? 'FRONT_FACING' : String(cull === 'back'),
  };
}

/** `LIGHT_COLOR` has our units. `ATTENUATION` is a sun's shadow, but a lamp's shadow times its falloff. */
export const LIGHT_INPUTS: Record<HostInput<'light'>, string> = {
  ...FRAME,
  lightDirection: toWorld('LIGHT'),
  lightColor: 'LIGHT_COLOR * (LIGHT_IS_DIRECTIONAL ? 1.0 : ATTENUATION)',
  lightVisibility: 'LIGHT_IS_DIRECTIONAL ? ATTENUATION : 1.0',
};

/** The identifiers of the outputs that a function writes. */
export type Results<Name extends 'vertex' | 'surface'> = { readonly [Output in HostOutput<Name>]?: string };

export const movesVertices = ({ outputs }: HostedFunction<'vertex'>): boolean =>
  Boolean(outputs.position ?? outputs.normal ?? outputs.tangent ?? outputs.clipPosition);

export interface VertexNeeds {
  /** Under `skip_vertex_transform` the shader itself takes the vertex to view space. */
  readonly transforms: boolean;
  readonly hasTangents: boolean;
  /** Godot's depth test passes at equal depths. A pass that must not is drawn a few steps of the buffer further off. */
  readonly isPushedBack: boolean;
}

export function vertexStatements(results: Results<'vertex'>, needs: VertexNeeds): string[] {
  const { position = VERTEX_INPUTS.position, normal = VERTEX_INPUTS.normal, tangent, clipPosition } = results;
  const painted = (['uv', 'uv2', 'color'] as const).flatMap((key) =>
    results[key] === undefined ? [] : `${PAINTED[key]} = ${results[key]};`,
  );
  if (!needs.transforms) return painted;
  const frame = tangent
    ? [`TANGENT = ${toView(`${tangent}.xyz`)};`, `BINORMAL = cross(NORMAL, TANGENT) * ${tangent}.w;`]
    : ['TANGENT = mat3(MODELVIEW_MATRIX) * TANGENT;', 'BINORMAL = mat3(MODELVIEW_MATRIX) * BINORMAL;'];
  return [
    ...painted,
    `VERTEX = (VIEW_MATRIX * vec4(${position}, 1.0)).xyz;`,
    `NORMAL = ${toView(normal)};`,
    ...(needs.hasTangents ? frame : []),
    ...(clipPosition ? [`POSITION = mordant_to_clip(${clipPosition}, PROJECTION_MATRIX);`] : []),
    ...(needs.isPushedBack && !clipPosition ? [PROJECT, 'POSITION.z -= 0.000001 * POSITION.w;'] : []),
  ];
}

export const PROJECT = 'POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);';

/** Shrinks every triangle to a point. Godot draws a shadow with a material's own code only if that writes VERTEX. */
export const COLLAPSE = 'VERTEX = vec3(0.0);';

export const depthStatements = ({ depth }: Results<'surface'>): string[] => (depth ? [`DEPTH = 1.0 - ${depth};`] : []);

export function surfaceStatements(results: Results<'surface'>, { lighting, surface }: HostedPass): string[] {
  const set = (target: string, output: HostOutput<'surface'>, convert = (name: string) => name): string[] =>
    results[output] === undefined ? [] : [`${target} = ${convert(results[output])};`];
  if (lighting === 'none') return set('ALBEDO', 'emissive', encoded);
  const isDark = surface.constants.emissive?.every((channel) => channel === 0);
  return [
    ...set('ALBEDO', 'albedo', encoded),
    ...set('NORMAL', 'normal', lighting === 'standard' && surface.inputs.tangent ? reframed : toView),
    ...set('ROUGHNESS', 'roughness'),
    ...set('METALLIC', 'metallic'),
    // One half is glTF's reflectance of 4%.
    ...set('SPECULAR', 'specular', (name) => `0.5 * ${name}`),
    ...set('AO', 'occlusion'),
    ...(isDark ? [] : set('EMISSION', 'emissive', encoded)),
  ];
}

const reframed = (normal: string): string => `mordant_reframe(${toView(normal)}, NORMAL, TANGENT, BINORMAL)`;

const encoded = (color: string): string => `mordant_encode(${color})`;

/** Godot multiplies `DIFFUSE_LIGHT` by the albedo, which a response already has. */
export const lightStatement = (response: string): string => `SPECULAR_LIGHT += ${response};`;
