import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AWKWARD_SHADER } from '../support/awkward-text.js';
import { example, MAIN, Project, ROOT } from '../support/project.js';
import { expectPublishedSchema } from '../support/schemas.js';

test("the published schema is the report's type, and real reports follow it", async () => {
  const isValid = await expectPublishedSchema('report', 'Report', 'compiler', 'report.ts');
  const project = new Project({ 'broken.ts': 'export default 1 +', 'presets/a.json': '{ "tnit": 1 }' });
  const dress = join(ROOT, 'examples/dress.ts');
  project.write({ 'old.json': project.run('report', dress, '--json', '--target', 'msl', '--no-hoist').stdout });
  for (const args of [
    [join(ROOT, 'examples/commercial-master.ts'), join(ROOT, 'examples/ripple.ts')],
    [join(ROOT, 'examples/legacy/before.ts')],
    [dress, '--baseline', 'old.json', '--presets', 'presets'],
    ['broken.ts'],
  ]) {
    const report = JSON.parse(project.run('report', ...args, '--json', '--no-cache').stdout);
    expect(isValid(report) || isValid.errors).toBe(true);
    expect(isValid({ ...report, ok: 'yes' })).toBe(false);
  }
});

test('the terminal report, as it is read', () => {
  const { status, stdout, stderr } = new Project({ 'dress.ts': example('dress.ts') }).run('report', 'dress.ts');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatchInlineSnapshot(`
    "| Shader | Variant | Textures | Samples | Bytes | All textures | Samplers | Buffers |
    | ------ | ------- | -------: | ------: | ----: | -----------: | -------: | ------: |
    | dress  | default |    2 / 8 |       2 |   128 |       2 / 16 |   1 / 16 |  2 / 12 |

    dress
      1 variant, where one for each permutation of the switches would be 2
      proved: shine adds no samples
        it reuses the sample of masks, owned by tint (dress.ts:10:27)
      on the CPU: about 49 operations of pbr, from roughness, metallic, into 44 bytes
      per-pixel branch in tint (dress.ts:12:7)
      loop of 0 to 3 iterations in tint (dress.ts:11:5)

    | Variant | Cost of           | Textures | Samples | Bytes | ~Arithmetic | ~Length | ~Registers |
    | ------- | ----------------- | -------: | ------: | ----: | ----------: | ------: | ---------: |
    | default | (base and engine) |        1 |       1 |    64 |         139 |     180 |         20 |
    |         | tint              |        0 |       0 |    48 |          30 |      24 |          0 |
    |         | shine             |        0 |       0 |     0 |          13 |      20 |          3 |
    |         | (shared)          |        1 |       1 |    16 |           0 |       4 |          0 |

    | Stage    | Samples | Dependent | Uniform if | Divergent | Loops | Bytes | Padding |
    | -------- | ------: | --------: | ---------: | --------: | ----: | ----: | ------: |
    | vertex   |       0 |         0 |          0 |         0 |     0 |   864 |      92 |
    | fragment |       2 |         0 |          1 |         1 |     1 |   880 |      96 |

    | Stage    | ~Arithmetic |   ~Classes | ~Length | ~Registers | ~Threads | ~Half |
    | -------- | ----------: | ---------: | ------: | ---------: | -------: | ----: |
    | vertex   |          64 |   62+2+0+0 |     104 |         12 |     100% |    0% |
    | fragment |  143 to 182 | 160+16+0+6 |     228 |         23 |     100% |   11% |

    ~ marks an estimate, from a model of a GPU and not from a phone's compiler. Arithmetic is in scalar
      operations, and its classes are float, transcendental, integer and logic, on the longest path.
      Length is in machine instructions, and Threads is the occupancy of a Mali core.
    "
  `);
});

test('it fits 100 columns, whatever the names', () => {
  const project = new Project({ 'awkward.ts': AWKWARD_SHADER, 'master.ts': example('commercial-master.ts') });
  const { stdout } = project.run('report', '.');
  expect(stdout).toContain('…');
  expect(stdout.split('\n').filter((line) => [...line].length > 100)).toEqual([]);
});

test('on a terminal it has colour, unless NO_COLOR is set, and no text of the author is a command', () => {
  const project = new Project({
    'dress.ts': example('dress.ts'),
    'awkward.ts': AWKWARD_SHADER,
    'terminal.cjs': `
      for (const stream of [process.stdout, process.stderr])
        Object.assign(stream, { isTTY: true, hasColors: require('node:tty').WriteStream.prototype.hasColors });
      process.env = { TERM: 'xterm-256color', ...JSON.parse(require('node:fs').readFileSync('env.json', 'utf8')) };`,
  });
  const outputWith = (env) => {
    project.write({ 'env.json': JSON.stringify(env) });
    // `--dump` keeps the progress line away.
    const { stdout, stderr } = project.exec(process.execPath, '-r', './terminal.cjs', MAIN, 'report', '.', '--dump');
    return stdout + stderr;
  };
  expect(outputWith({})).toContain('\u001B[32m  proved');
  expect(outputWith({ NO_COLOR: '1' })).toContain('@team \uFFFD[31m');
  expect(outputWith({ NO_COLOR: '1' })).not.toContain('\u001B');
});

test('Markdown leads with the verdict, and keeps text as text', () => {
  const { status, stdout } = new Project({ 'awkward.ts': AWKWARD_SHADER }).run('report', '.', '--markdown');
  expect(status).toBe(0);
  expect(stdout.slice(0, stdout.indexOf('<details>'))).toMatchInlineSnapshot(`
    "## Mordant. Passed: 1 shader, 1 variant, 0 errors, 1 warning

    - warning (parameter-check): The defaults of \`a_material_with_a_long_name_with_a_long_name_\`, at a\\_name\\_that\\_is\\_far\\_too\\_long\\_that\\_is\\_far\\_too\\_long\\_.amount: \\<img src=x onerror=alert(1)\\> \\| \\[link\\](x) \\*\\*bold\\*\\* \\@​team �\\[31m (awkward.ts:11:16)
      - Fix: \\</li\\>\\</ul\\>\\<script\\>alert(2)\\</script\\>

    | Shader                                                  | Variant | Textures | Samples | Bytes | All textures | Samplers | Buffers |
    | ------------------------------------------------------- | ------- | -------: | ------: | ----: | -----------: | -------: | ------: |
    | a\\_material\\_with\\_a\\_long\\_name\\_with\\_a\\_long\\_name\\_ | default |    0 / 8 |       0 |    16 |       0 / 16 |   0 / 16 |  2 / 12 |

    "
  `);
});

test('a page is never written over a shader', () => {
  const project = new Project({ 'dress.ts': example('dress.ts') });
  expect(project.run('report', '.', '--html', 'dress.ts').status).toBe(2);
  expect(project.read('dress.ts')).toBe(example('dress.ts'));
});
