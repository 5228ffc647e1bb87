/** Godot's language, conventions and render state, with materials that are written to show them. */

import { BUILTIN_NAMES, BUILTINS, scalarOf } from '@mordant/ir';
import * as dsl from 'mordant';
import { defaultEngine, pbr, unlit } from 'mordant/materials';
import { expect } from 'vitest';
import { expectAlike, likeTheEvaluator, pixelOf, square, testInGodot } from '../support/godot.js';
import { BALL } from '../support/studio.js';
import { paint } from '../support/textures.js';

const { array, base, dot, effect, f32, fract, half, i32, loop, material, param, sin, struct, texture2d } = dsl;
const { variable, vec2, vec3, vec4, when } = dsl;

/** A material whose colour is `colorOf` of a pixel's context. */
const painted = (colorOf, { params = {}, passes, ...rest } = {}) => ({
  base: base('paint', {
    params,
    surface: () => ({}),
    unlit: (context) => vec3(colorOf(context)),
    ...(passes && { passes }),
    ...rest,
  }),
});

const onSquare = (colorOf, definition, options) =>
  likeTheEvaluator(painted(colorOf, definition), { mesh: square(), steps: 1.5, outliers: 0, ...options });

const constructorOf = ({ scalar, size }) =>
  size === 1 ? dsl[scalar] : dsl[`${{ f32: '', i32: 'i', u32: 'u', bool: 'b' }[scalar]}vec${size}`];

/** Floats lie between 0 and 1, where nearly every built-in is defined, and integers are small and not zero. */
function operandOf(type, row) {
  const leading = (vector, size) => vector['xyzw'.slice(0, size)];
  if (type.kind === 'matrix') {
    const column = (_, index) =>
      leading(row.add(vec4(...[0, 1, 2, 3].map((one) => (one === index ? 2 : 0)))), type.rows);
    return dsl[`mat${type.columns}`](...Array.from({ length: type.columns }, column));
  }
  if (type.scalar === 'bool') return leading(row, type.size).gt(0.45);
  return constructorOf(type)(leading(type.scalar === 'f32' ? row : row.mul(9), type.size));
}

function shadeOf(name, overload, rowAt) {
  const shift = (position) =>
    name === 'acosh' || (/clamp|smoothstep/.test(name) && position === (name === 'clamp' ? 2 : 1)) ? 1 : 0;
  const operands = overload.parameters.map((type, position) => {
    const operand = operandOf(type, rowAt(position).add(shift(position)));
    return /BitsToFloat|^unpack/.test(name) ? operand.mul(0x1000).add(0x3c00_3000) : operand;
  });
  const spelling = { atan2: 'atan', matrixMultiply: 'mul' }[name] ?? name;
  const { result } = overload;
  const call = /^to[FIU]32$/.test(name) ? constructorOf(result) : dsl[spelling];
  const value = call ? call(...operands) : operands[0][spelling](...operands.slice(1));
  const vector = result.kind === 'matrix' ? value.mul(vec4(0.1, 0.2, 0.3, 0.4)['xyzw'.slice(0, result.rows)]) : value;
  // A half may be rounded either way.
  const small = /[iu]32/.test(scalarOf(result))
    ? vector.shiftRight(/Bits|Half/.test(name) ? 20 : 0).bitAnd(63)
    : vector;
  const sum = dot(vec4(small, ...Array(4 - (result.rows ?? result.size)).fill(0)), vec4(1, 0.7, 1.3, 0.4));
  return vec3(sin(sum), sin(sum.mul(3)), sin(sum.mul(0.3)))
    .mul(0.4)
    .add(0.5);
}

const isSquare = (type) => type.kind !== 'matrix' || type.columns === type.rows;

const OVERLOADS = BUILTIN_NAMES.flatMap((name) =>
  BUILTINS[name].overloads
    .filter(({ parameters, result }) => [...parameters, result].every(isSquare))
    .map((overload) => ({ name, overload })),
);

const ROWS = [
  [0.83, 0.21, 0.57, 0.36],
  [0.27, 0.64, 0.39, 0.91],
  [0.52, 0.14, 0.76, 0.47],
];

/** Each overload has a column of pixels. Its operands are parameters, so that no compiler can fold them. */
const BUILTIN_CASES = Array.from({ length: Math.ceil(OVERLOADS.length / 64) }, (_, batch) => {
  const own = OVERLOADS.slice(64 * batch, 64 * (batch + 1));
  const colorOf = ({ params, uv }) => {
    const shades = own.map(({ name, overload }) =>
      shadeOf(name, overload, (position) =>
        params.rows.at(position).mul(BUILTINS[name].derivative ? uv.x.add(uv.y.mul(2)).mul(20) : 1),
      ),
    );
    return array(shades).at(i32(uv.x.mul(64)).rem(shades.length));
  };
  const params = { rows: param.list(param.vec4([0, 0, 0, 0]), { max: 3, default: ROWS }) };
  return [`the built-ins from ${own[0].name} to ${own.at(-1).name}`, onSquare(colorOf, { params }, { shades: 8 })];
});

const EVERY_PARAMETER = {
  float: param.float(-0.25, { min: -1, max: 1e-3 }),
  tiny: param.float(1e-9),
  int: param.int(-3, { min: -5, max: 5 }),
  uint: param.uint(4_000_000_000),
  toggle: param.toggle(true),
  vec2: param.vec2([0.1, -0.2], { min: -1 }),
  mat3: param.mat3([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]),
  mat4: param.mat4(Array.from({ length: 16 }, (_, index) => index / 20)),
  picked: param.colorWithAlpha('#c0803080'),
  linear: param.color([3, 0.5, 0.1], { colorSpace: 'linear' }),
  items: param.list(
    param.group({
      on: param.toggle(false),
      uint: param.uint(1),
      place: param.vec3([0, 0, 0]),
      turn: param.mat3(),
      tint: param.colorWithAlpha('#ffffff'),
      glow: param.color([0, 0, 0], { colorSpace: 'linear' }),
    }),
    { max: 3 },
  ),
};

const ITEMS = [
  {},
  {
    on: true,
    uint: 3_000_000_000,
    place: [0.2, 0.4, 0.6],
    turn: [0, 0.9, 0, 0, 0, 0.5, 0.2, 0, 0],
    tint: '#4080c060',
    glow: [0.2, 0.5, 2],
  },
];

function everyParameter({ params, uv }) {
  const item = params.items.at(1);
  const shades = [
    vec3(params.float.neg(), params.tiny.mul(3e8), f32(params.int).mul(-0.1)),
    vec3(f32(params.uint.shiftRight(24)).div(300), f32(params.toggle), f32(params.items.count).mul(0.2)),
    vec3(dsl.abs(params.vec2), params.picked.a),
    params.mat3.at(1),
    params.mat4.at(2).xyw,
    params.picked.rgb,
    params.linear.mul(0.3),
    vec3(f32(item.on), f32(item.uint.shiftRight(24)).div(300), item.tint.a),
    item.place,
    item.turn.at(0).add(item.turn.at(2)),
    item.tint.rgb,
    vec3(item.tint.g, params.picked.b, params.picked.at(params.int.add(3))),
    item.glow.mul(0.4),
  ];
  return array(shades).at(i32(uv.x.mul(16)).rem(shades.length));
}

const Pair = struct('light', { vertex: vec2, TIME: f32 });

const AWKWARD = ['TIME', 'light', 'hint_range', 'é */ "x"\n#include "y"\\', 'mordant_decode', 'inUv', 'a__b'];

function awkwardCode({ params, uv }) {
  const total = variable(vec3(0), 'ALBEDO');
  const pair = variable(Pair({ vertex: uv, TIME: uv.x }), 'fragment');
  loop(params.TIME, (index, { next }) => {
    when(index.eq(1), next);
    total.value = total.value.add(half(() => vec3(pair.value.vertex, pair.value.TIME).mul(0.2)).named('paint_light'));
  });
  const sum = AWKWARD.slice(1).reduce((before, name) => before.add(params[name].named(name)), f32(0));
  return total.value.add(sum.mul(1e-20).named('sky').mul(dsl.max(uv.y, 1e19)));
}

const CORNERS = paint(64, (u, v) => [
  Number(u < 0.5 && v < 0.5),
  Number(u > 0.5 && v < 0.5),
  Number(u < 0.5 && v > 0.5),
  1,
]);

async function textureCorners(stage) {
  const shader = material('corners', { base: unlit({ baseColor: texture2d('print', { colorSpace: 'srgb' }) }) });
  const models = [
    { mesh: await stage.mesh(square()), material: await stage.export(shader, { textures: { print: CORNERS } }) },
  ];
  const check = (picture) => {
    const corners = [8, 56].flatMap((y) => [8, 56].map((x) => pixelOf(picture, x, y).map(Math.round).join()));
    expect(corners).toEqual(['255,0,0', '0,255,0', '0,0,255', '0,0,0']);
  };
  return { cases: [{ models }], check };
}

/** The left half of the map leans to the right, and the right half leans up. */
const leaning = (blue) => paint(64, (u) => (u < 0.5 ? [0.9, 0.5, blue, 1] : [0.5, 0.9, blue, 1]));

const normalMap = (texture) => async (stage) => {
  const shader = material('bumpy', { base: pbr({ normal: texture2d('normal', { neutral: [0.5, 0.5, 1, 1] }) }) });
  const path = await stage.export(shader, { params: { pbr: { roughness: 1 } }, textures: { normal: texture } });
  const [plain, mirrored] = [
    await stage.mesh(square()),
    await stage.mesh(square(), (node) => node.setScale([-1, 1, 1])),
  ];
  const under = (direction, mesh) => ({ lights: [{ direction, energy: 1 }], models: [{ mesh, material: path }] });
  const [right, above] = [
    [0.8, 0, 0.6],
    [0, 0.8, 0.6],
  ];
  const halves = (picture) => [16, 48].map((x) => pixelOf(picture, x, 32)[0]);
  return {
    cases: [under(right, plain), under(above, plain), under(above, mirrored)],
    check(fromRight, fromAbove, inMirror) {
      // A normal that faces the light is white, and one at a cosine of 0.36 has 160.
      const isFacing = (value) => (value > 245 ? true : Math.abs(value - 165) < 15 ? false : value);
      expect([fromRight, fromAbove, inMirror].map((picture) => halves(picture).map(isFacing))).toEqual([
        [true, false],
        [false, true],
        [true, false],
      ]);
    },
  };
};

const second = (state, fragment) =>
  onSquare(
    ({ uv }) => vec3(0.3, uv.y.mul(0.5), 0.2),
    { passes: { main: {}, second: { state, fragment } } },
    { steps: 2 },
  );

const blendOf = (operation, srcFactor, dstFactor) => ({
  color: { operation, srcFactor, dstFactor },
  alpha: { operation: 'add', srcFactor: 'zero', dstFactor: 'one' },
});

/** The passes write encoded colours, as the default engine's `output` makes them. */
const encodedSecond = (state) =>
  second(state, ({ uv, output }) => vec4(output(vec3(uv.x.mul(0.3), 0.1, uv.y.mul(0.2))), 0.4));

const crest = effect('crest', {
  varyings: { height: f32 },
  vertex({ vertex, varyings }) {
    varyings.height = vertex.position.y.mul(0.4).add(0.5);
    vertex.uv = vertex.uv.yx;
  },
  apply({ surface, varyings, uv }) {
    surface.albedo = vec3(varyings.height, uv);
  },
});

const MOVED = {
  place: (node) => node.setTranslation([0.2, -0.1, 0]).setRotation([0, 0.6, 0, 0.8]).setScale([0.5, 0.9, 0.7]),
  values: {
    model: [0.14, 0, -0.48, 0, 0, 0.9, 0, 0, 0.672, 0, 0.196, 0, 0.2, -0.1, 0, 1],
    normalMatrix: [0.56, 0, -1.92, 0, 1 / 0.9, 0, 0.96 / 0.7, 0, 0.4],
  },
};

const GEOMETRY = {
  position: ({ geometry }) => geometry.position,
  objectPosition: ({ geometry }) => geometry.objectPosition,
  normal: ({ geometry }) => geometry.normal,
  view: ({ view }) => view.mul(vec3(4, 4, 1)),
};

async function stencil(stage) {
  const passes = {
    main: {
      state: { stencil: { passOp: 'replace', reference: 3 } },
      fragment: ({ uv }) => (when(uv.x.gt(0.5), dsl.discard), vec4(1, 0, 0, 1)),
    },
    second: {
      state: { depth: { compare: 'always' }, stencil: { compare: 'less', reference: 2 } },
      fragment: ({ uv }) => (when(uv.y.gt(0.5), dsl.discard), vec4(0, 1, 0, 1)),
    },
  };
  const shader = material('masked', { engine: defaultEngine(), ...painted(() => 1, { passes }) });
  return {
    cases: [{ models: [{ mesh: await stage.mesh(square()), material: await stage.export(shader) }] }],
    check(picture) {
      const corners = [8, 56].flatMap((y) => [8, 56].map((x) => pixelOf(picture, x, y).map(Math.round).join()));
      expect(corners).toEqual(['0,255,0', '0,0,0', '255,0,0', '0,0,0']);
    },
  };
}

async function sceneBehind(stage) {
  const engine = defaultEngine({ scene: true });
  const colorOf = ({ sceneColor, sceneDepth, screenUv }) =>
    vec3(sceneColor(screenUv()).xy, sceneDepth(screenUv()).mul(0.1));
  const glass = await stage.export(material('glass', { engine, ...painted(colorOf) }));
  const wall = await stage.export(material('wall', { engine, ...painted(({ uv }) => vec3(uv, 0.5)) }));
  const behind = { mesh: await stage.mesh(square(5 / 3.5, -1)), material: wall };
  return {
    cases: [{ models: [behind, { mesh: await stage.mesh(square()), material: glass }] }, { models: [behind] }],
    check: (picture, bare) => expectAlike(picture, bare, 2),
  };
}

/** Two squares cross, though their vertices say that one is in front. */
async function writtenDepth(stage) {
  const fragment = ({ uv }) => ({ colors: [vec4(1, 0, 0, 1)], depth: uv.x.mul(0.2).add(0.84375 - 0.1) });
  const engine = defaultEngine();
  const sloped = await stage.export(
    material('sloped', { engine, ...painted(() => 1, { passes: { main: { fragment } } }) }),
  );
  const flat = await stage.export(material('flat', { engine, ...painted(() => vec3(0, 1, 0)) }));
  const models = [
    { mesh: await stage.mesh(square((1 / 3.5) * 3, 1)), material: sloped },
    { mesh: await stage.mesh(square()), material: flat },
  ];
  const check = (picture) =>
    expect([30, 33].map((x) => pixelOf(picture, x, 32).map(Math.round).join())).toEqual(['255,0,0', '0,255,0']);
  return { cases: [{ models }], check };
}

const TABLE = dsl.lookupTable('cube', {
  inputs: { x: { size: 4 }, y: { size: 3 }, z: { size: 5 } },
  returns: vec3,
  body: ({ x, y, z }) => vec3(x.mul(0.9), y.mul(0.5), z.mul(0.7)),
});

async function bakedAndNeutral(stage) {
  const sky = dsl.textureCube('sky', { colorSpace: 'srgb', neutral: [0.1, 0.1, 0.1, 1] });
  const layers = dsl.texture2dArray('layers', { neutral: [0.05, 0, 0, 1] });
  const [read, computed] = [
    ({ uv, view }) =>
      TABLE.lookup({ x: uv.x, y: uv.y, z: uv.x.oneMinus() })
        .mul(0.8)
        .add(sky.sample(view).rgb)
        .add(layers.sample(uv, 0).rgb),
    ({ uv }) =>
      vec3(uv.x.mul(0.9), uv.y.mul(0.5), uv.x.oneMinus().mul(0.7))
        .mul(0.8)
        .add(vec3(0.15, 0.1, 0.1)),
  ];
  const mesh = await stage.mesh(square());
  const caseOf = async (colorOf) => ({
    models: [
      { mesh, material: await stage.export(material('test', { engine: defaultEngine(), ...painted(colorOf) })) },
    ],
  });
  return {
    cases: [await caseOf(read), await caseOf(computed)],
    check: (picture, expected) => expectAlike(picture, expected, 1.5),
  };
}

const sampled = (options) => {
  const print = texture2d('print', options);
  return onSquare(
    ({ uv }) => print.sample(uv.mul(2).sub(0.5)).rgb,
    {},
    {
      textures: { print: paint(8, (u, v) => [0.1 + 0.8 * u, 0.1 + 0.8 * v, 0.5, 1]) },
      shades: 5,
      steps: 2,
    },
  );
};

testInGodot({
  ...Object.fromEntries(BUILTIN_CASES),
  'every kind of parameter, after Godot has saved it': onSquare(
    everyParameter,
    { params: EVERY_PARAMETER },
    { params: { paint: { items: ITEMS } }, isSavedAgain: true },
  ),
  'awkward names, structs, loops, halves and tiny constants': onSquare(awkwardCode, {
    params: {
      ...Object.fromEntries(AWKWARD.map((name) => [name, param.float(0.2)])),
      TIME: param.int(3, { min: 0, max: 8 }),
    },
  }),
  'a texture starts at the top left': textureCorners,
  'a normal map has red to the right and green up': normalMap(leaning(0.8)),
  'a normal map that Godot has cut to two channels': normalMap(leaning(0)),
  'emission above 1': likeTheEvaluator(
    {
      base: pbr(),
      effects: [effect('bright', { apply: ({ surface, uv }) => void (surface.emissive = vec3(uv, 0.2).mul(1.2)) })],
    },
    { mesh: square(), lights: [], steps: 1.5 },
  ),
  'the screen starts at the top left': onSquare(({ screenUv, viewDepth, time }) =>
    vec3(screenUv(), fract(viewDepth().mul(0.1).add(time()))),
  ),
  ...Object.fromEntries(
    Object.entries(GEOMETRY).map(([name, valueOf]) => [
      `${name} on a turned and stretched model`,
      likeTheEvaluator(
        painted((context) => valueOf(context).mul(0.4).add(0.5)),
        MOVED,
      ),
    ]),
  ),
  'the normal of a back face': likeTheEvaluator(
    painted(({ geometry }) => geometry.normal.mul(0.4).add(0.5), {
      doubleSided: true,
      passes: { main: { state: { cull: 'front' } } },
    }),
    { mesh: BALL },
  ),
  'varyings and changed coordinates': likeTheEvaluator({ base: unlit(), effects: [crest] }),
  'a sampler that repeats': sampled({ wrap: 'repeat' }),
  'a sampler that mirrors': sampled({ wrap: 'mirror-repeat' }),
  'a sampler that clamps, without a filter': sampled({ wrap: 'clamp-to-edge', filter: 'nearest', mipmap: 'none' }),
  'a baked 3D table, and neutral colours of a cube and an array': bakedAndNeutral,
  ...Object.fromEntries(
    ['alpha', 'premultiplied', 'additive', 'multiply'].map((blend) => [
      `a second pass that blends by ${blend}`,
      encodedSecond({ blend }),
    ]),
  ),
  'a second pass that adds by its alpha': encodedSecond({ blend: blendOf('add', 'src-alpha', 'one') }),
  'a second pass that subtracts': second({ blend: blendOf('reverse-subtract', 'one', 'one') }, ({ uv, output }) =>
    vec4(output(vec3(uv.x.mul(0.1).add(0.02), 0, 0.05)), 1),
  ),
  'a pass that writes only depth hides the far side': likeTheEvaluator(
    painted(({ uv }) => vec3(uv, 0.5), {
      doubleSided: true,
      passes: {
        depth: { state: { colorWrite: '' }, fragment: () => ({}) },
        main: { state: { blend: 'alpha' }, fragment: ({ shade }) => vec4(shade(), 0.5) },
      },
    }),
  ),
  'a pass that draws only what is hidden': likeTheEvaluator(
    painted(({ uv }) => vec3(uv, 0.5), {
      passes: {
        main: {},
        hidden: { state: { cull: 'front', depth: { compare: 'greater', write: false } } },
      },
    }),
  ),
  'a second pass that is opaque': encodedSecond({}),
  'a second pass that needs a lesser depth': encodedSecond({ blend: 'additive', depth: { compare: 'less' } }),
  'a stencil': stencil,
  'the colour and depth of the scene behind': sceneBehind,
  'a depth that the shader writes': writtenDepth,
});
