import { evaluate, f32, loaderHooks, when } from '@mordant/dsl';
import { describe, expect, test } from 'vitest';
import { instrument } from './instrument.js';

loaderHooks.install();

const compile = (source, file = '/a.js') =>
  new Function('inBranch', instrument(file, source, { sourceType: 'commonjs' }).code);
const inBranch = (callback) =>
  evaluate(() => {
    when(true, () => void callback());
    return f32(0);
  });

function outcomeOf(run) {
  try {
    return run();
  } catch (error) {
    return error.diagnostics?.[0].code ?? error.name;
  }
}

// Each runs inside a branch, where every hook is at work.
test.each([
  'return 1 && 2 ? !3 : 4',
  'return (() => {return"a"?1:2})()',
  'let r = 0; if (5, r) r = 1; else!r; return r',
  'let a = null, b; return a /* one */ == // two\n b === true',
  'let r = 0\nr ||= 7\nr &&= r + 1\nreturn r',
  'const o = {}; o.a ||= 1; o.a &&= o.a + 1; o["b"] ??= 3; o.a ||= 9; return o',
  'return ((a) => (b) => [1, 2].map((c) => (b += a++ + c--)))(10)(0)',
  'return [1, 2].some((x) => [3].some(() => ++x > 2))',
  'return (function ({ a: [b] }) {let c; (() => { let b; b = c = 3; })(); return b + c})({ a: [1] })',
  'var 𝒙 = "🎨"; (() => 𝒙 += 1)(); return 𝒙 || 1',
  'let n = 0; const f = () => { n++\n`${n++}`\nreturn n }; return f()',
  'let n = 0; const f = () => { ++n\n const g = () => {}\n(() => n++)()\nreturn n }; return f()',
  'function f() { "use strict"; let n; (() => n = this)(); return n }; return f() === undefined',
  'function f(a, g = () => a = 2) { g(); return a }; return f(1)',
  'let f; (() => { f = () => 1 })(); const g = () => 1; return [f.name, g.name]',
  'return [new [Map][0]().size, new { A: Set }.A([1]).size, new new Function("this.a = 1")().a]',
  'const o = { list: [] }; let none; return [o?.list.push(1), none?.list.push(1), none?.a.get(1).b.add(2), o]',
  'const o = {}; return o?.list.push(1)',
  'const o = { f: () => [1] }; return [o.f?.().map(String), o.g?.().map(String), o.h?.[0].keys(), o.map?.()]',
  'let none; const o = { a: { b: 1 } }; return [delete none?.a.b, delete o?.a.b, o]',
  'const o = { n: 1, add(k) { return this.n + k } }; return [o.add(1), o["add"](2), (o.add)(3), o.add.call(o, 4)]',
  'const o = {}; let a; (() => { [a, o.b, ...o.c] = [1, 2, 3]; ({ d: o.d = 4 } = {}); for (o.e of [5]); })(); return [a, o]',
  'class A { #n = 1; static s = 2; up() { this.#n ||= 5; return this.#n++ + this.#n } }; return [new A().up(), { ...new A() }]',
  'class L extends Array { push(x) { return super.push(x, x) } }; const l = new L(); l.push(1); return [...l]',
  'const { keys, assign } = Object; return keys(assign({}, { a: 1 }))',
  'return [[0, 1].filter(Boolean), Boolean(""), [].constructor === Array, "a b".split(" ")]',
  'const B = Boolean, A = (() => Array)(); return [true.constructor === B, A === Array, new Date(0), Array(2)]',
  'return (() => { "use strict"\n return f(); function f() { return this } })()',
  'const o = Object.freeze({ a: 1 }); return (() => { "use strict"; o.a = 2 })()',
  'switch (2) { case 1: case 1 + 1: const [a, ...b] = [1, 2]; return b; default: }',
])('`%s` means the same once instrumented', (body) => {
  const run = compile(`return () => { ${body}\n}`)();
  let actual;
  inBranch(() => (actual = outcomeOf(run)));
  expect(actual).toEqual(outcomeOf(new Function(body)));
});

/** Each makes some state and then changes it. */
const CHANGES = [
  ['let x = "off"', 'x = "on"'],
  ['let x', 'x ??= {}'],
  ['let x = false', 'x ||= true'],
  ['let x = 1', 'x &&= 2'],
  ['var x = 1', 'x--'],
  ['let x', '[x] = [1]'],
  ['let x', '({ a: { x = 1 } } = { a: {} })'],
  ['let x', '({ ...x } = {})'],
  ['let x', 'for (x of [1]);'],
  ['let x', 'for (x in { a: 1 });'],
  ['let x', '{ let x; } x = 1'],
  ['let x', 'try { throw 1 } catch (x) {} x = 1'],
  ['let x; const set = () => { x = 1 }', 'set()'],
  ['let x = 0; class A { field = x++ }', 'new A()'],
  ['const next = ((n) => () => n++)(0)', 'next()'],
  ['const o = { sum: 0 }', 'o.sum += 1'],
  ['const o = { a: { b: 0 } }', 'o.a["b"]++'],
  ['const o = { a: 0 }', 'o.a ||= 1'],
  ['const o = { a: 0 }', 'delete o.a'],
  ['const o = { a: { b: 0 } }', 'delete o?.a.b'],
  ['const o = {}', '[o.a] = [1]'],
  ['const o = {}', 'const alias = { o }; alias.o.a = 1'],
  ['const o = {}', 'Object.assign(o, { a: 1 })'],
  ['const o = {}', 'const { assign } = Object; assign(o, { a: 1 })'],
  ['const o = {}; const merge = Object.assign', 'merge(o, { a: 1 })'],
  ['const o = {}', 'Object.defineProperty(o, "a", { value: 1 })'],
  ['const o = {}', 'Reflect.set(o, "a", 1)'],
  ['const o = Object.create(null)', 'o.a = 1'],
  ['const o = JSON.parse(`{ "a": { "b": [] } }`)', 'o.a.b.push(1)'],
  ['const o = structuredClone({ a: [new Set()] })', 'o.a[0].add(1)'],
  ['const o = Object.entries({ a: 1 })', 'o[0][1] = 2'],
  ['const { a, ...o } = { a: 1 }', 'o.b = 1'],
  ['const o = ((...rest) => rest)()', 'o.push(1)'],
  ['const f = () => {}', 'f.calls = 1'],
  ['function f() {}', 'f.calls = 1'],
  ['const f = Object.assign(() => {}, { calls: 0 })', 'f.calls++'],
  ['const a = []', 'a.push(1)'],
  ['const a = []', 'a["pu" + "sh"](1)'],
  ['const a = []', 'a?.push(1)'],
  ['const o = { a: [] }', 'o?.a.push(1)'],
  ['const a = []', 'Array.prototype.push.call(a, 1)'],
  ['const a = []', 'Reflect.apply([].push, a, [1])'],
  ['const a = []; const add = a.push.bind(a)', 'add(1)'],
  ['const a = [2, 1].map((n) => n)', 'a.sort()'],
  ['const a = Array(2)', 'a.fill(0)'],
  ['const a = Array.from({ length: 2 })', 'a.length = 0'],
  ['const a = "a b".split(" ")', 'a.shift()'],
  ['const a = new Float32Array(2)', 'a[0] = 1'],
  ['const a = new Float32Array(2)', 'a.subarray(1).fill(1)'],
  ['const v = new DataView(new ArrayBuffer(4))', 'v.setFloat32(0, 1)'],
  ['const s = new Set()', '[1].forEach(s.add, s)'],
  ['const m = new Map([[1, []]])', 'm.get(1).push(1)'],
  ['const m = new Map()', 'm.set(1, 1)'],
  ['const m = new WeakMap()', 'm.set(m, 1)'],
  ['const d = new Date(0)', 'd.setFullYear(2000)'],
  ['const it = [1, 2].values()', 'it.next()'],
  ['const it = (function* () { yield 1 })()', 'for (const n of it);'],
  ['const it = new Set([1]).keys()', '[...it]'],
  ['class A { n = 0; constructor() { this.up() } up() { this.n++ } }; const a = new A()', 'a.up()'],
  ['class A { #n = 0; up() { this.#n++ } }; const a = new A()', 'a.up()'],
  ['class A extends Array { add() { super.push(1) } }; const a = new A()', 'a.add()'],
  ['function A() { this.n = 0 }; const a = new A()', 'a.n = 1'],
  ['class A { static n = 0; static { A.n = 1 } }', 'A.n = 2'],
  ['class A {}; class B extends A { up() { super.n = 1 } }; const b = new B()', 'b.up()'],
  ['g.n = 0; function g() {}', 'g.prototype.n = 1'],
  ['let f; f = () => {}; const g = f.bind()', 'f.n = g.n = 1'],
  ['let r; [, ...r] = [1]', 'r.push(1)'],
  ['let s; for (const { a, ...r } of [{}]) s = r', 's.b = 1'],
  ['const re = /a/g', 're.test("a")'],
  ['const b = Buffer.alloc(1)', 'b[0] = 1'],
  ['const a = new Float32Array(1)', 'new DataView(a.buffer).setFloat32(0, 1)'],
  ['const o = {}', 'new Proxy(o, {}).n = 1'],
  ['const a = []', 'const { push } = a; push.call(a, 1)'],
  ['function* g() { yield 1 }; const it = ((x) => x)([g()])', 'it[0].next()'],
  ['function* g() { yield 1 }; const step = ((it) => () => Array.from(it))(g())', 'step()'],
  ['function* g() { yield 1 }; const o = new (class { it = g() })()', 'let a; [a] = o.it'],
  ['const o = { set n(v) { this.m = v } }', 'o.n = 1'],
];

describe.each(CHANGES)('after `%s`, `%s`', (declaration, change) => {
  const run = (source) => outcomeOf(() => void compile(source)(inBranch));

  test('is an error if a branch opened in between', () => {
    const branch = `inBranch(() => { ${change} })`;
    expect([
      run(`${declaration}; ${branch}`),
      run(`(() => { ${declaration}; ${branch} })()`),
      run(`inBranch(() => { ${declaration}; ${branch} })`),
    ]).toEqual(Array(3).fill('javascript-assignment'));
  });

  test('is allowed in the same branch, and outside all', () => {
    expect([run(`inBranch(() => { ${declaration}; ${change} })`), run(`${declaration}; ${change}`)]).toEqual([
      undefined,
      undefined,
    ]);
  });
});

test.each([
  ['let x = 1', 'x ??= 2; x ||= 2'],
  ['const o = { a: 1 }', 'o.a ??= 2'],
  ['let x', 'let x; x = 1'],
  ['let x', 'for (let x = 0; x < 2; x++) [0].forEach(() => x++)'],
  ['const a = [2, 1]', 'a.toSorted().push(1); [...a].reverse(); a.slice().pop()'],
  ['const o = { set n(v) {}, add() {} }', 'o.n = 1; o.add(); Object.assign(o, { n: 1 })'],
  ['const sugar = new Proxy({}, { set: () => true }), re = /a/', 'sugar.n = re.test("a")'],
  ['function* count() { yield 1 }; const take = (it) => it.next()', 'take(count())'],
])('after `%s`, `%s` changes nothing from outside its branch', (declaration, body) => {
  expect(outcomeOf(() => compile(`${declaration}; inBranch(() => { ${body} })`)(inBranch))).toBeUndefined();
});

test("a library may change its own scratch values and caches in a branch, but nothing of its caller's", () => {
  const library = compile(
    `const scratch = { n: 0 }; let cache;
     return {
       twice(n) { (cache ??= new Map()).set(n, 1); scratch.n = n; return scratch.n * 2 },
       set(o) { o.n = 1 },
       Matrix: class { elements = [1]; scale() { this.elements[0] *= 2 } },
       counter: (n) => () => n++,
     }`,
    '/node_modules/plain/index.js',
  )();
  const run = (made, change) =>
    outcomeOf(() => {
      const source = `const lib = inBranch; inBranch(() => { ${made}; inBranch(() => { ${change} }) })`;
      compile(source)(Object.assign(inBranch.bind(), library));
    });
  expect(run('lib.twice(1)', 'lib.twice(2)')).toBeUndefined();
  expect([
    run('const o = {}', 'lib.set(o)'),
    run('const m = new lib.Matrix()', 'm.scale()'),
    run('const next = lib.counter(0)', 'next()'),
  ]).toEqual(Array(3).fill('javascript-assignment'));
});
