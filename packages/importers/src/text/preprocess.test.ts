import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { preprocess } from './preprocess.js';

const run = (text, options = {}, file = '/nowhere/main.hlsl') =>
  preprocess([{ text, start: { file, line: 1, column: 1 } }], options).tokens;

const textOf = (...args) =>
  run(...args)
    .map(({ text }) => text)
    .join(' ');

function faultOf(...args) {
  try {
    return run(...args);
  } catch (error) {
    const [{ message, position }] = error.diagnostics;
    return `${basename(position.file)}:${position.line} ${message}`;
  }
}

/** The path that a main file would have in a folder with these files. */
function beside(files) {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-includes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, 'main.hlsl');
}

test.each([
  ['#define A 1 + B\n#define B 2\nA', '1 + 2'],
  ['#define F(a, b) a * b\nF((1, 2), F(3,\n4)) F', '( 1 , 2 ) * 3 * 4 F'],
  ['#define F (a) a\nF', '( a ) a'],
  ['#define A A B\n#define B A\n#define I(x) x\nI(A)', 'A A'],
  ['#define G F\n#define F(x) [x]\nG(1) F(G)(2)', '[ 1 ] [ F ] ( 2 )'],
  [
    '#define N 4\n#define P(a, b) a##b\n#define Q(a, b) P(a, b)\nP(float, N) Q(float, N) P(, x) P(x, )',
    'floatN float4 x x',
  ],
  ['#define P(a, b, c) a##b##c\nP(x, , z)', 'xz'],
  ['#define S(x) #x\nS(a  + b)', '"a + b"'],
  ['#define V(f, ...) f(__VA_ARGS__)\nV(g, 1, 2) V(h)', 'g ( 1 , 2 ) h ( )'],
  ['#define E() 1\nE()\n#undef E\nE()', '1 E ( )'],
  ['#define L a \\\n b // c \\\n d\nL __LINE__', 'a b 4'],
  ['#if 0\n#if 1\na\n#else\nb $\n#endif\n#elif defined X || (2 + 3 * 2 == 010 ? 1 : 0)\nc\n#else\nd\n#endif', 'c'],
  ['#define X\n#ifndef X\na\n#elif !defined(X)\nb\n#else\nc\n#endif', 'c'],
  ['#define F(a) a\nF(1\n#if 1\n+ 2\n#endif\n)', '1 + 2'],
  ['\uFEFFa /* 色\r\n*/ 1.5e-3f\r\n// цвет\rb\u00a0>>= .5', 'a 1.5e-3f b >>= .5'],
  ['// \uFFFD\\\na', 'a'],
])('%j becomes %j', (text, expected) => expect(textOf(text)).toBe(expected));

test('a token keeps its place, and one from a macro has the place of the call', () => {
  const places = run('#define F(x) -x\r\n/*\r\n*/ a F(\n  b)').map(({ text, position }) => [
    text,
    position.line,
    position.column,
  ]);
  expect(places).toEqual([
    ['a', 3, 4],
    ['-', 3, 6],
    ['b', 4, 3],
  ]);
});

test('options define macros', () => {
  expect(textOf('A B C D(2)', { defines: { A: true, B: 'x + 1', C: false, 'D(n)': 'n * n' } })).toBe('1 x + 1 C 2 * 2');
});

test('includes are found beside their file and then on the paths, and may guard themselves', () => {
  const main = beside({
    'lib/a.hlsl': '\uFEFF#pragma once\r\n#include "b.hlsl"\r\na',
    'lib/b.hlsl': '#ifndef B\n#define B\n#include "a.hlsl"\nb\n#endif',
    'other/c.hlsl': 'c',
  });
  const text = '#include "lib\\a.hlsl"\n#include "lib/b.hlsl"\n#include <c.hlsl>';
  expect(textOf(text, { includePaths: [join(dirname(main), 'other')] }, main)).toBe('b a c');
});

test('faulty includes are named', () => {
  const main = beside({
    'a.h': '#include "b.h"',
    'b.h': '\n#include "a.h"',
    'wide.h': Buffer.from('\uFEFFa', 'utf16le'),
  });
  expect(['a.h', 'none.h', 'wide.h'].map((name) => faultOf(`#include "${name}"`, {}, main))).toEqual([
    'b.h:2 This file includes itself recursively.',
    'main.hlsl:1 There is no file none.h to include.',
    'wide.h:1 This file has zero bytes in it, as one saved in UTF-16 does.',
  ]);
});

const levels = (count, line) => Array.from({ length: count }, (_, level) => line(level)).join('\n');

test.each([
  ['#if 1\na', 'has no `#endif`'],
  ['#if 1\n#else\n#else\n#endif', 'belongs to no `#if`'],
  ['#if 1 +\n#endif', 'ends too soon'],
  ['#if 1 / 0\n#endif', 'divides by zero'],
  ['#error no way', '#error no way'],
  ['#defin X', 'no directive `#defin`'],
  ['#define F(a) a\nF(1, 2)', 'takes 1 arguments, but is given 2'],
  ['#define F(a) a\nF(1', 'never end'],
  ['a /* b', 'never ends'],
  [`#if ${'('.repeat(100_000)}\n#endif`, 'nests more than 200'],
  [`#define F(a) a\n${'F('.repeat(5000)}${')'.repeat(5000)}`, 'more than 200'],
  [`${levels(60, (n) => `#define M${n} M${n + 1} M${n + 1}`)}\nM0`, 'more than 2000000 tokens'],
  [`${levels(60, (n) => `#define M${n}(a) M${n + 1}(a##a)`)}\nM0(x)`, 'more than 2000000 tokens'],
])('fault %#', (text, message) => expect(faultOf(text)).toContain(message));

test('includes that multiply are refused', () => {
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`${n}.h`, `#include "${n + 1}.h"\n`.repeat(2)]),
  );
  expect(faultOf('#include "0.h"', {}, beside({ ...files, '30.h': 'a' }))).toContain('more than 2000000 tokens');
});
