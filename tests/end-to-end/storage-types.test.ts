import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project, ROOT } from '../support/project.js';

/** `tsc` itself fails where a line that is marked has no error. */
const SOURCE = `import * as m from 'mordant';
const Cell = m.struct('Cell', { count: m.atomic(m.u32), least: m.atomic(m.i32), weight: m.f32, ids: m.arrayOf(m.u32, 2) });
const cells = m.storageBuffer('cells', { element: Cell, access: 'read-write' });
const given = m.storageBuffer('given', { element: Cell });
const draw = m.storageBuffer('draw', { element: m.DrawArguments, length: 1, access: 'read-write' });
const ids = m.storageTexture2d('ids', { format: 'r32uint', access: 'read-write' });
const colors: m.StorageTexture2d = m.storageTexture2d('colors', { format: 'rgba8unorm' });
const source = m.storageTexture2dArray('source', { format: 'rgba16sint', access: 'read' });
const [depth, probes] = [m.depthTexture2d('depth'), m.textureCubeArray('probes')];
const labels = m.integerTexture2d('labels', { type: m.u32 });
const readable: m.ReadonlyStorageBuffer<m.VectorShape<'f32', 1>> = m.storageBuffer('a', { element: m.f32, access: 'read-write' });
m.compute('test', {
  workgroupSize: [1],
  workgroup: { sum: m.atomic(m.u32), bins: m.arrayOf(m.atomic(m.i32), 4), plain: m.u32 },
  main({ globalId: { x }, workgroup: { sum, bins, plain } }) {
    const [texel, uv, cell] = [m.ivec2(0), m.vec2(0), cells.at(x + 1)];
    const slot: m.U32 = cell.field('count').add(x * 2), least: m.I32 = bins.at(x).min(-1), was: m.U32 = sum.compareExchange(0, x);
    cell.field('ids').at(slot).value += 1;
    cells.set(x, Cell({ ...given.get(x), count: x, weight: given.at(0).field('weight').value }));
    draw.set(0, m.DrawArguments({ vertexCount: 6, instanceCount: cells.count(), firstVertex: 0, firstInstance: 0 }));
    m.when(x < 1, () => draw.at(0).field('instanceCount').add(1));
    m.uniformIf(given.get(0).weight > 0, () => m.uniformIf(given.at(1).field('count').value === 2, m.barrier));
    ids.store(texel + 1, ids.load(texel) + 1);
    const signed: m.IVec4 = source.load(texel, 1), label: m.UVec4 = labels.gather(uv * 2, { component: 'g', offset: [1, 0] });
    const raw: m.F32 = depth.fetch(texel), four: m.Vec4 = depth.gatherCompare(uv, 0.5), probe: m.Vec4 = probes.sampleLevel(m.vec3(1), 2, 0);
${[
  "cell.field('weight').add(1)",
  "cell.field('count').add(least)",
  "cell.field('missing')",
  "given.at(0).field('count').add(1)",
  "given.at(0).field('weight').value = m.f32(1)",
  'plain.add(1)',
  'm.atomic(m.f32)',
  'colors.load(texel)',
  'source.store(texel, 0, signed)',
  'ids.store(texel, four)',
  'labels.sampleLevel(uv, 0)',
  "depth.gather(uv, { component: 'g' })",
  'probes.gather(m.vec3(1), 0, { offset: [1, 1] })',
  'probes.sampleLevel(m.vec3(1), 0)',
]
  .map((line) => `// @ts-expect-error\n${line};`)
  .join('\n')}
  },
});`;

test('tsc knows what each kind of storage and texture allows', () => {
  const compilerOptions = { strict: true, noEmit: true, module: 'NodeNext', target: 'ES2023', types: [] };
  const project = new Project({
    'main.mts': SOURCE,
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.mts'] }),
  });
  mkdirSync(join(project.folder, 'node_modules'));
  symlinkSync(ROOT, join(project.folder, 'node_modules/mordant'), 'junction');
  const { stdout, status } = project.exec(process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'));
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
