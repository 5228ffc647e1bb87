/** Random call graphs in HLSL, with every kind of argument that a function can write to. All values are small and whole. */

import * as fc from 'fast-check';

/** Programs that share a file share this. Their other names start with `$`, for which each gets a prefix of its own. */
export const PRELUDE = 'struct S { int3 v; int a[3]; int m; };';

const FUNCTIONS = 5;

/** vkd3d's time grows much faster than the code that it inlines. */
const MAX_BODIES = 8;

const text = (parts, ...holes) => fc.tuple(...holes).map((values) => String.raw(parts, ...values));
const among = (...choices) => fc.constantFrom(...choices);

/** Only `t` has computed indices. vkd3d 2.1 misreads one into an array that is a copy of another, if that has since changed. */
const LOCALS = `int y = 2; int3 w = int3(x, 5, 7); int r[3] = { 1, x, 3 }; S s = { w, r, 9 };
  float2x2 m = { 1, 2, x, 4 }; int t[2] = { 6, 8 };`;

const SUM = `x + y * 3 + w.x * 5 + w.y * 7 + w.z * 11 + r[0] + r[1] * 13 + r[2] + int(m._m10 + m._m11 * 3) +
  s.v.x * 3 + s.v.y + s.v.z * 17 + s.a[0] + s.a[1] * 19 + s.a[2] + s.m + t[0] + t[1] * 23`;

/** For each type: how it is declared, the locals' parts that can be passed as it, a parameter's own scalars, and a value. */
const TYPES = {
  int: {
    declare: (name) => `int ${name}`,
    places: ['x', 'x', 'y', 'w.y', 'w[2]', 'r[1]', 't[x & 1]', 's.m', 's.v.z', 's.a[1]', 't[y & 1]', 'm._m10'],
    scalars: (name) => [name],
  },
  float: { declare: (name) => `float ${name}`, places: ['x', 'w.x', 't[y & 1]', 'm[1].y'], scalars: (name) => [name] },
  int2: {
    declare: (name) => `int2 ${name}`,
    places: ['w.xy', 'w.zx', 's.v.yz', 's.v.zyx.yx', 'm[1]'],
    scalars: (name) => [`${name}.x`, `${name}.y`],
  },
  array: {
    declare: (name) => `int ${name}[3]`,
    places: ['r', 's.a'],
    scalars: (name) => [0, 1, 2].map((index) => `${name}[${index}]`),
  },
  struct: {
    declare: (name) => `S ${name}`,
    places: ['s'],
    scalars: (name) => ['v.x', 'v.y', 'v.z', 'a[0]', 'a[1]', 'a[2]', 'm'].map((part) => `${name}.${part}`),
  },
};

const parametersOf = (...directions) =>
  fc.array(fc.record({ direction: among(...directions), type: among('int', 'int', ...Object.keys(TYPES)) }), {
    minLength: 1,
    maxLength: 3,
  });

/** Those that only take values can stay functions of the IR, so both kinds must be common. */
const heading = fc.oneof(
  fc.record({ parameters: parametersOf('in'), returns: among(true), usesStatics: among(false, false, false, true) }),
  fc.record({
    parameters: parametersOf('inout', 'inout', 'out', 'in'),
    returns: fc.boolean(),
    usesStatics: among(false, false, false, true),
  }),
);

const ROOT = { parameters: [{ direction: 'in', type: 'int' }], returns: true, usesStatics: false };

const asStatement = ({ returns }) => (returns ? (call) => `y = (y + ${call}) & 255` : String);

function definition(headings, index) {
  const { parameters, returns, usesStatics } = headings[index];
  const named = parameters.map((parameter, position) => ({ ...parameter, name: `p${position}` }));
  const scalarsOf = (chosen) => chosen.flatMap(({ type, name }) => TYPES[type].scalars(name));
  const statics = usesStatics ? { int: ['$g', '$h.y', 'count'], int2: ['$h', '$h.yx'] } : {};
  const placeOf = (type) =>
    among(
      ...TYPES[type].places,
      ...(statics[type] ?? []),
      ...(type === 'int' ? scalarsOf(named) : named.filter((own) => own.type === type).map(({ name }) => name)),
    );
  const place = placeOf('int');
  const read = fc.oneof(text`int(${place})`, among('1', '2'));

  /** `spell` gives the text around a call, for the functions that it wants. */
  const callTo = (spell, value) => {
    const calls = headings.slice(0, index).flatMap((callee, number) => {
      const args = callee.parameters.map(({ direction, type }) =>
        direction === 'in' && type === 'int' ? value : placeOf(type),
      );
      return spell(callee) ? fc.tuple(...args).map((list) => spell(callee)(`$f${number}(${list.join(', ')})`)) : [];
    });
    // The nearest functions make the longest chains.
    return calls.length > 0 ? fc.oneof(...calls, ...calls.slice(-2), calls.at(-1)) : read;
  };
  const result = callTo((callee) => callee.returns && String, read);
  const call = callTo(asStatement, fc.oneof(read, read, read, result));
  const value = fc.oneof(read, result, text`${read} + ${result}`, text`(${read} > 4 ? ${result} : ${read})`);
  const test = fc.oneof(text`((${value}) & 3) ${among('<', '==', '!=')} 1`, text`${read} > 3 && ${result} > 99`);
  const leave = returns ? `return (${SUM}) & 255;` : 'return;';
  const simple = fc.oneof(
    text`${call};`,
    text`y = (${value}) & 255;`,
    text`${place} = (${read} * 3 + ${read} + 1) & 255;`,
  );
  const statement = fc.oneof(
    { weight: 4, arbitrary: simple },
    text`${among('', '[branch]')} if (${test}) { ${simple} } else { ${simple} }`,
    // vkd3d cannot flatten a loop, which only the first function is sure to lack.
    text`[flatten] if (${test}) { ${callTo((callee) => callee === headings[0] && asStatement(callee), read)}; }`,
    text`if (${test}) { ${simple} ${among(leave)} }`,
    text`{ [loop] for (int i = 0; i < 3; i++) { ${simple} if (${read} > 9) ${among('break;', 'continue;', leave)} y += i; } }`,
    text`{ [unroll] for (int i = 0; i < 2; i++) { ${simple} y += i; } }`,
    text`{ int i = 0; [loop] while (++i < 3 && ${test}) x += i; }`,
  );

  const inputs = scalarsOf(named.filter(({ direction }) => direction !== 'out'));
  const outputs = scalarsOf(named.filter(({ direction }) => direction === 'out'));
  const written = scalarsOf(named.filter(({ direction }) => direction !== 'in'));
  const list = named.map(({ direction, type, name }) => `${direction} ${TYPES[type].declare(name)}`).join(', ');
  const start = [
    ...outputs.map((scalar, position) => `${scalar} = ${position + 1};`),
    `int x = int(${[index, ...inputs].join(' + ')}) & 255; ${LOCALS}`,
    usesStatics ? 'static int count = 1; x += count++ + $g + $h.x + $h.y; $g = x & 63;' : '',
  ];
  const end = written.map((scalar, position) => `${scalar} = (int(${scalar}) * 3 + sum + ${position}) & 255;`);
  return fc
    .tuple(fc.array(index > 0 ? statement : simple, { maxLength: 2 }), call, fc.nat(2))
    .map(([statements, certain, position]) => {
      const body = [...start, ...statements.toSpliced(position, 0, `${certain};`)];
      const last = `int sum = ${SUM}; ${end.join(' ')} ${returns ? 'return sum & 255;' : ''}`;
      return `${returns ? 'int' : 'void'} $f${index}(${list}) {\n  ${[...body, last].join('\n  ')}\n}`;
    });
}

const calleesOf = (definition) => [...definition.matchAll(/\$f(\d)/g)].slice(1).map(([, number]) => Number(number));

/** One for each copy of a body that inlining makes, starting at the last function. */
const chainsOf = (definitions, index = definitions.length - 1) => [
  [index],
  ...calleesOf(definitions[index]).flatMap((callee) => chainsOf(definitions, callee).map((rest) => [index, ...rest])),
];

const hasOutputs = ({ parameters }) => parameters.some(({ direction }) => direction !== 'in');

/** Which of the cases that the test is for lie on a chain of calls from the last function. */
function coverageOf(headings, definitions) {
  const chains = chainsOf(definitions);
  const sharesStatics = (index) => chainsOf(definitions, index).some((chain) => headings[chain.at(-1)].usesStatics);
  const spelt = chains.map((chain) =>
    chain.map((index) => (hasOutputs(headings[index]) ? 'o' : sharesStatics(index) ? 's' : 'p')).join(''),
  );
  const reached = [...new Set(chains.flat())].map((index) => definitions[index]).join();
  return {
    outputsUnderPlainFunction: spelt.some((chain) => /.po/.test(chain)),
    outputsUnderOutputs: spelt.some((chain) => chain.includes('oo')),
    outputsThreeCallsDown: spelt.some((chain) => chain.includes('o', 3)),
    statics: sharesStatics(headings.length - 1),
    callInLoopTest: /while \(.*\$f/.test(reached),
  };
}

/** `entry` takes an `int` and gives one. */
export const callGraph = fc.array(heading, { minLength: FUNCTIONS - 1, maxLength: FUNCTIONS - 1 }).chain((others) => {
  const headings = [...others, ROOT];
  return fc
    .tuple(...headings.map((_, index) => definition(headings, index)))
    .filter((definitions) => chainsOf(definitions).length <= MAX_BODIES)
    .map((definitions) => ({
      source: ['static int $g = 3; static int2 $h;', ...definitions].join('\n'),
      entry: `$f${FUNCTIONS - 1}`,
      coverage: coverageOf(headings, definitions),
    }));
});
