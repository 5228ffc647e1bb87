import { half, param, sin, vec4 } from 'mordant';
import { compile } from 'mordant/compiler';
import { expect, test, vi } from 'vitest';
import { screen } from '../../../tests/support/shaders.js';

const faulty = vi.hoisted(() => ({ isOn: false }));

// A rewrite with a bug, which no later stage would notice: it drops the first instruction and keeps its users.
vi.mock('../../targets/src/msl/signed-overflow.js', async (importOriginal) => {
  const { wrapSignedOverflow } = await importOriginal();
  return {
    wrapSignedOverflow: (module) =>
      faulty.isOn ? { ...module, body: module.body.slice(1) } : wrapSignedOverflow(module),
  };
});

const shader = screen(
  ({ params, uv }) =>
    vec4(
      half(() => uv.mul(uv)),
      sin(params.angle).mul(2),
      1,
    ),
  {
    angle: param.float(1),
  },
);

test("`dump` shows a stage as recorded, after each pass that changes it, as shipped, and after a target's rewrites", async () => {
  const shown = new Map();
  await compile(shader, { targets: ['msl'], dump: (title, text) => shown.set(title, text) });
  const moments = [...shown.keys()].flatMap((title) => title.split('test.default.main.fragment, ').slice(1));
  const expected = ['as recorded', 'after hoist', 'as shipped', 'after spell-out-precision for msl'];
  expect(moments.filter((moment) => expected.includes(moment))).toEqual(expected);
  expect(moments).not.toContain('after count-loops');
  expect(shown.get('test.default.main.fragment, as recorded')).toContain('sin');
  expect(shown.get('test.default.main.fragment, as shipped')).not.toContain('sin');
});

test('`verify` names the pass that leaves invalid IR', async () => {
  faulty.isOn = true;
  const { report } = await compile(shader, { targets: ['msl'], verify: true }).finally(() => (faulty.isOn = false));
  expect(report.diagnostics).toMatchObject([
    { code: 'compiler-bug', message: expect.stringContaining('after wrap-signed-overflow for msl: Invalid IR') },
  ]);
});
