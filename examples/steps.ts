import { f32, fullscreen, loop, param, variable, vec4 } from 'mordant';

export default fullscreen('steps', {
  params: { width: param.float(0.1) },
  fragment({ params, uv }) {
    const total = variable(0);
    loop(4, (i) => {
      total.value += f32(i) * params.width;
    });
    return vec4(uv, total.value, 1);
  },
});
