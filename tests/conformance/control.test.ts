/** Each control construct inside each other, with the right pixels from plain JavaScript that does the same. */

import {
  array,
  arrayOf,
  discard,
  f32,
  fn,
  i32,
  ivec2,
  loop,
  mat2,
  mod,
  select,
  struct,
  texture2d,
  u32,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { screen } from '../support/shaders.js';
import { paint } from '../support/textures.js';

const image = texture2d('image', { filter: 'nearest' });
const textures = {
  image: paint(4, (u, v) => [Math.floor(u * 4) / 255, Math.floor(v * 4) / 255, 0, 1], { mipmaps: false }),
};

/** Each runs `inner` in its own way, and `mark`s where it has been, both in a shader and in JavaScript. */
const CONSTRUCTS = {
  when: {
    shader: ({ x, mark }, inner) => when(x.bitAnd(1).eq(1), inner, () => mark(2)),
    plain: ({ x, mark }, inner) => (x & 1 ? inner() : mark(2)),
  },
  uniformIf: {
    shader: ({ params, mark }, inner) => uniformIf(params.on.not(), () => mark(3), inner),
    plain: (_, inner) => inner(),
  },
  'a uniform loop with next': {
    shader: ({ params, y, mark }, inner) =>
      loop(params.count.add(1), (i, { next }) => {
        when(i.eq(y), next);
        inner();
        mark(4);
      }),
    plain({ y, mark }, inner) {
      for (let i = 0; i < 3; i++) {
        if (i === y) continue;
        inner();
        mark(4);
      }
    },
  },
  'a per-pixel loop with exit': {
    shader: ({ x, y, mark }, inner) =>
      loop(u32(x), (i, { exit }) => {
        inner();
        when(i32(i).ge(y), exit);
        mark(5);
      }),
    plain({ x, y, mark }, inner) {
      for (let i = 0; i < x; i++) {
        inner();
        if (i >= y) break;
        mark(5);
      }
    },
  },
};

const nestings = (depth) =>
  depth === 0 ? [[]] : nestings(depth - 1).flatMap((outer) => Object.keys(CONSTRUCTS).map((name) => [...outer, name]));
const nest = (names, side, context, innermost) =>
  names.reduceRight((inner, name) => () => CONSTRUCTS[name][side](context, inner), innermost)();

function nestedCase(names) {
  const shader = screen(({ params, fragCoord, uv }) => {
    const [trace, sampled] = [variable(i32(1)), variable(vec2(0))];
    const mark = (code) => trace.set(trace.get().mul(7).add(code).bitAnd(0xfffff));
    nest(names, 'shader', { params, x: i32(fragCoord.x), y: i32(fragCoord.y), mark }, () => {
      mark(1);
      sampled.set(sampled.get().add(image.sample(uv).xy.mul(255)));
    });
    return vec4(trace.get(), sampled.get(), 1);
  });
  function expected(x, y) {
    let [trace, visits] = [1, 0];
    const mark = (code) => (trace = (trace * 7 + code) & 0xfffff);
    nest(names, 'plain', { x, y, mark }, () => [mark(1), visits++]);
    return [trace, visits * x, visits * y, 1];
  }
  return {
    name: names.join(', around '),
    scene: sceneOf(shader, 4, 4, { textures }),
    expected,
    tolerance: { error: 4e-7 },
  };
}

/** `one` is a 1 that no compiler can fold. */
const pixel = (name, expected, fragment) => ({
  name,
  expected,
  scene: sceneOf(screen((inputs) => fragment({ ...inputs, one: inputs.fragCoord.x.mul(2) }))),
});

const Pair = struct('Pair', { left: vec2, weights: arrayOf(f32, 2) });
const swap = fn('swap', {
  params: { pair: Pair },
  returns: Pair,
  body: ({ pair }) => Pair({ left: pair.left.yx, weights: array([pair.weights.at(1), pair.weights.at(0)]) }),
});

const firstAbove = fn('firstAbove', {
  params: { values: arrayOf(f32, 3), limit: f32 },
  returns: i32,
  body({ values, limit }) {
    const found = variable(i32(-1));
    loop(3, (i, { exit }) =>
      when(values.at(i).gt(limit), () => {
        found.set(i);
        exit();
      }),
    );
    return found.get();
  },
});

testOnEveryRig([
  ...nestings(3).map(nestedCase),
  pixel('next and exit of an outer loop', [4, 1, 0, 0], ({ one }) => {
    const [inner, finished] = [variable(0), variable(0)];
    loop(i32(one).mul(9), (i, outer) => {
      loop(2, () => {
        inner.set(inner.get().add(1));
        when(i.eq(0), outer.next);
        when(i.eq(2), outer.exit);
      });
      finished.set(finished.get().add(1));
    });
    return vec4(inner.get(), finished.get(), 0, 0);
  }),
  pixel('loops that run no iterations, or whose arms both jump', [0, 2, 0, 0], ({ one }) => {
    const [never, iterations] = [variable(0), variable(0)];
    loop(i32(one).neg(), () => never.set(1));
    loop(5, (i, { next, exit }) => {
      iterations.set(iterations.get().add(one));
      when(i.lt(1), next, exit);
      never.set(2);
    });
    return vec4(never.get(), iterations.get(), 0, 0);
  }),
  pixel('a count that the loop changes is read once', [3, 6, 0, 0], ({ one }) => {
    const [count, iterations] = [variable(i32(one).mul(3)), variable(0)];
    loop(count.get(), () => {
      count.set(count.get().add(1));
      iterations.set(iterations.get().add(1));
    });
    return vec4(iterations.get(), count.get(), 0, 0);
  }),
  pixel('components swap through a variable', [3, 2, 1, 4], ({ one }) => {
    const vector = variable(vec4(1, 2, 3, 4).mul(one));
    const { x, z } = vector.get();
    vector.at(0).set(z);
    vector.at(i32(one).mul(2)).set(x);
    return vector.get();
  }),
  {
    ...pixel('one bool selects whole vectors, matrices and structs', [1, -4, 2, 7], ({ one }) => {
      const pair = Pair({ left: vec2(one, 2), weights: array([7, 8]) });
      const [matrix, chosen] = [
        select(one.lt(0), mat2(one), mat2(one, 2, 3, 4).neg()),
        select(one.gt(0), swap({ pair }), pair),
      ];
      return vec4(
        select(one.gt(0.5), vec3(1, 0, 0), vec3(0, 1, 0)).x,
        matrix.at(1).y,
        chosen.left.x,
        chosen.weights.at(i32(one)),
      );
    }),
    spirvCrossFault: 'It initialises one C array from another.',
  },
  pixel('a function with a loop takes an array', [1, -1, 0, 0], ({ one }) =>
    vec4(
      firstAbove({ values: array([one, 5, 9]), limit: 2 }),
      firstAbove({ values: array([1, 2, 3]), limit: one.mul(3) }),
      0,
      0,
    ),
  ),
  pixel('an index out of range is clamped', [1, 3, 7, 9], ({ one }) => {
    const [far, table] = [i32(one).mul(99), variable(array([7, 8]))];
    table.at(far).set(9);
    return vec4(vec3(1, 2, 3).at(far.neg()), array([1, 2, 3]).at(far), table.at(far.neg()).get(), table.at(1).get());
  }),
  pixel('mod floors and rem truncates', [2, -2, -1, 2], ({ one }) =>
    vec4(mod(one.neg(), 3), mod(one, -3), i32(one).neg().rem(3), i32(one).neg().mod(3)),
  ),
  pixel('shifts inside bitwise operators', [19, -4, 1, 2], ({ one }) => {
    const k = i32(one);
    return vec4(k.shiftLeft(4).bitOr(3), k.mul(-8).shiftRight(k), k.bitAnd(3).bitXor(k.sub(1)), k.shiftLeft(k.mul(33)));
  }),
  pixel('negative and extreme constants', [2, -32_768, 1, 3], ({ one }) =>
    vec4(
      one.sub(-1),
      i32(one)
        .mul(-(2 ** 31))
        .shiftRight(16),
      one.mul(3.402_823_466e38).gt(1e38),
      one.neg().mul(-3),
    ),
  ),
  {
    name: 'a discard drops its own pixel, and its neighbours still sample',
    scene: sceneOf(
      screen(({ fragCoord, uv }) => {
        const { x, y } = ivec2(fragCoord.xy);
        loop(2, (i) => when(x.add(i).eq(y), discard));
        return vec4(image.sample(uv).xy.mul(255), 1, 1);
      }),
      4,
      4,
      { textures },
    ),
    expected: (x, y) => (x === y || x + 1 === y ? [0, 0, 0, 0] : [x, y, 1, 1]),
    tolerance: { error: 4e-7 },
  },
]);
