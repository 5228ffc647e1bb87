import { effect, f32, material, mix, uniformBlock, vec3 } from 'mordant';
import { pbr } from 'mordant/materials';
import { threeEngine } from 'mordant/three';

const weather = uniformBlock('Weather', { fields: { wind: vec3, rain: f32 } });

const outdoors = effect('outdoors', {
  vertex({ vertex, geometry }) {
    vertex.position += weather.wind * geometry.objectPosition.y;
  },
  apply({ surface }) {
    surface.roughness = mix(surface.roughness, 0.15, weather.rain);
  },
});

export default material('reed', { engine: threeEngine(), base: pbr({ castsShadow: true }), effects: [outdoors] });
