/** Fills and binds the engine's blocks and textures, which all the materials of a runtime share. */

import type { BlockBinding, PassManifest } from '@mordant/runtime';
import { Matrix3, type Camera, type InstancedMesh, type Scene, type Texture } from 'three';
import { BLOCKS, ENVIRONMENT_TEXTURE, INSTANCE_TEXTURE, MAX_SHADOWS, SHADOW_KINDS } from '../contract.js';
import { nameOf, type Draw, type Host } from './draw.js';
import { Environments, writeEnvironment } from './environments.js';
import { EngineBlock } from './engine-block.js';
import { InstanceTables } from './instances.js';
import type { MordantMaterial } from './material.js';
import { writeMesh, writeMorphs } from './mesh.js';
import { SceneLights } from './scene-lights.js';
import { UniformBuffer } from './uniform-buffer.js';
import { writeCamera, writeOutput } from './view.js';

interface SharedBlock {
  readonly values: EngineBlock;
  readonly buffer: UniformBuffer;
  /** The count of gatherings at which the scene was last written into it. */
  gathering?: number;
}

const SHADOW_TEXTURES = new Map(
  (['flat', 'cube'] as const).flatMap((kind) =>
    Array.from({ length: MAX_SHADOWS }, (_, index) => [SHADOW_KINDS[kind].texture(index), { kind, index }] as const),
  ),
);

const SHADOW_OPTIONS = { flat: 'shadows', cube: 'pointShadows' };
const NO_TRANSFORM = new Matrix3();

export class EngineInputs {
  private readonly blocks = new Map<string, SharedBlock>();
  private readonly lights: SceneLights;
  private readonly environments: Environments;
  private readonly instances = new InstanceTables();
  private environment: Texture | null = null;
  private gathered: { frame: number; scene: Scene; camera: Camera } | undefined;
  private gatherings = 0;
  /** What the view's block was last written for. Most draws leave it as it is. */
  private writtenView: readonly unknown[] = [];
  private clock = { frame: -1, seconds: 0 };

  constructor(
    private readonly host: Host,
    private readonly time: () => number,
  ) {
    this.lights = new SceneLights(host);
    this.environments = new Environments(host);
  }

  /** Reads the scene, once for each frame and camera. It may draw, so it comes before anything is bound. */
  prepare({ scene, camera }: Draw, passes: readonly PassManifest[]): void {
    const { render } = this.host.renderer.info;
    const { gathered } = this;
    const isKnown = gathered?.frame === render.frame && gathered.scene === scene && gathered.camera === camera;
    if (scene && !isKnown && passes.some((pass) => hasBlock(pass, BLOCKS.lights))) {
      this.environment = this.environments.of(scene);
      this.lights.gather(scene, camera);
      this.gathered = { frame: render.frame, scene, camera };
      this.gatherings++;
    }
    // Passes are tested against each other's depth, so they must see one time.
    if (this.clock.frame !== render.frame) this.clock = { frame: render.frame, seconds: this.time() };
  }

  bind(point: number, binding: BlockBinding, draw: Draw, material: MordantMaterial): void {
    let block = this.blocks.get(binding.name);
    if (!block)
      this.blocks.set(
        binding.name,
        (block = { values: new EngineBlock(binding), buffer: new UniformBuffer(this.host.gl) }),
      );
    if (binding.name === BLOCKS.view) this.writeView(block.values, draw, material);
    else if (binding.name === BLOCKS.draw) writeMesh(block.values, draw, this.uvTransformOf(material));
    else if (binding.name === BLOCKS.morph) writeMorphs(block.values, draw, this.host.report);
    else if (draw.scene && block.gathering !== this.gatherings) this.writeScene(binding.name, block, draw.scene);
    block.buffer.bind(point, block.values);
  }

  texture(name: string, { mesh, scene }: Draw): Texture | null {
    if (name === INSTANCE_TEXTURE) return this.instances.of(mesh as InstancedMesh);
    if (name === ENVIRONMENT_TEXTURE) return this.environment;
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
    this.gathered = undefined;
    this.writtenView = [];
  }

  private writeView(values: EngineBlock, { camera, scene }: Draw, material: MordantMaterial): void {
    const { renderer } = this.host;
    // One camera draws all six faces of a point light's shadow.
    const target = [renderer.getRenderTarget(), renderer.getActiveCubeFace()];
    const view = [renderer.info.render.frame, camera, ...target, material.fog, material.toneMapped];
    if (view.every((part, index) => part === this.writtenView[index])) return;
    this.writtenView = view;
    writeCamera(values, renderer, camera);
    values.set('time', this.clock.seconds);
    if (scene) writeOutput(values, this.host, scene, material);
  }

  private writeScene(name: string, block: SharedBlock, scene: Scene): void {
    block.gathering = this.gatherings;
    if (name === BLOCKS.shadows) return this.lights.writeShadows(block.values);
    this.lights.writeLights(block.values);
    writeEnvironment(block.values, scene, this.environment);
  }

  private uvTransformOf({ state, name }: MordantMaterial): Matrix3 {
    const transform = state.textures.uvTransform();
    if (!transform) this.host.report(`The textures of ${name} differ in offset, repeat or rotation, so none applies.`);
    return transform ?? NO_TRANSFORM;
  }
}

const hasBlock = ({ blocks }: PassManifest, wanted: string): boolean => blocks.some(({ name }) => name === wanted);
