import { evaluate, loaderHooks } from '@mordant/dsl';
import * as dsl from '@mordant/dsl/public';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { instrument, rewriteOperators } from './instrument.js';

loaderHooks.install();

const LOADERS = {
  'the loader': (source) => instrument('/a.js', source, { sourceType: 'commonjs' }).code,
  "the library's build": (source) => rewriteOperators('/a.cjs', source).code,
};

function outcomeOf(run) {
  try {
    return run();
  } catch (error) {
    return error.diagnostics ? `${error.diagnostics[0].code}: ${error.diagnostics[0].message}` : error.name;
  }
}

const BINARY = '+ - * / % ** & | ^ << >> >>>'.split(' ');
const COMPARING = '< <= > >= == === != !=='.split(' ');

describe.each(Object.entries(LOADERS))('after %s', (_, rewrite) => {
  test.each([
    'let a = 2, b = 3\na + b\na++\n-b\nreturn [a, b]',
    'let a = 2; const o = { n: 1 }\no.n += a\no["n"] *= a\n++o.n\n--a\nreturn [o, a]',
    'let a = 1; if (a) a += 1; else a -= 1; for (a++; a < 9; a *= 2) a++; return a',
    'let a = 1; (a) += 1; (a)++; return a /* - */ - // -\n (a) * -(a)',
    'const f = (n) => (n < 2 ? n : f(n - 1) + f(n - 2)); return f(9)',
    'function* g(a) { return a * (yield) + (yield) }; const [x, y] = [g(2), g(5)]; x.next(); y.next(); x.next(3); y.next(7); return [x.next(1), y.next(1)]',
    'const k = 2; const f = (a = k * k + (k > 1 ? f(0) : 0), { b = -a } = {}) => a + b * 2; return [f(), f(1)]',
    'let k = 2; class A { a = k * k; b = this.a++ + 1; static c = k++; #n = 1; up() { return [this.#n += 2, this.#n++, #n in this] } }; return [{ ...new A() }, A.c, new A().up()]',
    'class A { get n() { return 2 } set n(v) { this.m = v } }; class B extends A { up() { super.n *= 3; return [super["n"]++, this.m] } }; return new B().up()',
    'const a = [0, 0]; let i = 0; a[i++] += 5; a[i--, i + 1]++; return [a, i]',
    'let s = "1", b = 2n; return [s++, s, b--, b ** b, -b, `${s}` + s, typeof nowhere === s]',
    'const a = 1n, b = 1; return a + b',
    'const a = 1; a += 1',
    'const [d, e] = [new Date(5), new Date(2)]; return [d - e, d > e, +d, (d + e).length, d == e, d === d]',
    'let o = null; return o.n += 1',
    'const p = new Proxy({}, { get: () => () => 7 }), q = p; return [p === q, p !== q, !p]',
    'const p = new Proxy({}, { get() { throw new RangeError() } }), q = {}; return [p === q, !p]',
    'const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); return proxy === revoke',
    'class Symbol {}; const a = [1], b = 2; return a + b',
    'let __r = 5, ___r = 7; const f = (a) => a * a + __r + ___r; return f(2)',
    'let a = 1; class A { x = a++\n["y"] = a--\nstatic { a++\n[a].map(String) } }; return [{ ...new A() }, a]',
  ])('`%s` means the same', (body) => {
    expect(outcomeOf(new Function(rewrite(`return (() => { ${body}\n})()`)))).toEqual(outcomeOf(new Function(body)));
    expect(outcomeOf(new Function(rewrite(body)))).toEqual(outcomeOf(new Function(body)));
  });

  test('random expressions give the same values, and evaluate and convert their operands in the same order', () => {
    const leaf = fc.constantFrom(
      ...'0 -0 3 NaN "2" 2n null undefined true x y at(1) at(2).n box(4) box("s")'.split(' '),
    );
    const place = fc.constantFrom('x', 'y', 'at(1).n', 'at(2)[key()]');
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 4 },
        leaf,
        fc
          .tuple(tie('expression'), fc.constantFrom(...BINARY, ...COMPARING), tie('expression'))
          .map(([a, o, b]) => `((${a})${o}(${b}))`),
        fc.tuple(fc.constantFrom('-', '+', '~', '!'), tie('expression')).map(([o, a]) => `${o}(${a})`),
        fc.tuple(place, fc.constantFrom(...BINARY), tie('expression')).map(([a, o, b]) => `(${a}${o}=${b})`),
        fc.tuple(place, fc.constantFrom('++', '--'), fc.boolean()).map(([a, o, isFirst]) => (isFirst ? o + a : a + o)),
        fc.tuple(tie('expression'), tie('expression')).map(([a, b]) => `(${a} ? ${b} : x)`),
      ),
    }));
    const seen = { converted: 0, assigned: 0, threw: 0 };
    function run(code) {
      const log = [];
      const box = (value) => ({ valueOf: () => (log.push(`convert ${value}`), value) });
      const stored = { 1: 5, 2: box(6) };
      const at = (index) => {
        log.push(`at ${index}`);
        const set = (value) => void (log.push('set'), (stored[index] = value));
        return Object.defineProperty({}, 'n', { get: () => (log.push('get'), stored[index]), set });
      };
      const key = () => (log.push('key'), 'n');
      const result = outcomeOf(() => new Function('at', 'box', 'key', code)(at, box, key));
      return {
        log,
        result: Array.isArray(result) ? result.map((item) => (Object(item) === item ? 'object' : item)) : result,
      };
    }
    fc.assert(
      fc.property(expression, (text) => {
        const code = `return (() => { let x = 7, y = box(8); return [${text}, x, y] })()`;
        const expected = run(code);
        expect(run(rewrite(code))).toEqual(expected);
        seen.converted += Number(expected.log.some((entry) => entry.startsWith('convert')));
        seen.assigned += Number(expected.log.includes('set'));
        seen.threw += Number(expected.result === 'TypeError');
      }),
      { numRuns: 600, seed: 1 },
    );
    expect(Object.values(seen).filter((count) => count < 10)).toEqual([]);
  });

  /** Its values come from variables, so that nothing folds. */
  function computed(formula) {
    const source = `const { ${Object.keys(dsl).join()} } = dsl; return () => {
      const [a, b, i, u, v, w, on, m] = [f32(-7), f32(2), i32(-7), u32(6), vec3(1, 2, 3), vec2(1, 2), bool(true), mat2(1, 2, 3, 4)].map((x) => variable(x).value);
      ${formula.includes('return') ? formula : `return ${formula}`} }`;
    return outcomeOf(() => evaluate(new Function('dsl', rewrite(source))(dsl)));
  }

  test.each([...BINARY.slice(0, 6), ...COMPARING])('`%s` on floats gives what it gives on numbers', (operator) => {
    const expected = new Function('a', 'b', `return a ${operator} b`)(-7, 2);
    expect([`a ${operator} b`, `(-7) ${operator} b`, `a ${operator} 2`].map(computed)).toEqual(Array(3).fill(expected));
  });

  test.each(['%', ...BINARY.slice(6)])('`%s` on signed integers gives what it gives on numbers', (operator) => {
    const expected = new Function(`return -7 ${operator} 3`)();
    const forms = [`i ${operator} 3`, `-7 ${operator} (i + 10)`, `let n = i; n ${operator}= 3; return n`];
    expect(forms.map(computed)).toEqual(Array(3).fill(expected));
  });

  test.each([
    ['vec4(-a, +a, ~i, !on)', [7, -7, 6, 0]],
    ['i / 2', -3],
    ['ivec2(i << u, u >> -i - 6)', [-448, 3]],
    ['ivec2(-8 >> (u - 5), 0xf0000000 >> -i)', [-4, -2097152]],
    ['uvec2(u & ~3, u ^ (1 << 31))', [4, 2147483654]],
    ['i & 0xff000000', -16777216],
    ['u & 2 ** 32', expect.stringContaining('does not fit in u32')],
    ['1 - v * b', [-1, -3, -5]],
    ['v >= 2', [false, true, true]],
    ['bvec4(on & (a > 0), on | false, on ^ on, on !== false)', [false, true, false, true]],
    ['bvec2(and(a < b, on, !(b < 1)), or(a > b, false))', [true, false]],
    ['vec4(m * w, w * m)', [7, 10, 5, 11]],
    ['-(2 * m * m - m / 2 + m)', [-14.5, -21, -31.5, -46]],
    ['bvec4(a === undefined, a == null, a !== "a", a === dsl)', [false, false, true, false]],
    ['let x = a; x *= v; x++; return x', [-6, -13, -20]],
    ['const s = variable(w); s.value *= b; const old = s.at(0).value++; return vec3(s.value, old)', [3, 4, 2]],
    [
      'const s = variable(0); loop(4, (k) => when(f32(k) < b, () => s.value++)); loop(2, () => (s.value += 5)); return s.value',
      12,
    ],
    ['v * w', 'type-mismatch: `*` does not take (vec3<f32>, vec2<f32>).'],
    ['a + i', 'type-mismatch: `+` does not take (f32, i32).'],
    ['a | 0', 'type-mismatch: `|` does not take (f32, 0).'],
    ['a >>> 0', 'type-mismatch: `>>>` does not take (f32, 0).'],
    ['i ** 2', 'type-mismatch: `**` does not take (i32, 2).'],
    ['(a < b) * 2', 'type-mismatch: `*` does not take (bool, 2).'],
    ['a * dsl.missing', 'type-mismatch: `*` does not take (f32, undefined).'],
    ['m * v', 'type-mismatch: `*` does not take (mat2x2, vec3<f32>).'],
    ['1 / m', 'type-mismatch: `/` does not take (1, mat2x2).'],
    ['+on', 'type-mismatch: `+` does not take (bool).'],
    ['const s = variable(a); s.value += v; return a', 'type-mismatch: `+=` does not take (f32, vec3<f32>).'],
    ['variable(a) + 1', 'javascript-operator: This is a shader variable, and not the value that it holds.'],
    ['!a', expect.stringMatching(/^javascript-test/)],
    ['a < b ? a : b', expect.stringMatching(/^javascript-test/)],
  ])('`%s`', (formula, expected) => {
    expect(computed(formula)).toEqual(expected);
  });
});

test.each([
  ['x * dsl.f32', 'Call the function'],
  ['x * dsl.missing', 'Check the spelling'],
  ['x ^ 2', '`**`'],
  ['0 < x < 1', '`and(a < b, b < c)`'],
  ['x * (x > 0)', '`select(test, a, b)`'],
  ['dsl.vec2(x).y += 1', 'Assign a whole vector'],
])('the error for `%s` says what was meant', (formula, fix) => {
  const code = LOADERS['the loader'](`return () => { const x = dsl.variable(1).value; return ${formula} }`);
  const diagnostics = [expect.objectContaining({ fix: expect.stringContaining(fix) })];
  expect(() => evaluate(new Function('dsl', code)(dsl))).toThrow(expect.objectContaining({ diagnostics }));
});

test.each(['||=', '&&='])("`%s` on a variable's value is a test, and so an error", (operator) => {
  const code = LOADERS['the loader'](
    `return () => { const s = dsl.variable(false); s.value ${operator} true; return s.value }`,
  );
  expect(outcomeOf(() => evaluate(new Function('dsl', code)(dsl)))).toMatch(/^javascript-test/);
});

test('a function with only arithmetic still runs where its text is sent, without the hooks', () => {
  const { code } = instrument('/a.js', 'return (a, b) => a * b + -a', { sourceType: 'commonjs' });
  expect(code).not.toContain(loaderHooks.globalName);
  expect(new Function(`return ${new Function(code)()}`)()(3, 4)).toBe(9);
});

test('the arithmetic of a package that knows nothing of Mordant stays as it is', () => {
  const source = 'export const lerp = (a, b, t) => a + (b - a) * t;';
  expect(instrument('/node_modules/plain/index.js', source).code).toBe(source);
});
