/**
 * Random kernels of reads, writes and atomics, whose result shows any that a pass drops, merges or moves. One
 * description is played into the DSL and into plain JavaScript. A workgroup has one invocation, so the order is fixed.
 */

import * as fc from 'fast-check';
import * as m from 'mordant';

const LENGTH = 3;
export const WORKGROUPS = 3;

const writable = (name, element, length) => m.storageBuffer(name, { element, length, access: 'read-write' });
const Mixed = m.struct('Mixed', { signed: m.atomic(m.i32), unsigned: m.atomic(m.u32) });
const [fixed, open] = [writable('fixed', m.atomic(m.u32), LENGTH), writable('open', m.atomic(m.i32))];
const mixed = writable('mixed', Mixed);
const table = m.storageBuffer('table', { element: m.u32 });

/** Each integer that a statement may pick: its buffer, its type, its word of an element, and the element's words. */
const CELLS = [
  { name: 'fixed', scalar: 'u32', word: 0, stride: 1, at: (index) => fixed.at(index) },
  { name: 'open', scalar: 'i32', word: 0, stride: 1, at: (index) => open.at(index) },
  { name: 'mixed', scalar: 'i32', word: 0, stride: 2, at: (index) => mixed.at(index).field('signed') },
  { name: 'mixed', scalar: 'u32', word: 1, stride: 2, at: (index) => mixed.at(index).field('unsigned') },
  { name: 'shared', scalar: 'u32', word: 0, stride: 1, at: (index, shared) => shared.at(index) },
];

const UPDATES = {
  set: (_, value) => value,
  store: (_, value) => value,
  exchange: (_, value) => value,
  add: (old, value) => old + value,
  sub: (old, value) => old - value,
  min: Math.min,
  max: Math.max,
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  compareExchange: (old, value) => (old === 1 ? value : old),
};

export const OPERATIONS = ['get', 'load', ...Object.keys(UPDATES)];

const access = fc.record({
  kind: fc.constant('access'),
  operation: fc.constantFrom(...OPERATIONS, 'get', 'add'),
  cell: fc.nat(CELLS.length - 1),
  // Constants make an access the same as an earlier one, or the same in each iteration.
  index: fc.constantFrom('zero', 'zero', 'group', 'state', 'table'),
  value: fc.constantFrom('zero', 'group', 'state', 'table'),
  isUsed: fc.boolean(),
  times: fc.constantFrom(1, 1, 2),
});

export const { kernels } = fc.letrec((tie) => ({
  kernels: fc.array(tie('statement'), { minLength: 2, maxLength: 5 }),
  statement: fc.oneof(
    { maxDepth: 2, depthIdentifier: 'nesting' },
    { weight: 3, arbitrary: access },
    fc.record({ kind: fc.constantFrom('when', 'loop', 'while'), test: access, body: tie('kernels') }),
  ),
}));

export const initialStorage = () => ({
  fixed: Uint32Array.of(1, 2 ** 31, 5),
  open: Int32Array.of(-1, 1, 7),
  mixed: Uint32Array.of(1, 2 ** 32 - 3, 2 ** 31, 1, 4, 0),
  table: Uint32Array.of(2, 1, 9),
});

function play(statements, machine) {
  for (const statement of statements) {
    const body = () => play(statement.body, machine);
    if (statement.kind !== 'access') machine[statement.kind](body, () => play([statement.test], machine));
    else for (let time = 0; time < statement.times; time++) machine.access(statement);
  }
}

export const kernelOf = (statements) =>
  m.compute('random', {
    workgroupSize: [1],
    workgroup: { shared: m.arrayOf(m.atomic(m.u32), LENGTH) },
    main({ globalId: { x: group }, workgroup: { shared } }) {
      const state = m.variable(group.add(1));
      const sources = {
        zero: () => m.u32(0),
        group: () => group,
        state: () => state.get(),
        table: () => table.get(group.add(1)),
      };
      play(statements, {
        access({ operation, cell, index, value, isUsed }) {
          const { scalar, at } = CELLS[cell];
          const place = at(index === 'state' ? m.i32(state.get().mod(5)).sub(1) : sources[index](), shared);
          const values = operation in UPDATES ? [m[scalar](sources[value]().sub(1))] : [];
          const old = place[operation](...(operation === 'compareExchange' ? [1] : []), ...values);
          if (isUsed && old) state.set(state.get().mul(3).add(m.u32(old)));
        },
        when: (body) => m.when(state.get().bitAnd(1).eq(0), body),
        loop: (body) => m.loop(2, body),
        // As another language's `while` arrives, with an access in its test.
        while(body, test) {
          const counter = m.variable(m.i32(0));
          m.loop(Infinity, (_, { exit }) => {
            test();
            m.when(counter.get().lt(2), () => {}, exit);
            body();
            counter.set(counter.get().add(1));
          });
        },
      });
      fixed.at(group).add(state.get());
    },
  });

/** The storage afterwards. `seen` counts the accesses that ran, by operation, and those out of range. */
export function expectedOf(statements, workgroups, seen = {}) {
  const storage = initialStorage();
  for (let group = 0; group < workgroups; group++) {
    const memory = { ...storage, shared: new Uint32Array(LENGTH) };
    let state = group + 1;
    const sources = {
      zero: () => 0,
      group: () => group,
      state: () => state,
      table: () => storage.table[Math.min(group + 1, 2)],
    };
    play(statements, {
      access({ operation, cell, index, value, isUsed }) {
        const { name, scalar, word, stride } = CELLS[cell];
        const typed = (number) => (scalar === 'u32' ? number >>> 0 : number | 0);
        const wanted = index === 'state' ? (state % 5) - 1 : sources[index]();
        const nearest = Math.min(Math.max(wanted, 0), LENGTH - 1);
        const isDropped = operation in UPDATES && nearest !== wanted;
        const address = nearest * stride + word;
        const old = isDropped ? 0 : typed(memory[name][address]);
        if (operation in UPDATES && !isDropped)
          memory[name][address] = UPDATES[operation](old, typed(sources[value]() - 1));
        if (isUsed && operation !== 'set' && operation !== 'store') state = (Math.imul(state, 3) + old) >>> 0;
        seen[nearest === wanted ? operation : 'outside']++;
      },
      when: (body) => state % 2 === 0 && body(),
      loop: (body) => [body, body].forEach((step) => step()),
      while: (body, test) => [test, body, test, body, test].forEach((step) => step()),
    });
    storage.fixed[group] += state;
  }
  return storage;
}
