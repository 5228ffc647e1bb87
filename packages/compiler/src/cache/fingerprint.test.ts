import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Fingerprint, OpaqueValue } from './fingerprint.js';

const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
const digestOf = (value, earlier) => new Fingerprint(earlier).add(value).digest(sha256);

test('values that differ in any way have different digests', () => {
  const shared = {};
  const values = [
    [0, -0, NaN, Infinity, -Infinity, 0.1, Math.fround(0.1), '0', '', '\uD800', '\uD801', false, true, null],
    [undefined, [], [[]], [[], []], [[[]]], ['a', 'b'], ['ab'], {}, { a: 1 }, { b: 1 }, { a: { b: 1 } }],
    [{ a: {}, b: 1 }, [shared, shared], [{}, {}], new Map([[1, 2]]), new Map([[1, 3]]), { relaxed: false }],
  ].flat();
  expect(new Set(values.map((value) => digestOf(value))).size).toBe(values.length);
});

test('a site counts by its identity, and not by its position', () => {
  const at = (line) => ({ position: () => ({ file: 'a.ts', line, column: 1 }) });
  const site = at(1);
  expect(digestOf([at(1), at(2)])).toBe(digestOf([at(3), at(3)]));
  expect(digestOf([site, site])).not.toBe(digestOf([at(1), at(1)]));
});

test('an object of an earlier fingerprint is told from its twin', () => {
  const [first, second] = [{}, {}];
  const earlier = new Fingerprint().add([first, second]);
  expect(new Set([first, second, {}].map((value) => digestOf(value, earlier))).size).toBe(3);
});

test.each([{ compute: () => 1 }, new Date(), Symbol('opaque')])('%o is refused', (value) => {
  expect(() => digestOf(value)).toThrow(OpaqueValue);
});
