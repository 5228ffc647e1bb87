import { compile } from 'mordant/compiler';
import { commercialMaster } from 'mordant/materials';
import { expect, test } from 'vitest';

test('variants with stages in common have the files that each has when built alone', async () => {
  const tiers = { high: {}, twin: {}, low: { without: ['shine'] } };
  const { bundles } = await compile(commercialMaster({ tiers }));
  for (const [tier, settings] of Object.entries(tiers)) {
    const alone = await compile(commercialMaster({ tiers: { [tier]: settings } }));
    for (const [target, { files }] of Object.entries(alone.bundles)) {
      const stages = [...files].filter(([name]) => name.includes(`.${tier}.`));
      expect(stages.map(([name]) => [name, bundles[target].files.get(name)])).toEqual(stages);
      expect(stages).toHaveLength(4);
    }
  }
});

test('entry points stay distinct when long names are cut short', async () => {
  const name = '染'.repeat(60);
  const { bundles } = await compile(commercialMaster({ name, tiers: { high: {}, low: {} } }), { targets: ['msl'] });
  const stages = bundles.msl.manifest.shaders[0].variants.flatMap(({ passes }) => Object.values(passes[0].stages));
  expect(new Set(stages.map(({ entryPoint }) => entryPoint)).size).toBe(4);
});
