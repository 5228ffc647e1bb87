/** The report as one page, which runs no script and loads nothing. */

import type { Report, ShaderReport, VariantReport } from '@mordant/analysis';
import type { Bundle } from '@mordant/export';
import { stagesIn } from '@mordant/format';
import type { Target } from '@mordant/targets';
import { list, section } from '../blocks.js';
import { effectTable, ESTIMATES_NOTE, stageTables } from '../cost-tables.js';
import { factsOf, verdictOf } from '../facts.js';
import { summaryBlocks } from '../outline.js';
import { channelMap, costBars, slotMaps } from './figures.js';
import { Markup, markup, renderBlock } from './markup.js';
import { STYLE } from './style.js';

type Bundles = Partial<Record<Target, Bundle>>;

export function renderPage(report: Report, bundles: Bundles): string {
  const summary = [...summaryBlocks(report), ESTIMATES_NOTE];
  const sections = report.shaders.map((shader) => renderShader(shader, report.host === undefined && bundles));
  return wrapInPage(verdictOf(report), report.ok, [...summary.map(renderBlock), ...sections]);
}

export function wrapInPage(verdict: string, ok: boolean, content: readonly Markup[]): string {
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Mordant report</title>
<style>${new Markup(STYLE)}</style>
<h1 class="${ok ? 'good' : 'bad'}">${verdict}</h1>
${content}
</html>
`.source;
}

/** An export has no bundles, and its engine assigns the slots. */
function renderShader(shader: ShaderReport, bundles: Bundles | false): Markup {
  const { common, byVariant } = factsOf(shader);
  const facts = [...list(common), ...byVariant.flatMap(({ name, items }) => section(`Only in ${name}`, list(items)))];
  return markup`<section>
<h2>${shader.name}</h2>
${costBars(shader)}
${effectTable(shader).map(renderBlock)}
${channelMap(shader)}
${section('Proofs and control flow', facts).map(renderBlock)}
${section('Stages', stageTables(shader)).map(renderBlock)}
${bundles && renderBundled(shader, bundles)}
</section>`;
}

function renderBundled(shader: ShaderReport, bundles: Bundles): Markup {
  const slots = shader.variants.flatMap((variant) =>
    (variant.passes ?? []).map((pass) => ({
      title: `${variant.name}, pass ${pass.name}`,
      maps: slotMaps(pass, variant.platforms),
    })),
  );
  return markup`<h3>Slots</h3>
${slots.map(({ title, maps }, index) => markup`<details ${index === 0 && 'open'}><summary>${title}</summary>${maps}</details>`)}
<h3>Generated code</h3>
${shader.variants.map((variant) => renderCode(shader, variant, bundles))}`;
}

function renderCode(shader: ShaderReport, variant: VariantReport, bundles: Bundles): Markup {
  const listings = Object.values(bundles).flatMap(({ manifest, files }) => {
    const described = manifest.shaders
      .find(({ name }) => name === shader.name)
      ?.variants.find(({ name }) => name === variant.name);
    const stages = described ? stagesIn(described) : [];
    return stages
      .filter(({ file }) => !shader.foreign || file.split('.').at(-2) === shader.foreign)
      .map(({ file }) => {
        const code = files.get(file);
        return typeof code === 'string' && markup`<details><summary>${file}</summary><pre>${code}</pre></details>`;
      });
  });
  return markup`<details><summary>${variant.name}</summary>${listings}</details>`;
}
