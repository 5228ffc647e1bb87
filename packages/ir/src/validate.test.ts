import { expect, test } from 'vitest';
import { BOOL, Builder, F32, filled, I32, revise, validate } from './index.js';

const input = { space: 'input', name: 'input', type: F32, slot: 0 };
const local = { space: 'local', name: 'local', type: F32 };
const [one, yes] = [filled(F32, 1), filled(BOOL, 1)];

function validating(write) {
  const builder = new Builder();
  write(builder);
  return () => validate({ stage: 'fragment', functions: [], body: builder.instructions });
}

const BROKEN = {
  'uses a value that is not visible'(builder) {
    const arm = builder.nested(() => builder.load(input));
    builder.branch(yes, arm);
    builder.store(local, arm[0]);
  },
  'uses local before it is written'(builder) {
    builder.branch(
      yes,
      builder.nested(() => builder.store(local, one)),
    );
    builder.load(local);
  },
  'has the wrong types': (builder) => builder.store(local, filled(I32, 1)),
  'follows a jump'(builder) {
    builder.jump('discard');
    builder.load(input);
  },
  'is outside a loop': (builder) => builder.jump('break'),
  'does not end a function': (builder) =>
    builder.branch(
      yes,
      builder.nested(() => builder.jump('return', one)),
    ),
  'writes to read-only input': (builder) => builder.store(input, one),
  'refers to a function that is not listed before it': (builder) =>
    builder.call({ name: 'f', parameters: [], result: F32 }, []),
  'stands in two places': (builder) => builder.emit(builder.load(input)),
  'apply has the wrong types': (builder) =>
    builder.emit(revise(builder.apply('neg', builder.load(input)), { type: I32 })),
};

test.each(Object.entries(BROKEN))('an instruction that %s is invalid', (problem, write) => {
  expect(validating(write)).toThrow(problem);
});

test('a local that each arm writes or leaves is written', () => {
  const write = (builder) => {
    builder.branch(
      yes,
      builder.nested(() => builder.store(local, one)),
      builder.nested(() => builder.jump('discard')),
    );
    builder.load(local);
  };
  expect(validating(write)).not.toThrow();
});
