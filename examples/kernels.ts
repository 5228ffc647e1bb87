import {
  arrayOf,
  barrier,
  compute,
  dot,
  f32,
  ivec2,
  loop,
  param,
  storageBuffer,
  storageTexture2d,
  struct,
  texture2d,
  u32,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';

const frame = texture2d('frame');
const brightness = storageTexture2d('brightness', { format: 'rgba16float' });

/** Each workgroup writes the mean luminance of an 8×8 tile, for an automatic exposure. */
export const meanLuminance = compute('mean-luminance', {
  workgroupSize: [8, 8],
  workgroup: { sums: arrayOf(f32, 64) },
  main({ globalId, localIndex, workgroupId, workgroup: { sums } }) {
    const uv = (vec2(globalId.xy) + 0.5) / vec2(frame.size());
    sums.at(localIndex).value = dot(frame.sampleLevel(uv, 0).rgb, vec3(0.2126, 0.7152, 0.0722));
    loop(u32(6), (round) => {
      barrier();
      const half = 32 >> round;
      when(localIndex < half, () => (sums.at(localIndex).value += sums.at(localIndex + half).value));
    });
    when(localIndex === 0, () => brightness.store(ivec2(workgroupId.xy), vec4(sums.at(0).value / 64)));
  },
});

const Spark = struct('Spark', { position: vec3, age: f32, velocity: vec3 });
const sparks = storageBuffer('sparks', { element: Spark, length: 1000, access: 'read-write' });

export const moveSparks = compute('move-sparks', {
  params: { seconds: param.float(1 / 60), gravity: param.float(9.8) },
  workgroupSize: [64],
  main({ params: { seconds, gravity }, globalId }) {
    const { position, age, velocity } = sparks.get(globalId.x);
    const falling = velocity - vec3(0, gravity * seconds, 0);
    sparks.set(globalId.x, Spark({ position: position + falling * seconds, age: age + seconds, velocity: falling }));
  },
});
