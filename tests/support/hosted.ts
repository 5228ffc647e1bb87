/** Runs a material on the CPU in two ways: as an engine draws it, and as a host chains its functions. */

import { compileForHost } from '@mordant/compiler';
import { Quad, Resources, resourcesFor } from '@mordant/evaluator';
import { toCells } from '@mordant/format';
import { constant, interfaceOf, revise, Rewriter, type Host } from '@mordant/ir';
import { HOSTS } from '@mordant/targets';
import { effect, engine, f32, mat4, material, normalize, uniformBlock, vec2, vec3, vec4 } from 'mordant';
import { pbr } from 'mordant/materials';
import { buildVariant } from '../../packages/compiler/src/build-variant.js';

/** It lacks nothing, so what is refused is refused by the mechanism. */
export const ANY_HOST: Host = { ...HOSTS.godot, lacksForPass: () => undefined, lacksFor: () => undefined };

const EYE = [0.3, 0.8, 4];
const AMBIENT = [0.2, 0.3, 0.25];
const LIGHTS = [
  { lightDirection: [0.36, 0.48, 0.8], lightColor: [3, 2.5, 2], lightVisibility: [0.75] },
  { lightDirection: [-0.8, 0, 0.6], lightColor: [0.5, 1, 2], lightVisibility: [1] },
];
const TURNED = [0.8, 0, -0.6, 0, 0, 1, 0, 0, 0.6, 0, 0.8, 0, 0.1, 0.2, -0.3, 1];
const FRAME = {
  time: [1.3],
  viewport: [640, 480],
  modelMatrix: TURNED,
  vertexMatrix: TURNED,
  viewMatrix: [1, 0, 0, 0, 0, 0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, -4, 1],
  viewProjection: [1.2, 0, 0, 0, 0, 1.6, 0.1, 0.1, 0, -0.2, -1, -1, 0, 0, 3.8, 4],
};

const frame = uniformBlock('TestFrame', {
  fields: { time: f32, viewport: vec2, modelMatrix: mat4, vertexMatrix: mat4, viewMatrix: mat4, viewProjection: mat4 },
});

/** Two lights, and an even ambient light that nothing mirrors. Its vertices come placed. */
export const twoLights = engine('two lights', {
  replaceable: true,
  attributes: {
    position: vec3,
    normal: vec3,
    tangent: vec4,
    uv: vec2,
    uv2: vec2,
    color: vec4,
    objectPosition: vec3,
    objectNormal: vec3,
  },
  vertex: ({ attributes }) => ({ ...attributes, vertexMatrix: frame.vertexMatrix }),
  project: ({ position }) => frame.viewProjection * vec4(position, 1),
  view: ({ position }) => normalize(vec3(...EYE) - position),
  time: () => frame.time,
  viewport: () => frame.viewport,
  modelMatrix: () => frame.modelMatrix,
  viewMatrix: () => frame.viewMatrix,
  light: ({ direct, ambient }) =>
    LIGHTS.reduce(
      (sum, { lightDirection, lightColor, lightVisibility: [share] }) => {
        const [color, visibility] = [vec3(...lightColor), f32(share)];
        return (
          sum + direct({ direction: vec3(...lightDirection), color: color * visibility, shadow: { color, visibility } })
        );
      },
      ambient({ diffuse: () => vec3(...AMBIENT), specular: () => vec3(0), splitSum: () => vec2(0) }),
    ),
});

const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** Four vertices, close together. Each becomes one pixel of a quad, so there are derivatives. */
function verticesOf(seed) {
  return [0, 1, 2, 3].map((lane) => {
    const [x, y] = [Math.sin(seed * 2.4) * 0.45 + (lane & 1) * 0.01, Math.cos(seed * 1.7) * 0.45 + (lane >> 1) * 0.01];
    return {
      position: [x, y, 0.2],
      normal: unit([x, y, 0.7]),
      tangent: [...unit([0.7, 0, -x]), seed % 2 ? 1 : -1],
      uv: [x * 0.7 + 0.5, 0.5 - y * 0.7],
      uv2: [y + 0.5, x + 0.5],
      color: [0.9, 0.7, 0.8, 1],
      objectPosition: [y, x, 0.5],
      objectNormal: unit([y, x, 1]),
      vertexIndex: [lane],
      fragCoord: [100.5 + (lane & 1), 50.5 + (lane >> 1), 0.5, 1],
      frontFacing: [seed % 3 ? 1 : 0],
    };
  });
}

/** Every texture has noise of its own, so that a read of the wrong one, or in the wrong place, shows. */
function imagesOf(textures) {
  const noise = (name) =>
    Float32Array.from(
      { length: 64 },
      (_, index) => 0.55 + 0.4 * Math.sin(index * 7.1 + name.length * 3 + name.charCodeAt(name.length - 1)),
    );
  return Object.fromEntries(textures.map(({ name }) => [name, { width: 4, height: 4, data: noise(name) }]));
}

/** Gives each lane's outputs. `keyOf` says what a variable goes by. */
function runQuad(module, resources, lanes, keyOf = ({ name }) => name) {
  const quad = new Quad(module, resources);
  lanes.forEach((values, lane) => {
    for (const { variable, register } of quad.inputs)
      quad.registers.set(values[keyOf(variable)], lane * quad.stride + register);
  });
  quad.run();
  const outputs = lanes.map((_, lane) =>
    Object.fromEntries(
      quad.outputs.map(({ variable, register }) => {
        const start = lane * quad.stride + register;
        return [keyOf(variable), [...quad.registers.subarray(start, start + variable.type.size)]];
      }),
    ),
  );
  return { outputs, isDiscarded: (quad.discarded & 1) === 1, samples: quad.samples[0] };
}

const merged = (...lists) => lists[0].map((_, lane) => Object.assign({}, ...lists.map((list) => list[lane])));

function drawBuilt(built, pass, vertices, params, uniforms = {}) {
  const textures = imagesOf(pass.resources.textures);
  const blocks = { TestFrame: { ...FRAME, time: FRAME.time[0] }, ...uniforms };
  const resources = resourcesFor(built, pass, params, { textures, uniforms: blocks });
  const attributeOrSlot = ({ space, name, slot }) => (space === 'input' ? name : slot);
  const placed = runQuad(pass.stages.vertex.module, resources, vertices, attributeOrSlot).outputs;
  const drawn = runQuad(
    pass.stages.fragment.module,
    resources,
    merged(
      placed,
      vertices.map(({ fragCoord, frontFacing }) => ({ fragCoord, frontFacing })),
    ),
    ({ slot }) => slot,
  );
  return { clipPosition: placed[0].position, color: drawn.isDiscarded ? 'discarded' : drawn.outputs[0][0] };
}

const buildOf = (shader, variant = shader.variants[0]) =>
  buildVariant(shader, variant, { instrumented: false, without: [] });

const given = uniformBlock('Given', {
  fields: { albedo: vec3, normal: vec3, roughness: f32, metallic: f32, occlusion: f32 },
});
const asGiven = effect('asGiven', {
  apply: ({ surface }) => void Object.assign(surface, Object.fromEntries(Object.entries(given))),
});
const STANDARD = buildOf(material('standard', { engine: twoLights, base: pbr(), effects: [asGiven] }));

/** The host's own model, at the vertices as they were moved. */
function standardLight({ albedo, normal, roughness, metallic, occlusion }, vertices) {
  const Given = { albedo, normal, roughness: roughness[0], metallic: metallic[0], occlusion: occlusion[0] };
  return drawBuilt(STANDARD, STANDARD.passes[0], vertices, {}, { Given }).color.slice(0, 3);
}

const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

function componentsOf(parameter, value) {
  const isEncoded = parameter.kind === 'color' && parameter.colorSpace === 'srgb';
  return Array.from(toCells(parameter, value), (cell, index) => (isEncoded && index < 3 ? toLinear(cell) : cell));
}

/** The evaluator has no loose uniforms, so each becomes a local that starts with its value. */
function withUniforms(module, uniforms, params) {
  const locals = new Map(uniforms.map(({ variable }) => [variable, { ...variable, space: 'local' }]));
  const rewriter = new Rewriter((instruction) =>
    locals.has(instruction.variable)
      ? rewriter.emit(revise(instruction, { variable: locals.get(instruction.variable) }))
      : rewriter.keep(instruction),
  );
  for (const { variable, parameter, valueIn } of uniforms) {
    const values = variable.type.kind === 'array' ? valueIn(params) : [valueIn(params)];
    rewriter.store(
      locals.get(variable),
      constant(
        variable.type,
        values.flatMap((value) => componentsOf(parameter, value)),
      ),
    );
  }
  rewriter.splice(module.body);
  return { ...module, body: rewriter.instructions };
}

const project = (position) =>
  [0, 1, 2, 3].map((row) =>
    [...position, 1].reduce((sum, part, column) => sum + part * FRAME.viewProjection[column * 4 + row], 0),
  );

const added = (...colors) => [0, 1, 2].map((channel) => colors.reduce((sum, color) => sum + color[channel], 0));

/** What a wrapper does. It also counts the samples of each function. */
export function chain({ uniforms }, pass, seed, params = {}) {
  const samples = {};
  const call = (name, lanes) => {
    const { module } = pass[name];
    const { textures, samplers } = interfaceOf(module);
    const resources = new Resources({ textures: imagesOf(textures) }, { textures, samplers });
    const result = runQuad(
      withUniforms(module, uniforms, params),
      resources,
      lanes.map((lane) => ({ ...FRAME, ...lane })),
    );
    samples[name] = result.samples;
    return result;
  };
  const vertices = merged(verticesOf(seed), call('vertex', verticesOf(seed)).outputs);
  const clipPosition = vertices[0].clipPosition ?? project(vertices[0].position);
  const views = vertices.map(({ position }) => ({ view: unit(EYE.map((part, axis) => part - position[axis])) }));
  const { outputs, isDiscarded } = call('surface', merged(vertices, views));
  const [surface] = outputs;
  if (isDiscarded || !surface.emissive) return { clipPosition, color: isDiscarded ? 'discarded' : undefined, samples };
  const responses = {
    none: () => [],
    standard: () => [standardLight(surface, vertices)],
    own: () => [
      AMBIENT.map(
        (light, channel) => light * surface.albedo[channel] * (1 - surface.metallic[0]) * surface.occlusion[0],
      ),
      ...LIGHTS.map(
        (light) =>
          call(
            'light',
            outputs.map((lane) => ({ ...lane, ...light })),
          ).outputs[0].response,
      ),
    ],
  }[pass.lighting]();
  return { clipPosition, color: [...added(surface.emissive, ...responses), ...surface.alpha], samples };
}

export function exported(shader, options = {}) {
  const { report, materials } = compileForHost(shader, ANY_HOST, { verify: true, ...options });
  if (!report.ok) throw new Error(report.diagnostics.map(({ message }) => message).join('\n'));
  return materials[0].variants;
}

/** Both results for each pass of each variant, at some points. The material's engine must be `twoLights`. */
export function drawBothWays(shader, params = {}, points = 12) {
  return exported(shader).flatMap((hosted, index) => {
    const built = buildOf(shader, shader.variants[index]);
    return hosted.passes.flatMap((pass, at) =>
      Array.from({ length: points }, (_, seed) => ({
        where: `${hosted.variant.name}, ${pass.pass.name}, point ${seed}`,
        chained: chain(hosted, pass, seed, params),
        drawn: drawBuilt(built, built.passes[at], verticesOf(seed), params),
      })),
    );
  });
}
