/** Random control flow on integers, written once as GLSL and once as JavaScript, whose result is the reference. */

import * as fc from 'fast-check';

const VARIABLES = ['a', 'b', 'c'];

const variable = fc.constantFrom(...VARIABLES);
const small = fc.integer({ min: 0, max: 3 });
const test = fc.tuple(variable, variable, small).map(([x, y, n]) => (n === 0 ? `${x} < ${y}` : `(${x} & 3) != ${n}`));

/** Text that differs by language is written `«GLSL|JavaScript»`. */
function statement(depth, { inLoop, canBreak, canCall }) {
  const jumps = [
    ...(inLoop ? ['continue;'] : []),
    ...(canBreak ? ['break;'] : []),
    '«return a + 1;|return [a + 1, b];»',
  ];
  const simple = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(variable, variable, small).map(([x, y, n]) => `${x} = (${x} * 3 + ${y} + ${n}) & 255;`),
    },
    fc.constant('{ «int|let» t = a; a = b; b = t; }'),
    { weight: 2, arbitrary: fc.tuple(test, fc.constantFrom(...jumps)).map(([when, jump]) => `if (${when}) ${jump}`) },
    ...(canCall
      ? [fc.constantFrom('«c = inner(a, b);|[c, b] = inner(a, b);»', '«a = inner(c, b);|[a, b] = inner(c, b);»')]
      : []),
  );
  if (depth === 0) return simple;
  const body = (context) =>
    fc
      .tuple(block(depth - 1, context), fc.option(fc.constantFrom(...jumpsOf(context)), { freq: 2 }))
      .map(([text, jump]) => `${text} ${depth % 2 && jump ? jump : ''}`);
  const [arm, iteration, option] = [{}, { inLoop: true, canBreak: true }, { canBreak: true }].map((more) =>
    body({ inLoop, canBreak, canCall, ...more }),
  );
  const [i, open] = [`i${depth}`, `«int|let» i${depth}`];
  const label = fc.constantFrom('case 0:', 'case 1:', 'case 2: case 5:', 'case 3:', 'default:');
  return fc.oneof(
    { weight: 3, arbitrary: simple },
    fc.tuple(test, arm, arm).map(([when, first, second]) => `if (${when}) { ${first} } else { ${second} }`),
    fc
      .tuple(small, variable, iteration)
      .map(
        ([from, x, text]) => `for (${open} = ${from}; ${i} <= (${x} & 3); ${i}++) { c = (c + ${i}) & 255; ${text} }`,
      ),
    fc
      .tuple(variable, small, iteration)
      .map(
        ([x, to, text]) => `{ ${open} = ${x} & 3; for (; ${i} >= ${to}; ${i}--) { ${text} } b = (b + ${i}) & 255; }`,
      ),
    fc
      .tuple(small, iteration)
      .map(([count, text]) => `for (${open} = 0; ${i} < ${2 * count}; ${i} += 2) { ${text} a = (a + ${i}) & 255; }`),
    fc.tuple(test, iteration).map(([when, text]) => `{ ${open} = 0; while (${i}++ < 3 && ${when}) { ${text} } }`),
    fc.tuple(test, iteration).map(([when, text]) => `{ ${open} = 0; do { ${text} } while (++${i} < 3 && ${when}); }`),
    fc
      .tuple(variable, fc.uniqueArray(fc.tuple(label, option), { selector: ([text]) => text, minLength: 1 }))
      .map(([x, cases]) => `switch (${x} & 7) { ${cases.map(([start, text]) => `${start} ${text}`).join(' ')} }`),
  );
}

const jumpsOf = ({ inLoop, canBreak }) => [
  ...(inLoop ? ['continue;'] : []),
  ...(canBreak ? ['break;', 'break;'] : []),
  '«return c;|return [c, b];»',
];

const block = (depth, context) =>
  fc.array(statement(depth, context), { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n'));

const inLanguage = (text, side) => text.replace(/«(.*?)\|(.*?)»/g, (...groups) => groups[side]);

export const WIDTH = 8;

export const glslProgram = fc.tuple(block(2, {}), block(3, { canCall: true })).map(([inner, outer]) => {
  const functions = Object.entries({ inner, outer })
    .map(
      ([name, body]) =>
        `«int ${name}(int a, inout int b)|function ${name}(a, b)» {\n«int|let» c = 1;\n${body}\n«return a + c;|return [a + c, b];»\n}`,
    )
    .join('\n');
  const run = new Function('x', `${inLanguage(functions, 2)}\nreturn outer(x * 5, 7 - x);`);
  return {
    text: `#version 450\nlayout(location = 0) out vec4 result;\n${inLanguage(functions, 1)}
void main() { int x = int(gl_FragCoord.x), b = 7 - x; int a = outer(x * 5, b); result = vec4(a, b, 0, 0); }`,
    expected: Array.from({ length: WIDTH }, (_, x) => [...run(x), 0, 0]).flat(),
  };
});
