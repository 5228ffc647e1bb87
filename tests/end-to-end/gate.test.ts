import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { example, Project } from '../support/project.js';

describe('a baseline', () => {
  const shaderWith = (color) => `import { fullscreen, sin, texture2d } from 'mordant';
const [a, b] = [texture2d('a'), texture2d('b')];
export default fullscreen('glaze', { fragment: ({ uv }) => ${color} });`;
  const BEFORE = 'a.sample(uv).add(a.sample(uv.yx))';

  function changedTo(color) {
    const project = new Project({ 'glaze.ts': shaderWith(BEFORE) });
    project.write({ 'old.json': project.run('report', 'glaze.ts', '--json').stdout, 'glaze.ts': shaderWith(color) });
    return { project, compare: (...args) => project.run('report', 'glaze.ts', '--baseline', 'old.json', ...args) };
  }

  test('passes when nothing has changed', () => {
    expect(changedTo(BEFORE).compare()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('nothing has changed'),
    });
  });

  test('fails on a new sample, and prints what changed', () => {
    const { compare } = changedTo(`${BEFORE}.add(a.sample(uv.xx))`);
    const { status, stdout, stderr } = compare();
    expect(status).toBe(1);
    expect(stdout.slice(stdout.indexOf('Against')) + stderr).toMatchInlineSnapshot(`
      "Against the baseline

      | Shader | Variant | What                        | Before | After |
      | ------ | ------- | --------------------------- | -----: | ----: |
      | glaze  | default | fewest samples              |      2 |   3 ! |
      | glaze  | default | samples                     |      2 |   3 ! |
      | glaze  | default | arithmetic in main fragment |      4 |   8 ! |
      | glaze  | default | registers in main fragment  |     10 |    11 |

      error[regression]: Variant \`default\` of \`glaze\` is worse than in the baseline: fewest samples from 2 to 3; samples from 2 to 3; arithmetic in main fragment from 4 to 8.
        fix: Undo the change, or accept it by saving this report as the new baseline.
      "
    `);
    expect(compare('--tolerance', 'samples=1', '--tolerance', 'arithmetic=4').status).toBe(0);
  });

  test('fails on a new slot, even with no new sample', () => {
    const { status, stderr } = changedTo('a.sample(uv).add(b.sample(uv.yx))').compare();
    expect([status, stderr]).toEqual([1, expect.stringContaining('material textures from 1 to 2')]);
  });

  test('fails on a new sample in a loop that has no bound', () => {
    const blurWith = (tap) => `import { f32, fullscreen, loop, param, texture2d, variable, vec4 } from 'mordant';
const map = texture2d('map');
export default fullscreen('blur', {
  params: { taps: param.int(2) },
  fragment({ params, uv }) {
    const total = variable(vec4(0));
    loop(params.taps, (i) => total.set(total.get().add(${tap})));
    return total.get();
  },
});`;
    const project = new Project({ 'blur.ts': blurWith('map.sample(uv.add(f32(i)))') });
    project.write({ 'old.json': project.run('report', 'blur.ts', '--json').stdout });
    expect(project.run('report', 'blur.ts', '--baseline', 'old.json').status).toBe(0);
    project.write({ 'blur.ts': blurWith('map.sample(uv.add(f32(i))).add(map.sample(uv.sub(f32(i))))') });
    expect(project.run('report', 'blur.ts', '--baseline', 'old.json')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('samples of one iteration in main fragment from 1 to 2'),
    });
  });

  test('fails when it has no variant in common with the report', () => {
    const { project, compare } = changedTo(BEFORE);
    project.write({ 'old.json': project.read('old.json').replace('"glaze"', '"other"') });
    expect(compare()).toMatchObject({ status: 1, stderr: expect.stringContaining('error[unrelated-baseline]') });
  });

  test('keeps the default for a tolerance that is undefined, and takes a fraction', () => {
    const { project, compare } = changedTo(`${BEFORE}.add(a.sample(uv.xx))`);
    project.write({ 'mordant.config.ts': 'export default { tolerance: { samples: undefined, arithmetic: 4 } };' });
    expect([compare().status, compare('--tolerance', 'samples=1.5').status]).toEqual([1, 0]);
  });

  test('lets savings through, and more arithmetic only with a wider tolerance', () => {
    const { compare } = changedTo('sin(sin(a.sample(uv)))');
    const { ok, changes } = JSON.parse(compare('--json', '--tolerance', 'arithmetic=900%').stdout);
    expect(ok).toBe(true);
    expect(changes).toContainEqual({
      shader: 'glaze',
      variant: 'default',
      subject: 'samples',
      before: 2,
      after: 1,
      regression: false,
    });
    expect(compare()).toMatchObject({ status: 1, stderr: expect.stringContaining('arithmetic in main fragment') });
  });

  test('fails on what breaks saved values and bindings, and lists a new default', () => {
    const project = new Project({ 'scarf.ts': example('scarf.ts') });
    expect(project.run('report', 'scarf.ts', '--out', 'old.json').status).toBe(0);
    const compare = (source) => {
      project.write({ 'scarf.ts': source });
      const { status, stdout } = project.run('report', 'scarf.ts', '--baseline', 'old.json');
      return `${status} ${stdout.slice(stdout.indexOf('Against'))}`;
    };
    const source = example('scarf.ts');
    expect(compare(source.replace('float(4', 'float(5'))).toMatchInlineSnapshot(`
      "0 Against the baseline
        scarf: default of parameter shine.power from 4 to 5
      "
    `);
    expect(compare(source.replace('max: 16', 'max: 8'))).toMatchInlineSnapshot(`
      "1 Against the baseline
        scarf: max of parameter shine.power from 16 to 8 !
      "
    `);
    expect(compare(source.replaceAll('power', 'focus').replace("'baseColor'", "'albedo'"))).toMatchInlineSnapshot(`
      "1 Against the baseline
        scarf: parameter shine.focus is new
        scarf: parameter shine.power is gone, probably renamed to shine.focus !
        scarf: texture albedo is new
        scarf: texture baseColor is gone, probably renamed to albedo !
      "
    `);
  });

  test('of all shaders checks some of them with --subset, and is never replaced by those', () => {
    const project = new Project({ 'glaze.ts': shaderWith(BEFORE), 'scarf.ts': example('scarf.ts') });
    expect(project.run('report', '.', '--out', 'all.json').status).toBe(0);
    const compare = (...args) => project.run('report', 'glaze.ts', '--baseline', 'all.json', ...args);
    expect(compare()).toMatchObject({ status: 1, stderr: expect.stringMatching(/scarf is gone.*\n.*add --subset/) });
    expect(compare('--subset')).toMatchObject({ status: 0, stdout: expect.stringContaining('nothing has changed') });
    expect(compare('--subset', '--out', 'all.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would lose its other shaders'),
    });
    project.write({ 'glaze.ts': shaderWith(`${BEFORE}.add(a.sample(uv.xx))`) });
    expect(compare('--subset')).toMatchObject({ status: 1, stderr: expect.stringContaining('samples from 2 to 3') });
  });

  test('that is missing is called so', () => {
    const { project } = changedTo(BEFORE);
    expect(project.run('report', 'glaze.ts', '--baseline', 'lost.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('The baseline lost.json cannot be read: no such file.'),
    });
  });

  test('is replaced by --out when the gate passes, and never when it fails', () => {
    const { project, compare } = changedTo(`${BEFORE}.add(a.sample(uv.xx))`);
    symlinkSync('old.json', join(project.folder, 'link.json'));
    const old = project.read('old.json');
    for (const out of ['old.json', './link.json'])
      expect(compare('--out', out)).toMatchObject({ status: 1, stderr: expect.stringContaining('is left as it was') });
    expect(compare('--markdown', '--out', 'old.json').status).toBe(2);
    expect(project.read('old.json')).toBe(old);
    project.write({ 'glaze.ts': shaderWith('a.sample(uv)') });
    expect(compare('--out', 'old.json').status).toBe(0);
    expect(project.read('old.json')).toBe(project.run('report', 'glaze.ts', '--json').stdout);
  });

  test('that is the report of a failed gate says so', () => {
    const { project, compare } = changedTo(`${BEFORE}.add(a.sample(uv.xx))`);
    expect(compare('--out', 'new.json').status).toBe(1);
    expect(project.run('report', 'glaze.ts', '--baseline', 'new.json').stderr).toContain('a run that failed');
  });

  test('reads the same with a byte-order mark and CRLF', () => {
    const { project, compare } = changedTo('a.sample(uv)');
    const clean = compare();
    project.write({ 'old.json': `\uFEFF${project.read('old.json').replaceAll('\n', '\r\n')}` });
    expect(compare()).toEqual(clean);
  });

  test.each([
    ['', 'cannot be read'],
    ['{ "name": "package" }', 'is not what'],
    ['{ "formatVersion": 2 }', 'has format 2'],
    ['{ "formatVersion": 1, "shaders": [{ "name": "glaze", "variants": [{}] }] }', 'is not a report'],
    ['{ "formatVersion": 1, "ok": false, "shaders": [] }', 'a build that failed'],
  ])('%j would let anything through, so it is refused', (text, reason) => {
    const project = new Project({ 'glaze.ts': shaderWith(BEFORE), 'old.json': text });
    expect(project.run('report', 'glaze.ts', '--baseline', 'old.json')).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  });

  test('fails when a mask has moved', () => {
    const project = new Project({ 'scarf.ts': example('scarf.ts') });
    project.write({
      'old.json': project.run('report', 'scarf.ts', '--json').stdout.replace('"channel": "r"', '"channel": "g"'),
    });
    expect(project.run('report', 'scarf.ts', '--baseline', 'old.json').stderr).toContain(
      'mask silk from masks0.g to masks0.r',
    );
  });
});

describe('--out', () => {
  test('writes the form that the option or the ending names, prints the tables, and replaces its own file', () => {
    const project = new Project({ 'dress.ts': example('dress.ts') });
    const report = (...args) => project.run('report', 'dress.ts', ...args);
    const [tables, json, markdown] = [report(), report('--json'), report('--markdown')];
    expect(report('--out', 'ci/report.json')).toEqual(tables);
    expect(project.read('ci/report.json')).toBe(json.stdout);
    expect(report('--markdown', '--out', 'comment.txt', '--target', 'msl').status).toBe(0);
    expect(report('--markdown', '--out', 'comment.txt')).toEqual(tables);
    expect(project.read('comment.txt').replace(/<!-- .* -->\n$/, '')).toBe(markdown.stdout);
  });

  test.each([
    [['--json', '--out', 'dress.ts'], 'it is an input'],
    [['--out', 'package.json'], 'Mordant did not write it'],
    [['--out', 'README.md', '--html', 'page.html'], 'Mordant did not write it'],
    [['--out', 'report.txt'], 'Add --json or --markdown'],
    [['--json', '--out', ''], 'must name a file'],
    [['--out', 'report.html'], 'use --html'],
  ])('%j is refused, and nothing is written', (args, reason) => {
    const project = new Project({ 'dress.ts': example('dress.ts'), 'package.json': '{}', 'README.md': '# Game' });
    const before = project.snapshot('.');
    expect(project.run('report', 'dress.ts', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
    expect(project.snapshot('.')).toEqual(before);
  });
});

describe('a folder of presets', () => {
  const COSTUME = `import { material } from 'mordant';
import { dye, pbr, silk } from 'mordant/materials';
export const gown = material('gown', { base: pbr(), effects: [dye()] });
export const scarf = material('scarf', { base: pbr(), effects: [silk()] });`;

  function check(files) {
    const presets = Object.fromEntries(Object.entries(files).map(([name, text]) => [`season/${name}`, text]));
    const { status, stdout } = new Project({ 'costume.ts': COSTUME, ...presets }).run(
      'report',
      'costume.ts',
      '--presets',
      'season',
      '--json',
    );
    const report = JSON.parse(stdout);
    const faults = report.diagnostics.map(
      ({ code, message, position, fix }) => `${position.file}:${position.line} ${code}: ${message} ${fix}`,
    );
    return { status, presets: report.presets, faults };
  }

  test('passes as people save them, each named by its folder or by `$material`', () => {
    expect(
      check({
        'gown/red.json': '\uFEFF{\r\n"dye": { "regions": [{ "color": "#B3122E" }, { "color": [1, 0.5, 0] }] }\r\n}\r\n',
        'Plain.JSON': '{ "$material": "scarf", "silk": { "enabled": false } }',
      }),
    ).toEqual({
      status: 0,
      faults: [],
      presets: [
        { file: 'season/Plain.JSON', shader: 'scarf', ok: true },
        { file: 'season/gown/red.json', shader: 'gown', ok: true },
      ],
    });
  });

  test('has every fault of every file named at its line', () => {
    const { status, faults } = check({
      'gown/a-keys.json': '{\n"dye": { "regoins": [] },\n"pbr": { "roughness": 1.5 }\n}',
      'gown/b-curve.json':
        '{ "dye": { "regions": [\n{ "gamma": 4, "midpoint": 0, "edgeMin": 0.3, "edgeMax": 0.35 }\n] } }',
      'gown/c-comma.json': '{\n"pbr": {},\n}',
      'gown/d-twice.json': '{ "pbr": {},\n"pbr": {} }',
      'gown/e-deep.json': '['.repeat(200_000),
      'loose.json': '{}',
      'named.json': '{ "$material": "scraf" }',
    });
    expect(status).toBe(1);
    expect(faults).toMatchInlineSnapshot(`
      [
        "season/gown/a-keys.json:2 unknown-key: There is no parameter dye.regoins. Did you mean \`regions\`?",
        "season/gown/a-keys.json:3 bad-value: pbr.roughness must be at most 1, but is 1.5. Give a value that the parameter allows.",
        "season/gown/b-curve.json:2 parameter-check: At dye.regions[0]: The curve runs backwards: it falls by 230 of 255 as the cloth's value rises from 0.30 to 0.35, which shows as a bright band in folds. Lower \`gamma\`, or raise \`midpoint\` or \`slope\`, until the dark part lies under the light part between the edges.",
        "season/gown/c-comma.json:3 bad-preset: This is not JSON: PropertyNameExpected. Save it as UTF-8, with no comments and no trailing commas.",
        "season/gown/d-twice.json:2 bad-preset: The key "pbr" is there twice. Remove one.",
        "season/gown/e-deep.json:1 bad-preset: This file nests too deeply to be a preset. Keep only presets in this folder.",
        "season/loose.json:1 bad-preset: This preset does not say which material it is for. Add "$material", or put it in a folder of that name: gown, scarf.",
        "season/named.json:1 bad-preset: There is no material "scraf". Did you mean \`scarf\`?",
      ]
    `);
  });
});
