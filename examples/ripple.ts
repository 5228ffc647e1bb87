import { distance, f32, fn, loop, param, program, sin, struct, texture2d, variable, vec2, vec3, vec4 } from 'mordant';

const Drop = struct('Drop', { centre: vec2, age: f32 });

const ring = fn('ring', {
  params: { drop: Drop, point: vec2 },
  returns: f32,
  body: ({ drop, point }) => sin((distance(point, drop.centre) - drop.age) * 40) / (drop.age + 1),
});

const water = texture2d('water', { colorSpace: 'srgb', wrap: 'mirror-repeat' });

export default program('ripple', {
  params: {
    transform: param.mat4(),
    drops: param.list(param.group({ centre: param.vec2([0, 0]), age: param.float(0, { min: 0 }) }), { max: 8 }),
  },
  attributes: { position: vec3, uv: vec2 },
  state: { blend: 'alpha', cull: 'none' },
  vertex: ({ params, attributes }) => ({
    position: params.transform * vec4(attributes.position, 1),
    varyings: { uv: attributes.uv },
  }),
  fragment({ params, varyings }) {
    const height = variable(f32(0));
    loop(params.drops.count, (i) => {
      height.value += ring({ drop: Drop(params.drops.at(i)), point: varyings.uv });
    });
    return water.sample(varyings.uv + height.value * 0.01);
  },
});
