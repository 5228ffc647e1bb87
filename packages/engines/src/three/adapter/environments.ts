/** `scene.environment`, filtered for each roughness. The renderer does this too, but keeps the result to itself. */

import * as three from 'three';
import { givenLevelsOf } from './declared-texture.js';
import { is, type Host } from './draw.js';
import type { EngineBlock } from './engine-block.js';

type Target = ReturnType<three.PMREMGenerator['fromCubemap']>;

const [rotation, rotation4] = [new three.Matrix3(), new three.Matrix4()];

/** three.js reads cubes that were loaded from images mirrored, and those that it drew as they are. */
const MIRROR = new three.Matrix3(-1, 0, 0, 0, 1, 0, 0, 0, 1);

export class Environments {
  private readonly filtered = new Map<three.Texture, { readonly target: Target; readonly version: number }>();
  private generator: three.PMREMGenerator | undefined;

  constructor(private readonly host: Host) {}

  /** Null while there is none, or its image is still loading. It may draw, with the renderer. */
  of({ environment: source }: three.Scene): three.Texture | null {
    if (!source || Reflect.get(source, 'isPMREMTexture') === true) return source ?? null;
    const known = this.filtered.get(source);
    if (known?.version === source.pmremVersion) return known.target.texture;
    const target = this.filter(source, known?.target);
    if (!target) return null;
    this.filtered.set(source, { target, version: source.pmremVersion });
    source.addEventListener('dispose', this.onDispose);
    return target.texture;
  }

  dispose(): void {
    for (const source of this.filtered.keys()) this.onDispose({ target: source });
    this.generator?.dispose();
    this.generator = undefined;
  }

  private filter(source: three.Texture, old: Target | undefined): Target | undefined {
    const generator = (): three.PMREMGenerator => (this.generator ??= new three.PMREMGenerator(this.host.renderer));
    if (
      source.mapping === three.EquirectangularReflectionMapping ||
      source.mapping === three.EquirectangularRefractionMapping
    )
      return source.height > 0 ? generator().fromEquirectangular(source, old) : undefined;
    if (is<three.CubeTexture>(source, 'isCubeTexture'))
      return source.image.filter(Boolean).length === 6 ? generator().fromCubemap(source, old) : undefined;
    return void this.host.report('scene.environment must be a cube, or have EquirectangularReflectionMapping.');
  }

  private readonly onDispose = ({ target: source }: { target: three.Texture }): void => {
    source.removeEventListener('dispose', this.onDispose);
    this.filtered.get(source)?.target.dispose();
    this.filtered.delete(source);
  };
}

export function writeEnvironment(block: EngineBlock, scene: three.Scene, filtered: three.Texture | null): void {
  block.set('environmentIntensity', filtered ? scene.environmentIntensity : 0);
  if (!filtered) return;
  rotation.setFromMatrix4(rotation4.makeRotationFromEuler(scene.environmentRotation)).transpose();
  block.set('environmentRotation', filtered.isRenderTargetTexture ? rotation : rotation.premultiply(MIRROR));
  block.set('environmentMaxLevel', givenLevelsOf(filtered) - 1);
}
