// NOT YET RUN ON A MAC. Clang has checked its syntax and types against declarations of ours, not against Apple's SDK.
//
// Draws the picture of ../c-host/draw-egl.c from an MSL bundle, and prints it as a PPM file. Run it in the bundle's folder:
//
//   mordant build dress.ts --out out --target msl --metallib --sdk macosx
//   clang++ -std=c++17 -fobjc-arc -I out/msl -I node_modules/mordant/packages/runtime/c draw-metal.mm -o draw-metal
//     -framework Foundation -framework Metal
//   (cd out/msl && ../../draw-metal) > dress.ppm
//
// It draws once and ends. An app would make each pipeline, sampler, texture and buffer once.

#import <Foundation/Foundation.h>
#import <Metal/Metal.h>

#include "../c-host/scene.h"

#include "metal-state.h"

static const MTLPixelFormat COLOR_FORMAT = MTLPixelFormatRGBA8Unorm, DEPTH_FORMAT = MTLPixelFormatDepth32Float_Stencil8;

static id<MTLLibrary> load_library(id<MTLDevice> device) {
  NSError *error = nil;
  id<MTLLibrary> library = [device newLibraryWithURL:[NSURL fileURLWithPath:@"macosx.metallib"] error:&error];
  insist(library != nil, "Cannot load the library", error.localizedDescription.UTF8String);
  return library;
}

static MTLVertexDescriptor *describe_cloth(const MordantPassInfo *pass) {
  static const MTLVertexFormat formats[] = {MTLVertexFormatFloat, MTLVertexFormatFloat2, MTLVertexFormatFloat3,
                                            MTLVertexFormatFloat4};
  MTLVertexDescriptor *layout = [MTLVertexDescriptor new];
  layout.layouts[pass->vertex_buffer_slots[0]].stride = sizeof(Vertex);
  for (size_t index = 0; index < pass->attribute_count; index++) {
    const MordantAttributeInfo *attribute = &pass->attributes[index];
    layout.attributes[attribute->location].format = formats[attribute->components - 1];
    layout.attributes[attribute->location].offset = offset_in_vertex(attribute);
    layout.attributes[attribute->location].bufferIndex = pass->vertex_buffer_slots[0];
  }
  return layout;
}

static id<MTLRenderPipelineState> create_pipeline(id<MTLLibrary> library, const MordantPassInfo *pass) {
  MTLRenderPipelineDescriptor *description = [MTLRenderPipelineDescriptor new];
  description.vertexFunction = [library newFunctionWithName:@(pass->vertex.entry_point)];
  description.fragmentFunction = [library newFunctionWithName:@(pass->fragment.entry_point)];
  description.vertexDescriptor = describe_cloth(pass);
  description.alphaToCoverageEnabled = pass->state->alpha_to_coverage;
  description.depthAttachmentPixelFormat = DEPTH_FORMAT;
  description.stencilAttachmentPixelFormat = DEPTH_FORMAT;
  description.colorAttachments[0].pixelFormat = COLOR_FORMAT;
  description.colorAttachments[0].writeMask = write_mask(pass);
  if (pass->state->blend) describe_blend(description.colorAttachments[0], pass->state->blend);
  NSError *error = nil;
  id<MTLRenderPipelineState> pipeline = [library.device newRenderPipelineStateWithDescriptor:description error:&error];
  insist(pipeline != nil, pass->fragment.file, error.localizedDescription.UTF8String);
  return pipeline;
}

static void bind_block(id<MTLRenderCommandEncoder> encoder, const MordantBlockInfo *block, const void *bytes) {
  id<MTLBuffer> buffer = [encoder.device newBufferWithBytes:bytes length:block->size options:MTLResourceStorageModeShared];
  if (block->at.stages & MORDANT_STAGE_VERTEX) [encoder setVertexBuffer:buffer offset:0 atIndex:block->at.slot];
  if (block->at.stages & MORDANT_STAGE_FRAGMENT) [encoder setFragmentBuffer:buffer offset:0 atIndex:block->at.slot];
}

// The scene only magnifies its textures, so they have no mipmaps.
static void bind_texture(id<MTLRenderCommandEncoder> encoder, const MordantTextureInfo *info) {
  const MTLPixelFormat format = info->is_srgb ? MTLPixelFormatRGBA8Unorm_sRGB : MTLPixelFormatRGBA8Unorm;
  MTLTextureDescriptor *description =
      [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:format width:TEXTURE_SIDE height:TEXTURE_SIDE mipmapped:NO];
  id<MTLTexture> texture = [encoder.device newTextureWithDescriptor:description];
  [texture replaceRegion:MTLRegionMake2D(0, 0, TEXTURE_SIDE, TEXTURE_SIDE)
             mipmapLevel:0
               withBytes:texels_of(info)
             bytesPerRow:4 * TEXTURE_SIDE];
  if (info->at.stages & MORDANT_STAGE_VERTEX) [encoder setVertexTexture:texture atIndex:info->at.slot];
  if (info->at.stages & MORDANT_STAGE_FRAGMENT) [encoder setFragmentTexture:texture atIndex:info->at.slot];
}

static void bind_sampler(id<MTLRenderCommandEncoder> encoder, const MordantSamplerInfo *info) {
  id<MTLSamplerState> sampler = [encoder.device newSamplerStateWithDescriptor:describe_sampler(info->state)];
  if (info->at.stages & MORDANT_STAGE_VERTEX) [encoder setVertexSamplerState:sampler atIndex:info->at.slot];
  if (info->at.stages & MORDANT_STAGE_FRAGMENT) [encoder setFragmentSamplerState:sampler atIndex:info->at.slot];
}

static void draw_pass(id<MTLRenderCommandEncoder> encoder, id<MTLLibrary> library, const MordantShaderInfo *shader,
                      const MordantVariantInfo *variant, const MordantPassInfo *pass) {
  [encoder setRenderPipelineState:create_pipeline(library, pass)];
  apply_state(encoder, pass->state);
  for (size_t index = 0; index < pass->block_count; index++) {
    void *bytes = bytes_of(shader, variant, &pass->blocks[index]);
    bind_block(encoder, &pass->blocks[index], bytes);
    free(bytes);
  }
  for (size_t index = 0; index < pass->texture_count; index++) bind_texture(encoder, &pass->textures[index]);
  for (size_t index = 0; index < pass->sampler_count; index++) bind_sampler(encoder, &pass->samplers[index]);
  id<MTLBuffer> vertices = [encoder.device newBufferWithBytes:cloth()
                                                       length:VERTEX_COUNT * sizeof(Vertex)
                                                      options:MTLResourceStorageModeShared];
  [encoder setVertexBuffer:vertices offset:0 atIndex:pass->vertex_buffer_slots[0]];
  [encoder drawPrimitives:MTLPrimitiveTypeTriangle vertexStart:0 vertexCount:VERTEX_COUNT];
}

static void attach(MTLRenderPassAttachmentDescriptor *attachment, id<MTLTexture> texture) {
  attachment.texture = texture;
  attachment.loadAction = MTLLoadActionClear;
  attachment.storeAction = texture.pixelFormat == COLOR_FORMAT ? MTLStoreActionStore : MTLStoreActionDontCare;
}

static id<MTLTexture> create_target(id<MTLDevice> device, MTLPixelFormat format) {
  MTLTextureDescriptor *description =
      [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:format width:WIDTH height:HEIGHT mipmapped:NO];
  description.usage = MTLTextureUsageRenderTarget;
  description.storageMode = MTLStorageModePrivate;
  return [device newTextureWithDescriptor:description];
}

static id<MTLBuffer> copy_pixels(id<MTLCommandBuffer> commands, id<MTLTexture> picture) {
  id<MTLBuffer> pixels = [commands.device newBufferWithLength:4 * WIDTH * HEIGHT options:MTLResourceStorageModeShared];
  id<MTLBlitCommandEncoder> encoder = [commands blitCommandEncoder];
  [encoder copyFromTexture:picture sourceSlice:0 sourceLevel:0 sourceOrigin:MTLOriginMake(0, 0, 0)
                sourceSize:MTLSizeMake(WIDTH, HEIGHT, 1)
                  toBuffer:pixels destinationOffset:0 destinationBytesPerRow:4 * WIDTH destinationBytesPerImage:0];
  [encoder endEncoding];
  return pixels;
}

int main() {
  const MordantShaderInfo *shader = mordant_find_shader(shaders_bundle(), "dress");

  @autoreleasepool {
    // MTLCreateSystemDefaultDevice, which an app would call, needs Core Graphics linked in a command-line tool.
    id<MTLDevice> device = MTLCopyAllDevices().firstObject;
    insist(device != nil, "Metal failed", "there is no device");
    const MordantVariantInfo *variant = mordant_choose_variant(shader, "default", [device supportsFamily:MTLGPUFamilyApple2]);
    insist(variant != NULL, "The bundle lacks a variant", "dress.default");
    id<MTLLibrary> library = load_library(device);
    id<MTLTexture> picture = create_target(device, COLOR_FORMAT), depth = create_target(device, DEPTH_FORMAT);
    MTLRenderPassDescriptor *targets = [MTLRenderPassDescriptor new];
    attach(targets.colorAttachments[0], picture);
    attach(targets.depthAttachment, depth);
    attach(targets.stencilAttachment, depth);

    id<MTLCommandQueue> queue = [device newCommandQueue];
    id<MTLCommandBuffer> commands = [queue commandBuffer];
    id<MTLRenderCommandEncoder> encoder = [commands renderCommandEncoderWithDescriptor:targets];
    for (size_t index = 0; index < variant->pass_count; index++)
      if (strcmp(variant->passes[index].name, "shadow") != 0) draw_pass(encoder, library, shader, variant, &variant->passes[index]);
    [encoder endEncoding];

    id<MTLBuffer> pixels = copy_pixels(commands, picture);
    [commands commit];
    [commands waitUntilCompleted];
    insist(commands.error == nil, "Metal failed", commands.error.localizedDescription.UTF8String);
    print_picture((const unsigned char *)[pixels contents]);
  }
  return 0;
}
