import { SCENE_TEXTURES, studioValues, type Values } from '@mordant/evaluator';
import type { WebCode } from '@mordant/export';
import { allowedValues, SHADOW_PASS, type MaskChannel } from '@mordant/format';
import { openBundle } from '@mordant/runtime';
import type { Parts } from '../../parts.js';
import { Bakes } from './bakes.js';
import { fillBlocks } from './engine-values.js';
import type { ViewInputs } from './inputs.js';
import type { Orbit } from './orbit.js';
import { Wall } from './wall.js';
import { SHADOW_SIDE, STAGES, type AnyMaterial, type Backend, type Draw, type Stage } from './stages.js';

/** What the viewport shows. Changing any of it needs new materials. */
export interface Subject {
  readonly backend: Backend;
  readonly studio: Parts['studio'];
  readonly code: WebCode;
  /** Where the bakes come from, without the marks for NaN, which would spoil them. */
  readonly plainCode: WebCode;
  readonly shader: string;
  readonly tier: string;
}

const ROLES = ['backdrop', 'floor', 'mask', 'scenery', 'subject'] as const;

type Materials = Record<(typeof ROLES)[number], AnyMaterial>;

/** Brighter than in a rendered picture, to match the backdrop. */
const AMBIENT_COLOR = [0.22, 0.23, 0.27];

const FLOOR = { attributes: { position: [-3, -3, -3, 3, 3, -3, 3, 3] }, indices: [0, 1, 2, 2, 1, 3] };

/** Draws the subject in the studio. A new one replaces the old only once it can draw, so an error leaves the last picture. */
export class Viewport {
  private shown:
    { readonly subject: Subject; readonly stage: Stage; readonly byRole: Materials; readonly bakes: Bakes } | undefined;
  private readonly wall = new Wall();
  private latestRequest = 0;
  private lastTime = 0;

  constructor(
    private readonly container: HTMLElement,
    private readonly orbit: Orbit,
  ) {}

  async show(subject: Subject, needsStage = subject.backend !== this.shown?.subject.backend): Promise<void> {
    const request = ++this.latestRequest;
    const onLoss = (): void => void this.show(this.shown!.subject, true);
    const stage = needsStage ? await STAGES[subject.backend](onLoss) : this.shown!.stage;
    const bakes = new Bakes();
    const [loaded, ...made] = await Promise.allSettled([
      bakes.load(stage, subject.plainCode, subject.shader),
      ...ROLES.map(async (role) => createMaterial(stage, subject, role)),
    ]);
    const materials = made.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    const isGood = request === this.latestRequest && loaded.status === 'fulfilled' && materials.length === ROLES.length;
    const retired = isGood
      ? this.shown && { stage: this.shown.stage, materials: [...Object.values(this.shown.byRole), this.shown.bakes] }
      : { stage, materials: [...materials, bakes] };
    if (isGood)
      this.shown = {
        subject,
        stage,
        bakes,
        byRole: Object.fromEntries(ROLES.map((role, index) => [role, materials[index]])) as Materials,
      };
    if (isGood && needsStage) this.container.replaceChildren(stage.canvas);
    // The new materials take their textures at their first frame, and would upload them again if they were freed before that.
    requestAnimationFrame(() => retired?.materials.forEach((material) => material.dispose()));
    if (retired && retired.stage !== this.shown?.stage) retired.stage.dispose();
    for (const result of [loaded, ...made])
      if (result.status === 'rejected' && request === this.latestRequest) throw result.reason;
  }

  /** For a shader that has no picture, so that the last one's does not stand in for it. */
  clear(): void {
    this.latestRequest++;
    for (const material of Object.values(this.shown?.byRole ?? {})) material.dispose();
    this.shown?.stage.dispose();
    this.shown = undefined;
    this.container.replaceChildren();
  }

  draw(time: number, inputs: ViewInputs): void {
    if (!this.shown) return;
    const { stage, byRole, bakes, subject } = this.shown;
    const { canvas } = stage;
    const viewport = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * devicePixelRatio), 1),
    );
    if (canvas.width !== viewport[0] || canvas.height !== viewport[1])
      [canvas.width, canvas.height] = viewport as [number, number];
    this.orbit.advance(Math.min(time - this.lastTime, 0.1));
    this.lastTime = time;
    const view = studioValues(canvas, { camera: this.orbit, shadowSide: SHADOW_SIDE, uniforms: inputs.uniforms });
    const { textures, environmentMaxLevel } = subject.studio;
    const studio = { ...view, ambientColor: AMBIENT_COLOR, time, environmentMaxLevel };
    bakes.update(inputs, studio);
    const frame = new Frame(
      byRole,
      inputs,
      { ...studio, ...bakes.values },
      {
        ...textures,
        shadowMap: stage.shadowMap,
        ...(readsScene(byRole.subject) && this.wall.texturesFor(canvas, view)),
      },
      bakes,
    );
    if (bakes.areReady)
      stage.frame(
        (draw) => frame.drawShadows(draw),
        (draw) => frame.drawPicture(draw),
      );
    if (bakes.failure) throw bakes.failure;
  }
}

const readsScene = ({ variant }: AnyMaterial): boolean =>
  variant.passes.some(({ textures }) =>
    textures.some(({ owner, name }) => owner === 'engine' && Object.values<string>(SCENE_TEXTURES).includes(name)),
  );

function createMaterial(
  stage: Stage,
  { studio, code, shader, tier }: Subject,
  role: keyof Materials,
): Promise<AnyMaterial> {
  const { manifest, files } = (role === 'subject' ? code : studio.code)[stage.target]!;
  const bundle = openBundle({ manifest, read: (file) => files[file]! });
  return role === 'subject'
    ? stage.createMaterial(bundle.shader(shader), { tier })
    : stage.createMaterial(bundle.shader(role));
}

class Frame {
  constructor(
    private readonly byRole: Materials,
    private readonly inputs: ViewInputs,
    private readonly studio: Values,
    private readonly engineTextures: Readonly<Record<string, object>>,
    private readonly bakes: Bakes,
  ) {
    byRole.subject.params.reset(allowedValues(byRole.subject.manifest.parameters, inputs.values) as object);
  }

  drawShadows(draw: Draw): void {
    const castsShadow = this.byRole.subject.passes.some(({ name }) => name === SHADOW_PASS);
    if (castsShadow)
      this.drawSubject(draw, { ...this.studio, viewProjection: this.studio['shadowMatrix'] }, SHADOW_PASS);
  }

  drawPicture(draw: Draw): void {
    const { byRole, inputs, studio } = this;
    draw(byRole.backdrop);
    if (byRole.subject.variant.passes.every(({ attributes }) => attributes.length === 0)) {
      return this.drawSubject((material) => draw(material), studio);
    }
    if (readsScene(byRole.subject)) this.drawScenery(draw);
    else this.drawFloor(draw);
    if (inputs.mask) this.drawMask(draw, inputs.mask);
    else this.drawSubject(draw, studio);
  }

  private drawFloor(draw: Draw): void {
    const { floor } = this.byRole;
    const { viewProjection, shadowMatrix } = this.studio;
    floor.params.set({ viewProjection, shadowMatrix, height: this.inputs.model.bottom - 0.01 });
    floor.setTexture('shadowMap', this.engineTextures['shadowMap']);
    draw(floor, FLOOR);
  }

  private drawScenery(draw: Draw): void {
    const { scenery } = this.byRole;
    const { color, depth } = SCENE_TEXTURES;
    scenery.setTexture('color', this.inputs.imageFor(color, undefined) ?? this.engineTextures[color]);
    // The studio's own wall hides nothing, since a scene's mesh may reach past it.
    scenery.setTexture('depth', this.inputs.imageFor(depth, undefined));
    draw(scenery);
  }

  private drawSubject(draw: Draw, studio: Values, pass?: string): void {
    const {
      byRole: { subject },
      inputs: { model, uniforms, imageFor },
    } = this;
    fillBlocks(subject, studio, uniforms);
    for (const { mesh, images } of model.parts) {
      for (const { name, owner } of subject.variant.passes.flatMap(({ textures }) => textures)) {
        const standIn =
          owner === 'engine' && Object.hasOwn(this.engineTextures, name) ? this.engineTextures[name] : undefined;
        subject.setTexture(name, imageFor(name, images.get(name)) ?? this.bakes.resultOf(name) ?? standIn);
      }
      draw(subject, mesh, { pass });
    }
  }

  private drawMask(draw: Draw, { texture, channel }: MaskChannel): void {
    const {
      byRole: { mask },
      inputs: { model, imageFor },
    } = this;
    mask.params.set({
      viewProjection: this.studio['viewProjection'],
      channel: [...'rgba'].map((name) => Number(name === channel)),
    });
    mask.setTexture('masks', imageFor(texture, undefined));
    for (const { mesh } of model.parts) draw(mask, mesh);
  }
}
