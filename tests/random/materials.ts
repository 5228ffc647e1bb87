/** Random materials with parasitic effects, as plain data. The choices are few, so that samples often coincide. */

import * as fc from 'fast-check';
import {
  base,
  discard,
  effect,
  engine,
  f32,
  i32,
  loaderHooks,
  loop,
  material,
  param,
  texture2d,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { instrument } from '../../packages/project/src/load/instrument/instrument.js';
import { paint } from '../support/textures.js';

const images = ['first', 'second'].map((name) => texture2d(name));
const palette = texture2d('palette');
const MASKS = ['silk', 'lace'];
const FIELDS = ['roughness', 'alpha', 'metallic', 'emissive', 'emissive', 'emissive'];

const COORDINATES = [
  ({ uv }) => uv,
  ({ uv }) => uv,
  ({ uv }) => uv,
  ({ uv }) => uv.mul(2),
  ({ surface }) => vec2(surface.roughness),
  ({ uv, iteration }) => uv.add(iteration),
];

/** Each runs `inner` under some condition, or some number of times. */
const GUARDS = [
  (context, inner) => inner(context),
  (context, inner) => uniformIf(context.params.enabled, () => inner(context)),
  (context, inner) => uniformIf(context.params.enabled.not(), () => inner(context)),
  (context, inner) => uniformIf(context.params.amount.gt(0.5), () => inner(context)),
  (context, inner) => when(context.uv.x.gt(0.5), () => inner(context)),
  (context, inner) => when(context.surface.roughness.gt(0.5), () => inner(context)),
  (context, inner) => when(context.surface.metallic.gt(context.params.amount), () => inner(context)),
  (context, inner) => loop(context.params.iterations, (i) => inner({ ...context, iteration: f32(i) })),
  (context, inner) => loop(i32(context.surface.roughness.mul(3)), () => inner(context)),
  (context, inner) =>
    loop(3, (i, { next, exit }) => {
      when(context.surface.metallic.gt(0.7), exit);
      when(context.surface.roughness.lt(f32(i).mul(0.3)), next);
      inner({ ...context, iteration: f32(i) });
    }),
  (context, inner) => {
    const flag = variable(false);
    when(context.surface.alpha.gt(0.5), () => flag.set(true));
    when(flag.get(), () => inner(context));
  },
];

function read({ source, image, coordinates }, context) {
  const where = () => COORDINATES[coordinates](context);
  if (source === 'sample') return images[image].sample(where()).r;
  if (source === 'level') return images[image].sampleLevel(where(), 0).r;
  if (source === 'gather') return images[image].gather(where(), { component: coordinates === 1 ? 'g' : 'r' }).x;
  if (source === 'hook') return context.instanceColor(image).r;
  if (source === 'mask') return context.masks[MASKS[image]];
  return source === 'field' ? context.surface[FIELDS[coordinates % 3]] : context.params.amount;
}

/** One flag that outlives each recording, and one that the effects share within it. */
const SHARED_STATE = `let isKept = false;
const marked = new WeakSet();
return {
  set: (kind, surface) => void (kind === 'kept' ? (isKept = true) : marked.add(surface)),
  get: (kind, surface) => (kind === 'kept' ? isKept : marked.has(surface)),
};`;

loaderHooks.install();
const makePlainState = new Function(SHARED_STATE);
const makeInstrumentedState = new Function(
  `return ${instrument('/state.js', `() => { ${SHARED_STATE} }`).code.trim()}`,
)();

function perform(given, context) {
  const { shared, surface } = context;
  if (given.sets) shared.set(given.sets, surface);
  const isSet = given.heeds && shared.get(given.heeds, surface);
  if (given.heeds && !isSet && given.image === 0) return;
  const action = isSet && given.source !== 'mask' ? { ...given, image: 0 } : given;
  const run = (inner) => {
    const value = read(action, inner);
    if (action.field === 'discard') when(value.gt(0.8), discard);
    else if (action.field === 'albedo') inner.surface.albedo = vec3(action.keeps ? 0 : value);
    else inner.surface[action.field] = action.keeps ? inner.surface[action.field].add(value).mul(0.6) : value;
  };
  action.guards.reduceRight((inner, guard) => (outer) => GUARDS[guard](outer, inner), run)(context);
}

const rarely = (...choices) => fc.constantFrom(...Array(12).fill(undefined), ...choices);

const actionOf = (guards, fields, state) =>
  fc.record({
    source: fc.constantFrom('sample', 'sample', 'sample', 'level', 'gather', 'hook', 'mask', 'field', 'param'),
    image: fc.constantFrom(0, 0, 1),
    coordinates: fc.nat(COORDINATES.length - 1),
    field: fc.constantFrom(...fields),
    keeps: fc.constantFrom(true, true, true, false),
    guards: fc.array(fc.constantFrom(...guards), { maxLength: 2 }),
    [state]: rarely('kept', 'marked', 'kept', 'marked'),
  });

const ALL_GUARDS = GUARDS.map((_, index) => index);
const effectOf = (action, maxLength) =>
  fc.record({
    actions: fc.array(action, { minLength: 1, maxLength }),
    moves: fc.constantFrom(...Array(9).fill(false), true),
    order: fc.nat(9),
  });
const values = fc.record({ enabled: fc.boolean(), amount: fc.constantFrom(0, 0.3, 0.6, 1), iterations: fc.nat(3) });

export const materials = fc.record({
  ordinary: fc.array(effectOf(actionOf([0, 0, 0, 0, ...ALL_GUARDS], [...FIELDS, 'discard'], 'heeds'), 4), {
    minLength: 1,
    maxLength: 3,
  }),
  parasitic: fc.array(
    effectOf(actionOf([1, 1, ...ALL_GUARDS], [...FIELDS, 'discard', 'albedo', 'albedo'], 'sets'), 2),
    {
      minLength: 1,
      maxLength: 2,
    },
  ),
  isInstrumented: fc.boolean(),
  /** For each setting, the values of each of the five effects that there may be. */
  settings: fc.array(fc.array(values, { minLength: 5, maxLength: 5 }), { minLength: 4, maxLength: 4 }),
});

const flat = engine('flat', {
  attributes: { position: vec2 },
  vertex: ({ attributes: { position } }) => ({
    position: vec3(position, 0.5),
    normal: vec3(0, 0, 1),
    tangent: vec4(1),
    uv: position.mul(0.5).add(0.5),
  }),
  project: ({ position }) => vec4(position, 1),
  view: () => vec3(0, 0, 1),
  instanceColors: () => (slot) => (slot === 0 ? images[0] : palette).sampleLevel(vec2(0.5), 0),
  // An effect that blackens the surface kills the second sample, which leaves its place free for a false proof to take.
  light: ({ geometry: { uv }, surface }) =>
    images[0].sampleLevel(uv.mul(3), 0).rgb.add(surface.albedo.mul(images[0].sampleLevel(uv.mul(5), 0).rgb)),
});

const cutOut = base('cutOut', {
  engine: flat,
  surface: ({ uv }) => ({ roughness: uv.y, metallic: images[1].sample(uv.yx).g }),
  passes: {
    main: { state: { cull: 'none' } },
    shadow: {
      state: { cull: 'none' },
      fragment({ surface }) {
        when(surface.alpha.lt(0.2), discard);
        return {};
      },
    },
  },
});

function declareEffect(name, { actions, moves }, parasitic, shared) {
  return effect(name, {
    parasitic,
    params: { enabled: param.toggle(true), amount: param.float(0.5), iterations: param.int(1, { min: 0, max: 3 }) },
    masks: actions.filter(({ source }) => source === 'mask').map(({ image }) => MASKS[image]),
    vertex: ({ params, vertex }) => void (moves && (vertex.uv = vertex.uv.add(params.amount))),
    apply: (context) => actions.forEach((action) => perform(action, { ...context, shared, iteration: f32(0) })),
  });
}

/** Each material has state of its own, so one that has never been recorded shows what a build really makes. */
export function materialOf({ ordinary, parasitic, isInstrumented }) {
  const shared = isInstrumented ? makeInstrumentedState() : makePlainState();
  const declared = [
    ...ordinary.map((spec, index) => [spec, `owner${index}`, false]),
    ...parasitic.map((spec, index) => [spec, `parasite${index}`, true]),
  ];
  const effects = declared
    .toSorted(([a], [b]) => a.order - b.order)
    .map(([spec, name, isParasitic]) => declareEffect(name, spec, isParasitic, shared));
  return material('random', { base: cutOut, effects, platforms: ['webgpu'] });
}

export const MESH = { vertexCount: 3, attributes: { position: [-1, -1, 3, -1, -1, 3] } };

const noise = (seed) =>
  paint(8, (u, v) => [1, 2, 3, 4].map((channel) => Math.abs(Math.sin(seed * channel + u * 17 + v * 29))));
export const TEXTURES = { first: noise(1), second: noise(2), masks0: noise(3), palette: noise(4) };
