import { afterEach, expect, test, vi } from 'vitest';
import { Progress } from './progress.js';

afterEach(() => vi.unstubAllEnvs());

/** What is written for variants that finish at these times. */
function progressOf(isTTY, times) {
  vi.stubEnv('TERM', 'xterm');
  let [now, text] = [0, ''];
  const progress = new Progress({ isTTY, write: (more) => (text += more) }, () => now);
  times.forEach((time, index) => {
    now = time;
    progress.update(index + 1, times.length);
  });
  progress.clear();
  return text;
}

test('a short build says nothing', () => {
  expect([progressOf(true, [100, 200, 300]), progressOf(false, [3000, 6000, 9000])]).toEqual(['', '']);
});

test('a terminal gets one line, which is erased at the end', () => {
  expect(progressOf(true, [600, 650, 700, 900])).toBe(
    'Compiled 1 of 4 variants\u001B[K\rCompiled 3 of 4 variants\u001B[K\r\u001B[K',
  );
});

test('a log gets a plain line now and then', () => {
  expect(progressOf(false, [11_000, 15_000, 22_000, 40_000])).toBe(
    'Compiled 1 of 4 variants\nCompiled 3 of 4 variants\n',
  );
});
