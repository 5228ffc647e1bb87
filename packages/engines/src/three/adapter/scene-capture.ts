/** The opaque part of the scene, in linear light and with its depth, for the materials that look through to it. */

import * as three from 'three';
import type { Draw, Host } from './draw.js';

/** One size for the main view, and room for a mirror and a probe, which would otherwise resize it in every frame. */
const MAX_TARGETS = 3;

/** What a capture shows. It serves every draw that agrees in all of these. */
interface Subject {
  frame: number;
  scene: three.Scene | null;
  camera: three.Camera | null;
  readonly viewport: three.Vector4;
}

const viewport = new three.Vector4();

/**
 * The canvas cannot be copied for this: it is tone-mapped and encoded, and WebGL does not hand out its depth. So the scene
 * is drawn once more, as three.js does for its own transmission.
 */
export class SceneCapture {
  isDrawing = false;
  private given: three.WebGLRenderTarget | null = null;
  /** The most recently used is first. */
  private readonly targets: three.WebGLRenderTarget[] = [];
  private readonly subject: Subject = { frame: -1, scene: null, camera: null, viewport: new three.Vector4() };

  constructor(private readonly host: Host) {}

  get target(): three.WebGLRenderTarget | undefined {
    return this.given ?? this.targets[0];
  }

  /** Whether the renderer is drawing what is behind, in which a material that reads that has no place. */
  get isBehind(): boolean {
    return this.isDrawing || this.host.renderer.getRenderTarget() === (this.given ?? undefined);
  }

  use(target: three.WebGLRenderTarget | null): void {
    if (target !== null && !(Object(target) as three.WebGLRenderTarget).depthTexture)
      throw new Error('The scene target must be a WebGLRenderTarget that has a depthTexture, or null.');
    this.dispose();
    this.given = target;
  }

  /** It may draw, so it comes before anything is bound. */
  update({ scene, camera }: Draw): void {
    if (this.given || !scene) return;
    const { subject } = this;
    this.viewportOf(camera, viewport);
    if (this.isFor(camera) && subject.scene === scene && subject.viewport.equals(viewport)) return;
    Object.assign(subject, { scene, camera }).viewport.copy(viewport);
    this.draw(scene, camera, this.targetFor(viewport));
    subject.frame = this.host.renderer.info.render.frame;
  }

  /** Like three.js's transmission it shows only what is opaque, and so it has no need of that pass either. */
  leavesOut(scene: three.Scene | null, camera: three.Camera, material: three.Material): boolean {
    if (!this.isDrawing || scene !== this.subject.scene || camera !== this.subject.camera) return false;
    const { transparent, transmission = 0 } = material as Partial<three.MeshPhysicalMaterial>;
    return transparent || transmission > 0 || this.host.renderer.getRenderTarget() !== this.target;
  }

  /** A capture makes the renderer forget the viewport of one eye of an `ArrayCamera`. */
  viewportOf(camera: three.Camera, result: three.Vector4): three.Vector4 {
    const isForgotten = camera.viewport !== undefined && !this.isDrawing && this.isFor(camera);
    return isForgotten ? result.copy(this.subject.viewport) : this.host.renderer.getCurrentViewport(result);
  }

  dispose(): void {
    for (const target of this.targets.splice(0)) target.dispose();
    Object.assign(this.subject, { frame: -1, scene: null, camera: null });
  }

  private isFor(camera: three.Camera): boolean {
    return this.subject.camera === camera && this.subject.frame === this.host.renderer.info.render.frame;
  }

  private targetFor({ width, height }: three.Vector4): three.WebGLRenderTarget {
    const { targets, host } = this;
    const scale = host.renderer.transmissionResolutionScale;
    const across = Math.max(Math.round(width * scale), 1);
    const down = Math.max(Math.round(height * scale), 1);
    const index = targets.findIndex((target) => target.width === across && target.height === down);
    if (index !== 0) targets.unshift(index > 0 ? targets.splice(index, 1)[0]! : createTarget(host, across, down));
    if (targets.length > MAX_TARGETS) targets.pop()!.dispose();
    return targets[0]!;
  }

  private draw(scene: three.Scene, camera: three.Camera, target: three.WebGLRenderTarget): void {
    const { renderer } = this.host;
    const outer = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()] as const;
    // The frame that is being drawn has its matrices, shadows and counts, and an eye of a headset is to stay one camera.
    const restorers = [
      override(scene, 'matrixWorldAutoUpdate', false),
      override(camera, 'matrixWorldAutoUpdate', false),
      override(renderer.shadowMap, 'autoUpdate', false),
      override(renderer.info, 'autoReset', false),
      override(renderer.xr, 'enabled', false),
      override(renderer, 'autoClear', true),
      override(renderer, 'autoClearColor', true),
      override(renderer, 'autoClearDepth', true),
      override(renderer, 'autoClearStencil', true),
      override<SceneCapture, 'isDrawing'>(this, 'isDrawing', true),
    ];
    try {
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
    } finally {
      for (const restore of restorers) restore();
      renderer.setRenderTarget(...outer);
      renderer.state.viewport(this.subject.viewport);
    }
  }
}

function override<Owner, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): () => void {
  const before = owner[key];
  owner[key] = value;
  return () => (owner[key] = before);
}

function createTarget({ renderer, gl }: Host, width: number, height: number): three.WebGLRenderTarget {
  const { antialias = false, stencil = false } = gl.getContextAttributes() ?? {};
  const hasFloats = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float'].some((name) =>
    renderer.extensions.has(name),
  );
  const depthTexture = new three.DepthTexture(width, height);
  if (stencil) Object.assign(depthTexture, { format: three.DepthStencilFormat, type: three.UnsignedInt248Type });
  return new three.WebGLRenderTarget(width, height, {
    // Bytes keep their dark steps only in an sRGB format, which the hardware decodes.
    ...(hasFloats ? { type: three.HalfFloatType } : { colorSpace: three.SRGBColorSpace }),
    samples: antialias ? 4 : 0,
    stencilBuffer: stencil,
    depthTexture,
  });
}
