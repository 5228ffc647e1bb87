/** The opaque part of the scene, from a render target. Its rows run from the bottom. */

import { depthTexture2d, ivec2, texture2d, vec2, type F32, type Vec2, type Vec3 } from '@mordant/dsl';
import { linearDepth } from '@mordant/materials';
import { SCENE_TEXTURES } from '../contract.js';
import { camera } from './blocks.js';

const colors = texture2d(SCENE_TEXTURES.color, { wrap: 'clamp-to-edge', mipmap: 'none' });
const depths = depthTexture2d(SCENE_TEXTURES.depth);

export const BEHIND_TEXTURES = [colors, depths];

const fromBottom = ({ x, y }: Vec2): Vec2 => vec2(x, 1 - y);

export const sceneColorAt = (uv: Vec2): Vec3 => colors.sampleLevel(fromBottom(uv), 0).rgb;

export const sceneDepthAt = (uv: Vec2): F32 =>
  linearDepth(depths.fetch(ivec2(fromBottom(uv) * vec2(depths.size()))), uv, camera.inverseProjection);
