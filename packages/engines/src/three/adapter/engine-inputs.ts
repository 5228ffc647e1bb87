/** Fills and binds the engine's blocks and textures, which all the materials of a runtime share. */

import type { BlockBinding, PassManifest } from '@mordant/format';
import * as three from 'three';
import {
  BLOCKS,
  ENVIRONMENT_TEXTURE,
  INSTANCE_TEXTURE,
  MAX_SHADOWS,
  RENDERER_TEXTURES,
  SCENE_TEXTURES,
  SHADOW_KINDS,
} from '../contract.js';
import { nameOf, type Draw, type Host } from './draw.js';
import { EngineBlock, layoutOf } from './engine-block.js';
import { Environments, writeEnvironment } from './environments.js';
import { InstanceTables } from './instances.js';
import { isTransformed, uvTransformOf } from './material-textures.js';
import type { MordantMaterial } from './material.js';
import { writeMesh, writeMorphs } from './mesh.js';
import { morphsTangents, MorphTables } from './morph-tables.js';
import { isBottomRowFirst, uvStartsAtBottom } from './row-order.js';
import type { SceneCapture } from './scene-capture.js';
import { SceneLights } from './scene-lights.js';
import { UniformBuffer } from './uniform-buffer.js';
import type { Variant } from './variant.js';
import { writeCamera, writeCameraSpace, writeOutput } from './view.js';

interface SharedBlock {
  readonly values: EngineBlock;
  readonly buffer: UniformBuffer;
  /** How often the scene had been read when it was last written into this block. */
  gathering?: number;
}

const SHADOW_TEXTURES = new Map(
  (['flat', 'cube'] as const).flatMap((kind) =>
    Array.from({ length: MAX_SHADOWS }, (_, index) => [SHADOW_KINDS[kind].texture(index), { kind, index }] as const),
  ),
);

const SHADOW_OPTIONS = { flat: 'shadows', cube: 'pointShadows' };
const NO_TRANSFORM = new three.Matrix3();
const viewport = new three.Vector4();

export class EngineInputs {
  private readonly blocks = new Map<string, SharedBlock>();
  private readonly lights: SceneLights;
  private readonly environments: Environments;
  private readonly instances = new InstanceTables();
  private readonly morphs = new MorphTables();
  private environment: three.Texture | null = null;
  private gathered: { frame: number; scene: three.Scene; camera: three.Camera } | undefined;
  private gatherings = 0;
  /** What the view's block was last written for. Most draws leave it as it is. */
  private writtenView: readonly unknown[] = [];
  private readonly clock = { frame: -1, seconds: 0 };

  constructor(
    private readonly host: Host,
    private readonly capture: SceneCapture,
    private readonly time: () => number,
  ) {
    this.lights = new SceneLights(host);
    this.environments = new Environments(host);
  }

  /** Reads the scene, once for each frame and camera. It may draw, so it comes before anything is bound. */
  prepare(draw: Draw, { manifest: { passes }, readsScene }: Variant): void {
    const { scene, camera } = draw;
    const { render } = this.host.renderer.info;
    // Passes are tested against each other's depth, and against that of the capture, so they must see one time.
    if (this.clock.frame !== render.frame && !this.capture.isDrawing) this.clock.seconds = this.time();
    if (readsScene) this.capture.update(draw);
    const { gathered } = this;
    const isKnown = gathered?.frame === render.frame && gathered.scene === scene && gathered.camera === camera;
    if (scene && !isKnown && passes.some((pass) => hasBlock(pass, BLOCKS.lights))) {
      this.environment = this.environments.of(scene);
      this.lights.gather(scene, camera);
      this.gathered = { frame: render.frame, scene, camera };
      this.gatherings++;
    }
    // What has been drawn since counts as frames of its own.
    this.clock.frame = render.frame;
  }

  bind(point: number, binding: BlockBinding, draw: Draw, material: MordantMaterial, variant: Variant): void {
    const block = this.blockFor(binding);
    if (binding.name === BLOCKS.view) this.writeView(block.values, draw, material);
    else if (binding.name === BLOCKS.draw) this.writeDraw(block.values, draw, material, variant);
    else if (binding.name === BLOCKS.camera) writeCameraSpace(block.values, draw.camera);
    else if (binding.name === BLOCKS.object) block.values.set('matrixWorld', draw.mesh.matrixWorld);
    else if (binding.name === BLOCKS.rows) writeRows(block.values, binding, material);
    else if (binding.name === BLOCKS.morph) writeMorphs(block.values, draw, this.host.report);
    else if (draw.scene && block.gathering !== this.gatherings) this.writeScene(binding.name, block, draw.scene);
    block.buffer.bind(point, block.values);
  }

  /** Undefined for one that the renderer binds itself. */
  texture(name: string, { mesh, geometry, scene }: Draw): three.Texture | null | undefined {
    if (name === RENDERER_TEXTURES.morphs) return morphsTangents(geometry) ? this.morphs.of(geometry) : undefined;
    if (name === INSTANCE_TEXTURE) return this.instances.of(mesh as three.InstancedMesh);
    if (name === ENVIRONMENT_TEXTURE) return this.environment;
    if (name === SCENE_TEXTURES.color) return this.capture.target?.texture ?? null;
    if (name === SCENE_TEXTURES.depth) return this.capture.target?.depthTexture ?? null;
    const shadow = SHADOW_TEXTURES.get(name);
    return shadow && scene ? this.lights.shadowMap(shadow.kind, shadow.index) : null;
  }

  /** A pass with no shadow maps at all has declined them, or has no use for them. */
  reportLostShadows({ mesh }: Draw, pass: PassManifest): void {
    if (!mesh.receiveShadow || !hasBlock(pass, BLOCKS.shadows)) return;
    for (const kind of ['flat', 'cube'] as const) {
      const { length } = this.lights.shadows[kind];
      if (length === 0 || pass.textures.some(({ name }) => name === SHADOW_KINDS[kind].texture(length - 1))) continue;
      this.host.report(
        `Not every shadow falls on ${nameOf(mesh)}. Its material needs \`threeEngine({ ${SHADOW_OPTIONS[kind]}: ${length} })\`.`,
      );
    }
  }

  dispose(): void {
    for (const { buffer } of this.blocks.values()) buffer.dispose();
    this.blocks.clear();
    this.environments.dispose();
    this.instances.dispose();
    this.morphs.dispose();
    this.gathered = undefined;
    this.writtenView = [];
  }

  private writeView(values: EngineBlock, { camera, scene }: Draw, material: MordantMaterial): void {
    const { renderer } = this.host;
    // One camera draws all six faces of a point light's shadow.
    const target = [renderer.getRenderTarget(), renderer.getActiveCubeFace()];
    const view = [values, renderer.info.render.frame, camera, ...target, material.fog, material.toneMapped];
    if (view.every((part, index) => part === this.writtenView[index])) return;
    this.writtenView = view;
    writeCamera(values, renderer, camera, this.capture.viewportOf(camera, viewport));
    values.set('time', this.clock.seconds);
    if (scene) writeOutput(values, this.host, scene, material);
  }

  private writeScene(name: string, block: SharedBlock, scene: three.Scene): void {
    block.gathering = this.gatherings;
    if (name === BLOCKS.shadows) return this.lights.writeShadows(block.values);
    this.lights.writeLights(block.values);
    writeEnvironment(block.values, scene, this.environment);
  }

  private writeDraw(values: EngineBlock, draw: Draw, { state, name }: MordantMaterial, variant: Variant): void {
    const [maps, images] = [state.bound.among(variant.maps), state.bound.among(variant.images)];
    // Any other texture that has a transform is taken to want it on `uv`.
    const transform = uvTransformOf([...maps, ...images.filter(isTransformed)]);
    if (!transform) this.host.report(`The textures of ${name} differ in offset, repeat or rotation, so none applies.`);
    writeMesh(values, draw, transform ?? NO_TRANSFORM);
    values.set('uvStartsAtBottom', uvStartsAtBottom(draw.geometry, maps, images));
  }

  /** Blocks of one name and layout share a buffer. */
  private blockFor(binding: BlockBinding): SharedBlock {
    const key = layoutOf(binding);
    let block = this.blocks.get(key);
    if (!block)
      this.blocks.set(key, (block = { values: new EngineBlock(binding), buffer: new UniformBuffer(this.host.gl) }));
    return block;
  }
}

function writeRows(values: EngineBlock, { members }: BlockBinding, { state }: MordantMaterial): void {
  for (const { name } of members) {
    const texture = state.textures.get(name);
    values.set(name, texture !== undefined && isBottomRowFirst(texture));
  }
}

const hasBlock = ({ blocks }: PassManifest, wanted: string): boolean => blocks.some(({ name }) => name === wanted);
