/** The camera, and the steps from light to a pixel of the current target. */

import * as three from 'three';
import { FOG_KINDS, TONE_CURVES, type ToneCurve } from '../contract.js';
import { is, type Host } from './draw.js';
import type { EngineBlock } from './engine-block.js';

const CURVES: Readonly<Record<number, ToneCurve>> = {
  [three.NoToneMapping]: 'none',
  [three.LinearToneMapping]: 'linear',
  [three.ReinhardToneMapping]: 'reinhard',
  [three.CineonToneMapping]: 'cineon',
  [three.ACESFilmicToneMapping]: 'aces',
  [three.AgXToneMapping]: 'agx',
  [three.NeutralToneMapping]: 'neutral',
};

/** three.js projects depth to run from -1 to 1, and an engine from 0 to 1. */
const HALVED_DEPTH = new three.Matrix4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.5, 0.5, 0, 0, 0, 1);

const [matrix, gamut, quad, pair, color] = [
  new three.Matrix4(),
  new three.Matrix3(),
  new three.Vector4(),
  new three.Vector2(),
  new three.Color(),
];

export function writeCamera(
  block: EngineBlock,
  renderer: three.WebGLRenderer,
  camera: three.Camera,
  viewport: three.Vector4,
): void {
  matrix.multiplyMatrices(HALVED_DEPTH, camera.projectionMatrix).multiply(camera.matrixWorldInverse);
  block.set('viewProjection', matrix);
  const column = is<three.OrthographicCamera>(camera, 'isOrthographicCamera') ? 2 : 3;
  block.set('eye', quad.fromArray(camera.matrixWorld.elements, column * 4));
  block.set('depthPlane', quad.fromArray(matrix.copy(camera.matrixWorldInverse).transpose().elements, 8).negate());
  block.set('viewport', pair.set(viewport.width, viewport.height));
  block.set('viewportOrigin', pair.set(viewport.x, targetHeight(renderer) - viewport.y - viewport.height));
}

export function writeCameraSpace(block: EngineBlock, camera: three.Camera): void {
  block.set('viewMatrix', camera.matrixWorldInverse);
  // A `Reflector` slants its camera's near plane, and leaves `projectionMatrixInverse` as it was.
  block.set('inverseProjection', matrix.multiplyMatrices(HALVED_DEPTH, camera.projectionMatrix).invert());
}

export const targetHeight = (renderer: three.WebGLRenderer): number =>
  renderer.getRenderTarget()?.height ?? renderer.getContext().drawingBufferHeight;

export function writeOutput(block: EngineBlock, host: Host, scene: three.Scene, material: three.ShaderMaterial): void {
  const { renderer } = host;
  const target = renderer.getRenderTarget();
  // Any other target takes linear light, to be tone-mapped and encoded later.
  const isShown = !target || Reflect.get(target, 'isXRRenderTarget') === true;
  const { workingColorSpace: working, spaces } = three.ColorManagement;
  const space = isShown ? (target?.texture.colorSpace ?? renderer.outputColorSpace) || working : working;
  block.set('toneCurve', TONE_CURVES.indexOf(isShown && material.toneMapped ? curveOf(host) : 'none'));
  block.set('exposure', renderer.toneMappingExposure);
  block.set('encodesSrgb', three.ColorManagement.getTransfer(space) === three.SRGBTransfer);
  const [from, to] = [spaces[working]!, spaces[space]!];
  block.set(
    'gamut',
    from.primaries === to.primaries ? gamut.identity() : gamut.multiplyMatrices(to.fromXYZ, from.toXYZ),
  );
  writeFog(block, material.fog ? scene.fog : null, space);
}

function curveOf({ renderer, report }: Host): ToneCurve {
  const curve = CURVES[renderer.toneMapping];
  if (!curve) report("Mordant's materials leave out a custom tone mapping. Apply it in a pass after the scene.");
  return curve ?? 'none';
}

function writeFog(block: EngineBlock, fog: three.Scene['fog'], colorSpace: string): void {
  if (!fog) return block.set('fogKind', FOG_KINDS.indexOf('none'));
  const isRange = is<three.Fog>(fog, 'isFog');
  block.set('fogKind', FOG_KINDS.indexOf(isRange ? 'range' : 'density'));
  block.set('fogStart', isRange ? fog.near : 0);
  block.set('fogRate', isRange ? 1 / (fog.far - fog.near || 1e-6) : fog.density);
  fog.color.getRGB(color, colorSpace);
  block.set('fogColor', color);
}
