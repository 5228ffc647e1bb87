import { HOSTS } from '@mordant/targets';
import { material, texture2d, type Base, type Effect } from 'mordant';
import * as library from 'mordant/materials';
import { expect, test } from 'vitest';
import { compileForHost } from './compile-for-host.js';

const { animeFace, eye, hair, pbr, toon, unlit } = library;
const { clearCoat, dissolve, dye, flow, glow, matcap, overlays, shine, silk, sway } = library;

function verdictOn(base: Base, effects: Effect[] = []): string {
  const { report, materials } = compileForHost(material('subject', { base, effects }), HOSTS.godot, { verify: true });
  if (!report.ok) return report.diagnostics.map(({ message }) => message).join('\n');
  expect(report.warnings).toEqual([]);
  return materials[0]!.variants[0]!.passes.map(({ pass, lighting }) => `${pass.name}: ${lighting}`).join(', ');
}

const maps = { baseColor: texture2d('baseColor', { colorSpace: 'srgb' }), normal: texture2d('normal') };

test('every base of the library exports, or is refused by name', () => {
  expect({
    animeFace: verdictOn(animeFace(maps)),
    eye: verdictOn(eye(maps)),
    hair: verdictOn(hair({ ...maps, alpha: 'test' })),
    pbr: verdictOn(pbr({ ...maps, castsShadow: true })),
    pbrSkin: verdictOn(pbr({ skin: true })),
    toon: verdictOn(toon(maps)),
    toonOnScreen: verdictOn(toon({ outline: 'screen' })),
    unlit: verdictOn(unlit(maps)),
  }).toMatchInlineSnapshot(`
    {
      "animeFace": "main: own, outline: none",
      "eye": "main: own",
      "hair": "main: own",
      "pbr": "main: standard, shadow: none",
      "pbrSkin": "main: own",
      "toon": "main: own, outline: none",
      "toonOnScreen": "main: own, outline: none",
      "unlit": "main: none",
    }
  `);
});

test('every effect of the library exports, or is refused by name', () => {
  const onPbr = (...effects: Effect[]): string => verdictOn(pbr(maps), effects);
  expect({
    clearCoat: onPbr(clearCoat()),
    dissolve: onPbr(dissolve()),
    dye: onPbr(dye()),
    flow: onPbr(flow()),
    glow: onPbr(glow()),
    liveMakeup: onPbr(library.liveMakeup({ layers: { blush: {} } })),
    matcap: onPbr(matcap()),
    matcapAdded: onPbr(matcap({ blend: 'add' })),
    matcapOnUnlit: verdictOn(unlit(), [matcap()]),
    overlays: onPbr(overlays({ layers: { print: {} } })),
    shine: onPbr(glow({ mask: 'silk' }), shine()),
    silk: onPbr(silk()),
    sway: onPbr(sway()),
  }).toMatchInlineSnapshot(`
    {
      "clearCoat": "Effect \`clearCoat\` needs a hook on the ambient light, for the effect's \`ambient\`, which Godot does not have.",
      "dissolve": "main: standard",
      "dye": "main: standard",
      "flow": "main: standard",
      "glow": "main: standard",
      "liveMakeup": "main: standard",
      "matcap": "Effect \`matcap\` needs a hook on the lit colour, since it does more than add to it, which Godot does not have.",
      "matcapAdded": "main: standard",
      "matcapOnUnlit": "main: none",
      "overlays": "main: standard",
      "shine": "main: standard",
      "silk": "main: own",
      "sway": "main: standard",
    }
  `);
});
