import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onLantern, onOurEngine } from '../../examples/hair/hair.js';
import { Project, ROOT } from '../support/project.js';
import { bundleOf } from '../support/shaders.js';

/** Each C expression with the number that the manifest gives for it. */
function claimsOf(struct, members) {
  return members.flatMap(({ name, type, offset, stride, members: inner }) => [
    [`offsetof(${struct}, ${name})`, offset],
    ...(stride ? [[`sizeof(((${struct}*)0)->${name}[0])`, stride]] : []),
    ...(inner ? claimsOf(/Lantern\w+/.exec(type)[0], inner) : []),
  ]);
}

test.each(['msl', 'glsl-es', 'wgsl', 'spirv'])(
  "the %s bundle agrees with the renderer's own C structs",
  async (target) => {
    const { manifest } = await bundleOf(onLantern, target);
    const blocks = manifest.shaders[0].variants[0].passes
      .flatMap((pass) => pass.blocks)
      .filter(({ owner }) => owner === 'host');
    const claims = blocks.flatMap(({ name, members, slot }) => [
      ...claimsOf(name, members),
      ...(slot === undefined ? [] : [[`LANTERN_${name.slice('Lantern'.length).toUpperCase()}_SLOT`, slot]]),
    ]);
    expect(new Set(claims.map(([expression]) => expression)).size).toBeGreaterThanOrEqual(16);

    const prints = claims.map(([expression]) => `printf("%d ", (int)${expression});`).join('\n');
    const project = new Project({
      'main.cpp': `#include <stddef.h>\n#include <stdio.h>\n#include "lantern.h"\nint main() { ${prints} }`,
    });
    const compiled = project.exec(
      process.env.CLANG ?? 'clang++-16',
      '-I',
      join(ROOT, 'examples/hair'),
      'main.cpp',
      '-o',
      'main',
    );
    expect(compiled).toMatchObject({ status: 0, stderr: '' });
    const printed = project.exec('./main').stdout.trim().split(' ');
    expect(claims.map(([expression], index) => [expression, Number(printed[index])])).toEqual(claims);
  },
);

test('the hair is one material on both engines', () => {
  for (const key of ['parameters', 'masks', 'passes']) expect(onLantern[key]).toEqual(onOurEngine[key]);
});
