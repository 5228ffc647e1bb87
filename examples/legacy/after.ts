import { texture2d } from 'mordant';
import { character } from './character.js';

const albedoDirt = texture2d('albedoDirt', { colorSpace: 'srgb' });
const emissionWetness = texture2d('emissionWetness', { colorSpace: 'srgb' });
const tints = texture2d('tints');
const surface = texture2d('surface');

// Equal samples merge, so each of these textures is read once.
export default character('packed', {
  albedo: (uv) => albedoDirt.sample(uv).rgb,
  dirt: (uv) => albedoDirt.sample(uv).a,
  emission: (uv) => emissionWetness.sample(uv).rgb,
  wetness: (uv) => emissionWetness.sample(uv).a,
  tints: (uv) => [0, 1, 2, 3].map((channel) => tints.sample(uv).at(channel)),
  skin: (uv) => surface.sample(uv).r,
  occlusion: (uv) => surface.sample(uv).g,
  roughness: (uv) => surface.sample(uv).b,
  metalness: (uv) => surface.sample(uv).a,
});
