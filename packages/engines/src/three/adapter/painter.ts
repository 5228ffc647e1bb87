/** Draws a material's passes through the renderer, which still owns programs, geometry, textures and state. */

import type { BlockBinding } from '@mordant/format';
import type { GeometryGroup, Material, Scene, WebGLRenderer } from 'three';
import { isAppBlock, type AppBlocks } from './app-blocks.js';
import { levelsOf } from './declared-texture.js';
import { nameOf, type Draw, type Host } from './draw.js';
import type { EngineInputs } from './engine-inputs.js';
import type { MordantMaterial } from './material.js';
import { optionsOf, supplyAttributes } from './mesh.js';
import { chooseShadowSide, overrideState, restoreState } from './render-state.js';
import type { SceneCapture } from './scene-capture.js';
import { withDeclaredSamplers } from './target-samplers.js';
import {
  missingBake,
  obstacleTo,
  reportIgnoredChannels,
  reportIgnoredSettings,
  reportLostColors,
} from './unsupported.js';
import type { Pass, Variant } from './variant.js';
import { targetHeight } from './view.js';

/** Given this range, the renderer sets up a material's program and then returns without drawing. */
const NO_TRIANGLES: GeometryGroup = { start: 0, count: -1 };

/** Every device has at least 24. The renderer counts its own from 0, and remembers what it bound to them. */
const LAST_BINDING_POINT = 23;

const bindingPointOf = ({ slot }: BlockBinding): number => LAST_BINDING_POINT - slot!;

export class Painter {
  constructor(
    private readonly host: Host,
    private readonly inputs: EngineInputs,
    private readonly appBlocks: AppBlocks,
    private readonly capture: SceneCapture,
    private readonly drawPlainly: WebGLRenderer['renderBufferDirect'],
  ) {}

  paint(draw: Draw, material: MordantMaterial): void {
    const variant = this.variantFor(draw, material);
    if (!variant || (variant.readsScene && this.capture.isBehind)) return;
    const { host } = this;
    const unbaked = missingBake(material, variant.manifest);
    if (unbaked) return host.report(unbaked);
    material.wake();
    reportIgnoredSettings(host, material);
    reportIgnoredChannels(host, material, variant.manifest);
    reportLostColors(host, draw, variant.manifest);
    if (!draw.scene && variant.shadow.length === 0)
      host.report(`${material.name} casts no shadow. Give its base \`castsShadow: true\`, or a pass named shadow.`);
    this.inputs.prepare(draw, variant);
    for (const pass of draw.scene ? variant.picture : variant.shadow) this.paintPass(draw, material, variant, pass);
  }

  private variantFor(draw: Draw, { state, name }: MordantMaterial): Variant | undefined {
    const obstacle = obstacleTo(this.host, draw);
    if (obstacle) return void this.host.report(obstacle);
    const options = optionsOf(draw);
    const variant = state.variantFor(options);
    if (variant) return variant;
    const listed = options.map((option) => `'${option}'`).join(', ');
    return void this.host.report(
      `${name} has no variant for ${nameOf(draw.mesh)}, which is not drawn. Add [${listed}] to the material's \`options\`.`,
    );
  }

  private paintPass(draw: Draw, owner: MordantMaterial, variant: Variant, pass: Pass): void {
    const { host, inputs } = this;
    const { manifest, material } = pass;
    material.wireframe = owner.wireframe;
    if (!draw.scene) chooseShadowSide(material, manifest.state, owner.shadowSide);
    this.setUniforms(draw, owner, pass);
    this.link(draw, pass);
    for (const block of manifest.blocks) {
      const point = bindingPointOf(block);
      if (block.owner === 'material') variant.bindParameters(point, owner.params);
      else if (!isAppBlock(block)) inputs.bind(point, block, draw, owner, variant);
      else if (!this.appBlocks.bind(point, block, owner.name)) return;
    }
    inputs.reportLostShadows(draw, manifest);
    supplyAttributes(host, draw, manifest);
    overrideState(host, manifest.state, material);
    material.uniformsNeedUpdate = true;
    withDeclaredSamplers(host, manifest, owner.state.textures, () => this.submit(draw, material, draw.group));
    restoreState(host, manifest.state, material);
  }

  private setUniforms(draw: Draw, { state }: MordantMaterial, { manifest, material: { uniforms } }: Pass): void {
    uniforms['mordant_canvasHeight']!.value = targetHeight(this.host.renderer);
    for (const binding of manifest.textures) {
      const uniform = uniforms[binding.identifier!];
      if (!uniform) continue;
      const value =
        binding.owner === 'material' ? state.bound.resolve(binding, manifest) : this.inputs.texture(binding.name, draw);
      // A uniform that needs no update keeps what the renderer has bound to it.
      Object.assign(uniform, { value, needsUpdate: value !== undefined });
      if (binding.levelsIdentifier) uniforms[binding.levelsIdentifier]!.value = value ? levelsOf(value) : 1;
    }
  }

  /** Blocks need their binding points before the first draw, but the renderer makes a program only as it draws. */
  private link(draw: Draw, pass: Pass): void {
    if (pass.linked && pass.linked === this.programOf(pass.material)) return;
    const { gl } = this.host;
    this.submit(draw, pass.material, NO_TRIANGLES);
    const program = (pass.linked = this.programOf(pass.material)!);
    for (const block of pass.manifest.blocks) {
      const index = gl.getUniformBlockIndex(program, block.identifier!);
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, index, bindingPointOf(block));
    }
  }

  private programOf(material: Material): WebGLProgram | undefined {
    const known = this.host.renderer.properties.get(material) as { currentProgram?: { program: WebGLProgram } };
    return known.currentProgram?.program;
  }

  private submit({ camera, scene, geometry, mesh }: Draw, material: Material, group: GeometryGroup | null): void {
    // The declarations of three.js leave out the nulls that it passes itself.
    this.drawPlainly.call(this.host.renderer, camera, scene as Scene, geometry, material, mesh, group as GeometryGroup);
  }
}
