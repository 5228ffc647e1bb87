// SPIRV-Cross includes this. All that it needs from it is in <metal_stdlib>.
