/** The pictures that show one material in several states, side by side. */

import type { Picture, View } from './picture.js';
import { placed, posed, towards, type Pose } from './staging.js';

const PHOTO_STUDIO = { lightDirection: [-0.55, 0.5, 0.67], lightColor: 0.9, ambientColor: 0.7, environmentMaxLevel: 5 };

const eye = (yaw: number, pupilSize: number): View => ({
  module: 'library/characters',
  shader: 'eyeball',
  scene: 'eyeball',
  size: '340',
  params: { eye: { pupilSize, irisRadius: 0.141, roughness: 0.02, limbusWidth: 0.19, limbusColor: '#1a222c' } },
  uniforms: { Frame: PHOTO_STUDIO, Draw: placed([0, yaw, 0], 0.97) },
});

const DAYLIGHT = { lightColor: 2.7, ambientColor: 0.14 };
const INKED = { bands: 2, shadowColor: '#c49ab8', rimStrength: 0, outlineColor: '#4a2444', outlineWidth: 1.5 };
const AT_EASE: Pose = { leftArm: [0, 0, -24], rightArm: [0, 0, 24] };

const face = (light: number, head: Pose['head'] & {}): View => ({
  module: 'library/characters',
  shader: 'heroine',
  scene: 'heroine',
  size: '320x400',
  background: '#cfe3f2',
  params: { toon: INKED },
  uniforms: {
    Frame: { ...DAYLIGHT, lightDirection: towards(light, 20) },
    Draw: placed([0, 0, 0], 1.32, [0, -0.02, 0]),
    Skin: posed({ ...AT_EASE, head }),
  },
});

const WAVING: Pose = {
  head: [0, 5, 8],
  chest: [0, 0, -4],
  leftArm: [0, 0, -12],
  rightArm: [0, 0, -62],
  rightForearm: [0, 0, -55],
  leftThigh: [0, 0, 4],
  rightThigh: [0, 0, -3],
};

const SKIPPING: Pose = {
  hips: [0, 20, -4],
  chest: [4, 0, -5],
  head: [-4, -14, -6],
  leftArm: [0, 0, 70],
  leftForearm: [0, 0, 25],
  rightArm: [0, 0, -25],
  rightForearm: [0, 0, -20],
  leftThigh: [0, 0, 5],
  rightThigh: [-8, 0, -6],
  rightShin: [70, 0, -35],
};

const vanishing = (pose: Pose): View => ({
  module: 'library/characters',
  shader: 'vanishing',
  scene: 'heroine',
  size: '460x420',
  background: '#1c1e2c',
  params: {
    toon: { ...INKED, outlineWidth: 1 },
    animeFace: { castShadow: 0 },
    dissolve: {
      amount: 0.42,
      scale: 4.5,
      sweep: 0.76,
      sweepStart: [-1.7, -3.1, 0],
      sweepEnd: [1.2, 0.7, 0],
      edgeWidth: 0.065,
      edgeIntensity: 12,
    },
  },
  uniforms: {
    Frame: { ...DAYLIGHT, lightDirection: towards(-50, 6) },
    Draw: placed([2, 0, 0], 0.53, [0.55, -1.1, 0]),
    Skin: posed(pose),
  },
});

const racer = (enabled: boolean): View => ({
  module: 'library/finishes',
  shader: 'carPaint',
  scene: 'racer',
  size: '500x320',
  params: { clearCoat: { enabled, roughness: 0.02 } },
  uniforms: { Frame: PHOTO_STUDIO, Draw: placed([18, -35, 0], 1.42, [0.05, -0.04, 0]) },
});

const knot = (shader: string): View => ({
  module: 'library/finishes',
  shader,
  scene: 'knot',
  size: '256',
  uniforms: { Draw: placed([-8, 10, 0], 1.03) },
});

export const SHOWCASES: Readonly<Record<string, Picture>> = {
  eye: { panels: [eye(0, 0.25), eye(-28, 0.44), eye(-54, 0.3)] },
  animeFace: { panels: [face(-58, [0, 0, 0]), face(74, [0, 0, 0]), face(-50, [3, 24, -7])] },
  clearCoat: { panels: [racer(false), racer(true)] },
  matcap: { panels: ['clay', 'jade', 'gold', 'pearl'].map(knot) },
  dissolve: { panels: [vanishing(WAVING), vanishing(SKIPPING)] },
};
