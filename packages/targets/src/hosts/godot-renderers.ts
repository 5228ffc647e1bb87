import type { HostRenderer } from '@mordant/ir';

/** From the source of Godot 4.6.3. Forward+ is for desktop GPUs, which leave a material more than either of these. */
export const GODOT_RENDERERS: readonly HostRenderer[] = [
  {
    name: "Godot's Compatibility renderer",
    target: 'glsl-es',
    profile: 'gles3',
    // drivers/gles3/shaders/scene.glsl counts down from the last unit to the ninth from last. A material's count up from 0.
    textures: 9,
    // Position, normal, tangent, binormal, colour, two UVs, four shadow cascades, and one that the wrapper may add.
    varyings: 12,
    carriesInVaryings: false,
  },
  {
    name: "Godot's Mobile renderer",
    target: 'spirv',
    profile: 'vulkan-android',
    // It needs more than older Android profiles guarantee. These are from VP_ANDROID_vulkan_profile_2025.
    limits: { textures: 48, varyings: 28 },
    // scene_forward_mobile_inc.glsl has 16 for lightmaps, two each for decals, shadows and the screen, a sky and probes.
    textures: 24,
    // This is `base_varying_index`. From there the parser counts every `varying`, whichever function writes it.
    varyings: 15,
    carriesInVaryings: true,
  },
];
