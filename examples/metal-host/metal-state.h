// A bundle's sampler and render states in Metal. Each table is in the order of its enum in mordant_bundle.h.
// NOT YET RUN ON A MAC.

static MTLCompareFunction compare_function(MordantCompare compare) {
  static const MTLCompareFunction functions[] = {
      MTLCompareFunctionNever, MTLCompareFunctionLess, MTLCompareFunctionEqual, MTLCompareFunctionLessEqual,
      MTLCompareFunctionGreater, MTLCompareFunctionNotEqual, MTLCompareFunctionGreaterEqual, MTLCompareFunctionAlways};
  return functions[compare];
}

static MTLCullMode cull_mode(MordantCull cull) {
  static const MTLCullMode modes[] = {MTLCullModeNone, MTLCullModeFront, MTLCullModeBack};
  return modes[cull];
}

// None of these compares: a comparison sampler is in the shader's code.
static MTLSamplerDescriptor *describe_sampler(const MordantSamplerState *state) {
  static const MTLSamplerMinMagFilter filters[] = {MTLSamplerMinMagFilterNearest, MTLSamplerMinMagFilterLinear};
  static const MTLSamplerMipFilter mipmaps[] = {MTLSamplerMipFilterNotMipmapped, MTLSamplerMipFilterNearest,
                                                MTLSamplerMipFilterLinear};
  static const MTLSamplerAddressMode wraps[] = {MTLSamplerAddressModeRepeat, MTLSamplerAddressModeMirrorRepeat,
                                                MTLSamplerAddressModeClampToEdge};
  MTLSamplerDescriptor *sampler = [MTLSamplerDescriptor new];
  sampler.minFilter = filters[state->filter];
  sampler.magFilter = filters[state->filter];
  sampler.mipFilter = mipmaps[state->mipmap];
  sampler.sAddressMode = wraps[state->wrap[0]];
  sampler.tAddressMode = wraps[state->wrap[1]];
  sampler.rAddressMode = wraps[state->wrap[2]];
  sampler.maxAnisotropy = state->anisotropy;
  return sampler;
}

static void describe_blend(MTLRenderPipelineColorAttachmentDescriptor *target, const MordantBlendState *blend) {
  static const MTLBlendOperation operations[] = {MTLBlendOperationAdd, MTLBlendOperationSubtract,
                                                 MTLBlendOperationReverseSubtract, MTLBlendOperationMin, MTLBlendOperationMax};
  static const MTLBlendFactor factors[] = {
      MTLBlendFactorZero, MTLBlendFactorOne, MTLBlendFactorSourceColor, MTLBlendFactorOneMinusSourceColor,
      MTLBlendFactorSourceAlpha, MTLBlendFactorOneMinusSourceAlpha, MTLBlendFactorDestinationColor,
      MTLBlendFactorOneMinusDestinationColor, MTLBlendFactorDestinationAlpha, MTLBlendFactorOneMinusDestinationAlpha,
      MTLBlendFactorSourceAlphaSaturated};
  target.blendingEnabled = YES;
  target.rgbBlendOperation = operations[blend->color.operation];
  target.sourceRGBBlendFactor = factors[blend->color.source];
  target.destinationRGBBlendFactor = factors[blend->color.destination];
  target.alphaBlendOperation = operations[blend->alpha.operation];
  target.sourceAlphaBlendFactor = factors[blend->alpha.source];
  target.destinationAlphaBlendFactor = factors[blend->alpha.destination];
}

static MTLColorWriteMask write_mask(const MordantPassInfo *pass) {
  static const MTLColorWriteMask bits[] = {MTLColorWriteMaskRed, MTLColorWriteMaskGreen, MTLColorWriteMaskBlue,
                                           MTLColorWriteMaskAlpha};
  MTLColorWriteMask mask = MTLColorWriteMaskNone;
  for (int channel = 0; channel < 4; channel++)
    if (pass->color_target_count > 0 && pass->state->color_write[channel]) mask |= bits[channel];
  return mask;
}

static MTLStencilDescriptor *describe_stencil(const MordantStencilFace &face, const MordantStencilState *state) {
  static const MTLStencilOperation operations[] = {
      MTLStencilOperationKeep, MTLStencilOperationZero, MTLStencilOperationReplace, MTLStencilOperationIncrementClamp,
      MTLStencilOperationDecrementClamp, MTLStencilOperationInvert, MTLStencilOperationIncrementWrap,
      MTLStencilOperationDecrementWrap};
  MTLStencilDescriptor *stencil = [MTLStencilDescriptor new];
  stencil.stencilCompareFunction = compare_function(face.compare);
  stencil.stencilFailureOperation = operations[face.fail];
  stencil.depthFailureOperation = operations[face.depth_fail];
  stencil.depthStencilPassOperation = operations[face.pass];
  stencil.readMask = state->read_mask;
  stencil.writeMask = state->write_mask;
  return stencil;
}

static void apply_state(id<MTLRenderCommandEncoder> encoder, const MordantRenderState *state) {
  MTLDepthStencilDescriptor *tests = [MTLDepthStencilDescriptor new];
  tests.depthCompareFunction = compare_function(state->depth_compare);
  tests.depthWriteEnabled = state->depth_write;
  if (state->stencil) {
    tests.frontFaceStencil = describe_stencil(state->stencil->front, state->stencil);
    tests.backFaceStencil = describe_stencil(state->stencil->back, state->stencil);
    [encoder setStencilReferenceValue:state->stencil->reference];
  }
  [encoder setDepthStencilState:[encoder.device newDepthStencilStateWithDescriptor:tests]];
  [encoder setDepthBias:(float)state->depth_bias slopeScale:state->depth_bias_slope clamp:0];
  // Metal's default is clockwise.
  [encoder setFrontFacingWinding:MTLWindingCounterClockwise];
  [encoder setCullMode:cull_mode(state->cull)];
}
