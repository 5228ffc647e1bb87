import { texture2d, type Vec2 } from 'mordant';
import { character } from './character.js';

const color = (name: string) => {
  const texture = texture2d(name, { colorSpace: 'srgb' });
  return (uv: Vec2) => texture.sample(uv).rgb;
};

const grey = (name: string) => {
  const texture = texture2d(name);
  return (uv: Vec2) => texture.sample(uv).r;
};

const tints = ['tint0', 'tint1', 'tint2', 'tint3'].map(grey);

export default character('legacy', {
  albedo: color('albedo'),
  emission: color('emission'),
  occlusion: grey('occlusion'),
  roughness: grey('roughness'),
  metalness: grey('metalness'),
  dirt: grey('dirt'),
  wetness: grey('wetness'),
  skin: grey('skin'),
  tints: (uv) => tints.map((read) => read(uv)),
});
