import { f32, fullscreen, loop, param, variable, vec4 } from 'mordant';

export default fullscreen('steps', {
  params: { width: param.float(0.1) },
  fragment({ params, uv }) {
    const total = variable(f32(0));
    loop(4, (i) => total.set(total.get().add(f32(i).mul(params.width))));
    return vec4(uv, total.get(), 1);
  },
});
