import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { AWKWARD_SHADER, MARKUP } from '../support/awkward-text.js';
import { example, Project, ROOT } from '../support/project.js';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

async function open(project, input) {
  const { status } = project.run('report', input, '--html', 'out/report.html', '--no-cache');
  const page = await browser.newPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(join(project.folder, 'out/report.html')).href);
  expect(requests).toHaveLength(1);
  return { status, page, textsOf: (selector) => page.locator(selector).allTextContents() };
}

test('the page has cost bars, the channel map, proofs, slot maps and the code, and loads nothing', async () => {
  const { page, textsOf } = await open(new Project({ 'master.ts': example('commercial-master.ts') }), 'master.ts');
  expect(await textsOf('h1')).toEqual(['Passed: 2 shaders, 4 variants, 0 errors, 0 warnings']);
  const widths = await page.locator('.bar').evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  expect(widths[0] > widths[1] && widths[1] > widths[2] && widths[2] > 100).toBe(true);
  expect(await textsOf('.legend span')).toEqual(expect.arrayContaining(['dye', 'silk', 'shine', 'glow', 'flow']));
  expect(await textsOf('.channel-r')).toContain('dye0');
  expect((await textsOf('li li')).join()).toContain('it reuses mask silk');
  expect(await page.locator('details[open]').first().locator('h4').count()).toBe(4);
  expect(await page.locator('details[open] .boxes').first().locator('i').count()).toBe(31);

  await page.locator('summary', { hasText: /^low$/ }).click();
  await page.getByText('commercialMaster.low.fragment.metal').click();
  expect(await page.locator('pre:visible').textContent()).toContain('texture2d<float> baseColor [[texture(');

  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('a failed budget still has its page, with the advice and the code', async () => {
  const { status, textsOf } = await open(new Project(), join(ROOT, 'examples/legacy/before.ts'));
  expect([status, await textsOf('td.bad')]).toEqual([1, ['15 / 8 !']]);
  expect((await textsOf('li li')).join()).toContain('Advice: Pack tint0.r');
  expect(await textsOf('pre')).toHaveLength(6);
});

test("the author's text stays text", async () => {
  const { page, textsOf } = await open(new Project({ '<b>bold.ts': AWKWARD_SHADER }), '.');
  expect(await page.locator('img, script, li b').count()).toBe(0);
  const [warning] = await textsOf('li');
  expect(warning).toContain(MARKUP.replace('\u001B', '\uFFFD'));
  expect(warning).toContain('<b>bold.ts');
});
