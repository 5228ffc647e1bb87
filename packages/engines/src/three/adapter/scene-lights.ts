/** Finds a scene's lights as the renderer does, and writes them into the engine's blocks. */

import * as three from 'three';
import { MAX_HEMISPHERES, MAX_LIGHTS, MAX_SHADOWS, SHADOW_KINDS, type ShadowKind } from '../contract.js';
import { is, nameOf, type Host } from './draw.js';
import type { EngineBlock } from './engine-block.js';

/** The add-on of that name: a directional light that shines from its position to the origin. */
type SunLight = three.Light & { readonly isSunLight: true };
type ShadowLight = three.DirectionalLight | three.PointLight | three.SpotLight;
type DirectLight = ShadowLight | SunLight;

const [color, ground] = [new three.Color(), new three.Color()];
const [position, target] = [new three.Vector3(), new three.Vector3()];
const [pair, quad] = [new three.Vector2(), new three.Vector4()];

/** A spot light with no penumbra has an edge this sharp, in one over a cosine. */
const SHARPEST_EDGE = 1e6;

export class SceneLights {
  readonly shadows: Record<ShadowKind, ShadowLight[]> = { flat: [], cube: [] };
  private readonly direct: DirectLight[] = [];
  private readonly hemispheres: three.HemisphereLight[] = [];
  private readonly ambient = new three.Color();

  constructor(private readonly host: Host) {}

  gather(scene: three.Object3D, camera: three.Camera): void {
    const { direct, hemispheres, shadows } = this;
    direct.length = hemispheres.length = shadows.flat.length = shadows.cube.length = 0;
    this.ambient.setScalar(0);
    scene.traverseVisible((object) => {
      if (is<three.Light>(object, 'isLight') && object.layers.test(camera.layers)) this.add(object);
    });
    this.limit(direct, MAX_LIGHTS, 'directional, point and spot lights');
    this.limit(hemispheres, MAX_HEMISPHERES, 'hemisphere lights');
    if (this.host.renderer.shadowMap.enabled) for (const light of direct) if (light.castShadow) this.addShadow(light);
  }

  shadowMap(kind: ShadowKind, index: number): three.Texture | null {
    return this.shadows[kind][index]?.shadow.map?.depthTexture ?? null;
  }

  writeLights(block: EngineBlock): void {
    block.set('lightCount', this.direct.length);
    this.direct.forEach((light, index) => {
      block.set('lights.color', color.copy(light.color).multiplyScalar(light.intensity), index);
      block.set('lights.shadowChannel', this.channelOf(light), index);
      writeShape(block, light, index);
    });
    block.set('hemisphereCount', this.hemispheres.length);
    this.hemispheres.forEach((light, index) => writeHemisphere(block, light, index));
    block.set('ambient', color.copy(this.ambient).multiplyScalar(1 / Math.PI));
  }

  writeShadows(block: EngineBlock): void {
    for (const kind of ['flat', 'cube'] as const) {
      block.set(`${kind}Count`, this.shadows[kind].length);
      this.shadows[kind].forEach((light, index) => writeShadow(block, light, SHADOW_KINDS[kind].channel(index)));
    }
  }

  private add(light: three.Light): void {
    if (is<three.AmbientLight>(light, 'isAmbientLight')) {
      this.ambient.add(color.copy(light.color).multiplyScalar(light.intensity));
    } else if (is<three.HemisphereLight>(light, 'isHemisphereLight')) {
      this.hemispheres.push(light);
      this.ambient.add(color.addColors(light.color, light.groundColor).multiplyScalar(light.intensity / 2));
    } else if (isDirect(light)) {
      this.direct.push(light);
      if (is<three.SpotLight>(light, 'isSpotLight') && light.map)
        this.host.report(`Mordant's materials leave out the map of ${nameOf(light)}.`);
    } else this.host.report(`Mordant's materials leave out the light of ${nameOf(light)}.`);
  }

  private addShadow(light: DirectLight): void {
    const { flat, cube } = this.shadows;
    const refuse = (reason: string): void =>
      this.host.report(`Mordant's materials leave out the shadow of ${nameOf(light)}: ${reason}.`);
    if (is<SunLight>(light, 'isSunLight')) return refuse('they cannot read cascades');
    if (!light.shadow.map) return undefined;
    if (!light.shadow.map.depthTexture?.compareFunction) return refuse('set renderer.shadowMap.type to PCFShadowMap');
    if (flat.length + cube.length === MAX_SHADOWS) return refuse(`they receive at most ${MAX_SHADOWS}`);
    return void (is<three.PointLight>(light, 'isPointLight') ? cube : flat).push(light);
  }

  private limit(lights: three.Light[], most: number, kind: string): void {
    if (lights.length <= most) return;
    this.host.report(`The scene has ${lights.length} ${kind}, but Mordant's materials show only the first ${most}.`);
    lights.length = most;
  }

  private channelOf(light: DirectLight): three.Vector4 {
    const kind = is<three.PointLight>(light, 'isPointLight') ? 'cube' : 'flat';
    const index = this.shadows[kind].indexOf(light as ShadowLight);
    quad.setScalar(0);
    return index < 0 ? quad : quad.setComponent(SHADOW_KINDS[kind].channel(index), 1);
  }
}

const isDirect = (light: three.Light): light is DirectLight =>
  is<three.DirectionalLight>(light, 'isDirectionalLight') ||
  is<three.PointLight>(light, 'isPointLight') ||
  is<three.SpotLight>(light, 'isSpotLight') ||
  is<SunLight>(light, 'isSunLight');

/** The unit vector to a light from its target, or from the origin if it has none. */
function axisOf(light: three.Light & { readonly target?: three.Object3D }): three.Vector3 {
  position.setFromMatrixPosition(light.matrixWorld);
  if (light.target) position.sub(target.setFromMatrixPosition(light.target.matrixWorld));
  return position.normalize();
}

function writeShape(block: EngineBlock, light: DirectLight, index: number): void {
  const axis = axisOf(light);
  if (!('decay' in light)) return block.set('lights.source', quad.set(axis.x, axis.y, axis.z, 0), index);
  block.set('lights.axis', axis, index);
  block.set('lights.source', quad.setFromMatrixPosition(light.matrixWorld), index);
  block.set('lights.inverseRange', light.distance > 0 ? 1 / light.distance : 0, index);
  block.set('lights.decay', light.decay, index);
  block.set('lights.cone', coneOf(light), index);
}

function coneOf(light: three.PointLight | three.SpotLight): three.Vector2 {
  // No cosine is this low, so every direction is inside.
  if (!is<three.SpotLight>(light, 'isSpotLight')) return pair.set(-2, 1);
  const edge = Math.cos(light.angle);
  return pair.set(edge, 1 / Math.max(Math.cos(light.angle * (1 - light.penumbra)) - edge, 1 / SHARPEST_EDGE));
}

function writeHemisphere(block: EngineBlock, light: three.HemisphereLight, index: number): void {
  // `Color.sub` stops at zero, but a ground may be brighter than its sky.
  color.addColors(light.color, ground.copy(light.groundColor).multiplyScalar(-1));
  block.set('hemispheres.contrast', color.multiplyScalar(light.intensity / (2 * Math.PI)), index);
  block.set('hemispheres.up', axisOf(light), index);
}

function writeShadow(block: EngineBlock, { shadow }: ShadowLight, channel: number): void {
  block.set('channels.matrix', shadow.matrix, channel);
  block.set('channels.radius', pair.setScalar(shadow.radius).divide(shadow.mapSize), channel);
  block.set('channels.bias', shadow.bias, channel);
  block.set('channels.normalBias', shadow.normalBias, channel);
  block.set('channels.intensity', shadow.intensity, channel);
  block.set('channels.near', shadow.camera.near, channel);
  block.set('channels.far', shadow.camera.far, channel);
}
