import { isReservedInGlsl } from '../glsl-es/reserved.js';
import { wordSet } from '../text/names.js';

/** What Godot's language adds to GLSL's words: keywords, functions, and the built-ins of a spatial shader. */
const WORDS = wordSet(`
  shader_type render_mode stencil_mode group_uniforms instance global vertex fragment light particles sky fog
  source_color color_conversion_disabled instance_index repeat_enable repeat_disable
  filter_nearest filter_linear filter_nearest_mipmap filter_linear_mipmap filter_nearest_mipmap_anisotropic
  filter_linear_mipmap_anisotropic hint_range hint_enum hint_normal hint_default_white hint_default_black
  hint_default_transparent hint_anisotropy hint_roughness_r hint_roughness_g hint_roughness_b hint_roughness_a
  hint_roughness_normal hint_roughness_gray hint_screen_texture hint_normal_roughness_texture hint_depth_texture
  dFdxCoarse dFdxFine dFdyCoarse dFdyFine fwidthCoarse fwidthFine textureQueryLevels textureQueryLod
  CURRENT_RENDERER RENDERER_COMPATIBILITY RENDERER_MOBILE RENDERER_FORWARD_PLUS
  SCREEN_TEXTURE DEPTH_TEXTURE NORMAL_ROUGHNESS_TEXTURE
  TIME EXPOSURE IN_SHADOW_PASS PI TAU E OUTPUT_IS_SRGB CLIP_SPACE_FAR IS_MULTIVIEW
  VERTEX NORMAL TANGENT BINORMAL POSITION UV UV2 COLOR POINT_SIZE Z_CLIP_SCALE INSTANCE_ID INSTANCE_CUSTOM VERTEX_ID
  BONE_INDICES BONE_WEIGHTS CUSTOM0 CUSTOM1 CUSTOM2 CUSTOM3 MODEL_MATRIX MODEL_NORMAL_MATRIX VIEW_MATRIX INV_VIEW_MATRIX
  PROJECTION_MATRIX INV_PROJECTION_MATRIX MODELVIEW_MATRIX MODELVIEW_NORMAL_MATRIX VIEWPORT_SIZE MAIN_CAM_INV_VIEW_MATRIX
  NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD CAMERA_DIRECTION_WORLD CAMERA_VISIBLE_LAYERS VIEW_INDEX
  VIEW_MONO_LEFT VIEW_RIGHT EYE_OFFSET LIGHT_VERTEX FRAGCOORD FRONT_FACING VIEW NORMAL_MAP NORMAL_MAP_DEPTH BENT_NORMAL_MAP
  ALBEDO PREMUL_ALPHA_FACTOR ALPHA METALLIC SPECULAR ROUGHNESS RIM RIM_TINT CLEARCOAT CLEARCOAT_ROUGHNESS ANISOTROPY
  ANISOTROPY_FLOW SSS_STRENGTH SSS_TRANSMITTANCE_COLOR SSS_TRANSMITTANCE_DEPTH SSS_TRANSMITTANCE_BOOST BACKLIGHT AO
  AO_LIGHT_AFFECT EMISSION DEPTH SCREEN_UV POINT_COORD FOG RADIANCE IRRADIANCE ALPHA_SCISSOR_THRESHOLD ALPHA_HASH_SCALE
  ALPHA_ANTIALIASING_EDGE ALPHA_TEXTURE_COORDINATE SPECULAR_AMOUNT LIGHT LIGHT_COLOR LIGHT_IS_DIRECTIONAL ATTENUATION
  DIFFUSE_LIGHT SPECULAR_LIGHT
`);

export const isReservedInGodot = (name: string): boolean => WORDS.has(name) || isReservedInGlsl(name);
