/** The preview's page: it keeps the panels and the picture in step with the workbench. */

import type { Report, VariantReport } from '@mordant/analysis';
import { findNamed, type ShaderManifest } from '@mordant/format';
import { connect } from './connection.js';
import { acceptDrops, byId, chooseFiles, element, fill, menu, saveAs, switcher } from './dom.js';
import { budgetPanel } from './panels/budget.js';
import { codePanel } from './panels/code.js';
import { Controls } from './panels/controls.js';
import { textureSlot } from './panels/textures.js';
import type { ViewInputs } from './view/inputs.js';
import { hostBlocksOf, isStudios } from './view/engine-values.js';
import { Orbit } from './view/orbit.js';
import { Viewport, type Subject } from './view/viewport.js';
import { NAN_VIEW, Workbench } from './workbench.js';

/** The kinds of shader that the studio cannot draw, and what it says in their place. */
const NO_PICTURE: Partial<Record<ShaderManifest['kind'], string>> = {
  post: 'The preview has no scene for a post chain. Draw it with `mordant render`.',
  compute: 'A kernel draws nothing. Run it with `dispatch`.',
};

function whyNoPicture(): string | undefined {
  const { passes } = findNamed(bench.shader.variants, 'tier', bench.tier);
  const [buffer] = passes.flatMap(({ storageBuffers = [] }) => storageBuffers);
  return (
    NO_PICTURE[bench.shader.kind] ??
    (buffer && `The preview cannot fill the storage buffer ${buffer.name}. Draw this with \`mordant render --scene\`.`)
  );
}

const bench = new Workbench();
const orbit = new Orbit(byId('picture'), () => showToolbars());
const viewport = new Viewport(byId('picture'), orbit);
const controls = new Controls(byId('controls'), (values) => {
  bench.values = values;
  dress();
});

const panel = { tab: 'Budget', file: 'fragment.metal' };
/** Besides the build's faults: what went wrong in this page, by its cause. */
const problems = new Map<'link' | 'action' | 'compile' | 'draw', string>();
let subject: Subject | undefined;
let inputs: ViewInputs | undefined;

function note(cause: Parameters<typeof problems.get>[0], problem: unknown): void {
  const text = problem instanceof Error ? problem.message : (problem as string | undefined);
  if (text === problems.get(cause)) return;
  if (text === undefined) problems.delete(cause);
  else problems.set(cause, text);
  showFaults();
}

function showFaults(): void {
  const texts = [...problems.values(), ...(bench.parts.faults ?? [])];
  fill(byId('faults'), ...texts.map((text) => element('pre', {}, text)));
}

/** Does what the user asked for, and shows the result or why there is none. */
async function act(action: () => unknown): Promise<void> {
  note(
    'action',
    await Promise.resolve()
      .then(action)
      .then(
        () => undefined,
        (error: unknown) => error,
      ),
  );
  showAll();
}

const choosing =
  (key: keyof typeof bench.wanted) =>
  (choice: string): void =>
    void act(() => Object.assign(bench.wanted, { [key]: choice }));

function showToolbars(): void {
  if (bench.shaders.length === 0) return;
  const { shader, shaders } = bench;
  const names = (items: readonly { name: string }[]): string[] => items.map(({ name }) => name);
  const button = (label: string, onclick: () => void, ariaPressed?: string): HTMLElement =>
    element('button', { onclick, ariaPressed }, label);
  const open = (): void => chooseFiles('.glb,.gltf,.bin,.json,image/*', (files) => void act(() => bench.open(files)));
  const spin = (): void => void act(() => (orbit.isSpinning = !orbit.isSpinning));
  fill(
    byId('toolbar'),
    shaders.length > 1 &&
      menu({ label: 'Shader', choices: names(shaders), chosen: shader.name, choose: choosing('shader') }),
    menu({ label: 'View', choices: bench.views, chosen: bench.view, choose: choosing('view') }),
    menu({ label: 'Model', choices: bench.modelNames, chosen: bench.modelName, choose: choosing('model') }),
    button('Orbit', spin, String(orbit.isSpinning)),
    shader.variants.length > 1 &&
      switcher({ label: 'Tier', choices: names(shader.variants), chosen: bench.tier, choose: choosing('tier') }),
    switcher({
      label: 'Back end',
      choices: bench.backends,
      chosen: bench.backend,
      choose: choosing('backend'),
    }),
  );
  const presets = new Map([
    ['(defaults)', undefined],
    ...Object.keys(shader.presets).map((name) => [name, name] as const),
  ]);
  const load = (label: string): void => void act(() => bench.choosePreset(presets.get(label)));
  fill(
    byId('presets'),
    menu({ label: '', choices: ['Preset', ...presets.keys()], chosen: 'Preset', choose: load }),
    button('Open', open),
    button('Export', () => saveAs(`${shader.name}.json`, bench.exportPreset())),
  );
}

function showPanel(): void {
  const { build, costs } = bench.parts;
  const { shader, tier } = bench;
  const variantIn = (report: Report | undefined): VariantReport | undefined =>
    report?.shaders.find(({ name }) => name === shader.name)?.variants.find(({ name }) => name === tier);
  const choose =
    (key: keyof typeof panel) =>
    (choice: string): void => {
      panel[key] = choice;
      showPanel();
    };
  fill(
    byId('tabs'),
    switcher({ label: 'Panel', choices: ['Budget', 'Code'], chosen: panel.tab, choose: choose('tab') }),
  );
  byId('panel').className = panel.tab.toLowerCase();
  fill(
    byId('panel'),
    ...(panel.tab === 'Code'
      ? codePanel(build!.code, shader.name, tier, panel.file, choose('file'))
      : budgetPanel(variantIn(build!.report)!, variantIn(costs?.report), costs?.warnings ?? [])),
  );
}

function showTextures(): void {
  const { images, model } = bench;
  const slots = bench.textures.map((binding) => {
    const { name } = binding;
    const slot = {
      binding,
      ...images.find(name, model.parts[0]?.images.get(name)),
      isDropped: images.dropped.has(name),
    };
    return textureSlot(slot, (files) => void act(() => bench.setTexture(name, files)));
  });
  fill(byId('textures'), ...slots);
}

function dress(): void {
  const { model, values, scene, shader, view, images } = bench;
  const mask = shader.masks.find(({ name }) => view === `mask ${name}`);
  inputs = {
    model,
    values,
    valuesOfBake: (bake) => bench.valuesOf(bake),
    mask,
    uniforms: scene?.uniforms,
    imageFor: (name, own) => images.find(name, own).image,
  };
}

function showSubject(): void {
  const { studio, build, nan } = bench.parts;
  const { shader, tier } = bench;
  if (whyNoPicture()) return showNothing();
  // The marked code comes a moment after each build, and until then may be of an earlier one.
  const isMarked = Object.values(nan ?? {})
    .flatMap(({ manifest }) => manifest.shaders)
    .some(({ name, variants }) => name === shader.name && variants.some((own) => own.name === tier));
  const code = bench.view === NAN_VIEW ? isMarked && nan : build?.code;
  if (!studio || !code) return;
  const wanted: Subject = {
    backend: bench.backend,
    studio,
    code,
    plainCode: build!.code,
    shader: shader.name,
    tier,
  };
  if (Object.entries(wanted).every(([key, value]) => subject?.[key as keyof Subject] === value)) return;
  subject = wanted;
  document.body.ariaBusy = 'true';
  void viewport
    .show(wanted)
    .then(
      () => undefined,
      (error: unknown) => error,
    )
    .then((error) => {
      if (subject !== wanted) return;
      note('compile', error);
      document.body.ariaBusy = 'false';
    });
}

function showNothing(): void {
  subject = undefined;
  viewport.clear();
  note('compile', undefined);
  document.body.ariaBusy = 'false';
}

/** The studio knows the members of blocks only by the default engine's names. */
function hintOfBlocks(): string {
  const blocks = hostBlocksOf(findNamed(bench.shader.variants, 'tier', bench.tier));
  const members = blocks.flatMap((block) => block.members);
  const isStrange =
    bench.shader.kind === 'material' &&
    !bench.scene?.uniforms &&
    !['viewProjection', 'cameraPosition'].every((known) => members.some(({ name }) => name === known));
  if (isStrange) return 'This material has an engine of its own. Give its blocks their values with --scene.';
  const unfilled = new Set(
    blocks.filter((block) => !bench.scene?.uniforms?.[block.name] && !isStudios(block)).map(({ name }) => name),
  );
  return unfilled.size > 0
    ? `The members of ${[...unfilled].join(' and ')} are zero. Give them values with --scene.`
    : 'Drag to turn. Drop a glTF, images or a preset.';
}

function showAll(): void {
  if (bench.shaders.length === 0) return;
  bench.images.follow(bench.shader, bench.scene);
  controls.show(bench.shader.parameters, bench.values);
  byId('hint').textContent = whyNoPicture() ?? hintOfBlocks();
  for (const show of [showToolbars, showPanel, showTextures, dress, showSubject]) show();
}

connect(
  (parts) => {
    bench.parts = { ...bench.parts, ...parts };
    if (parts.title !== undefined) document.title = byId('title').textContent = parts.title;
    if (parts.model) void act(() => bench.addModel(parts.model!));
    showFaults();
    // Building the controls again would drop a slider that is being dragged.
    if (parts.build ?? parts.scenes) showAll();
    else if (bench.shaders.length > 0) for (const show of [showPanel, showSubject]) show();
  },
  (isUp) =>
    note('link', isUp ? undefined : 'The preview has stopped. This page catches up when it runs on this port again.'),
);

acceptDrops(document.body, (files) => void act(() => bench.open(files)));

requestAnimationFrame(function frame(milliseconds) {
  requestAnimationFrame(frame);
  try {
    if (inputs) viewport.draw(milliseconds / 1000, inputs);
    note('draw', undefined);
  } catch (error) {
    note('draw', error);
  }
});
