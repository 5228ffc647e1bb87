import { f32, max, vec2, vec4, type F32, type Mat4, type Vec2 } from '@mordant/dsl/public';

/** With no far plane, the sky is infinitely far. This keeps its distance, and the square of that, finite. */
const LEAST_WEIGHT = 1e-12;

/**
 * The distance from the camera's plane of what a depth buffer has `stored` at `uv`, for an engine's `sceneDepth`. It undoes
 * the whole projection, so it serves every camera: perspective, orthographic, reversed, or with a slanted near plane.
 */
export function linearDepth(stored: F32, uv: Vec2, inverseProjection: Mat4): F32 {
  const { z, w } = vec4(inverseProjection * vec4(uv * vec2(2, -2) + vec2(-1, 1), stored, 1));
  return f32(-z / max(w, LEAST_WEIGHT)).named('linearDepth');
}
