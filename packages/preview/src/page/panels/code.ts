import type { WebCode } from '@mordant/export';
import { element, menu, type Child } from '../dom.js';

/** The files of one variant, on every target that is text. `chosen` is the end of a name, so it survives a change of tier. */
export function codePanel(
  code: WebCode,
  shader: string,
  tier: string,
  chosen: string,
  choose: (ending: string) => void,
): Child[] {
  const listings = Object.values(code).flatMap(({ manifest, files }) => {
    const variant = manifest.shaders.find(({ name }) => name === shader)?.variants.find(({ name }) => name === tier);
    const names = [
      ...(variant?.passes ?? []).flatMap(({ stages }) => [stages.fragment.file, stages.vertex.file]),
      ...(variant?.kernels ?? []).map(({ stage }) => stage.file),
    ];
    return names.map((name) => ({ ending: name.slice(`${shader}.${tier}.`.length), text: files[name]! }));
  });
  const shown = listings.find(({ ending }) => ending === chosen) ?? listings[0]!;
  return [
    menu({ label: 'File', choices: listings.map(({ ending }) => ending), chosen: shown.ending, choose }),
    element('pre', {}, shown.text),
  ];
}
