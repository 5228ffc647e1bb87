// The part of Metal's API that examples/metal-host uses. These declarations are ours and have no code behind them, so they
// show that the example is well-formed and fits mordant_bundle.h. They cannot show that Apple's SDK accepts it.
#pragma once
#import <Foundation/Foundation.h>

enum MTLBlendFactor {
  MTLBlendFactorZero, MTLBlendFactorOne, MTLBlendFactorSourceColor, MTLBlendFactorOneMinusSourceColor,
  MTLBlendFactorSourceAlpha, MTLBlendFactorOneMinusSourceAlpha, MTLBlendFactorDestinationColor,
  MTLBlendFactorOneMinusDestinationColor, MTLBlendFactorDestinationAlpha, MTLBlendFactorOneMinusDestinationAlpha,
  MTLBlendFactorSourceAlphaSaturated
};
enum MTLBlendOperation {
  MTLBlendOperationAdd, MTLBlendOperationSubtract, MTLBlendOperationReverseSubtract, MTLBlendOperationMin, MTLBlendOperationMax
};
enum MTLCompareFunction {
  MTLCompareFunctionNever, MTLCompareFunctionLess, MTLCompareFunctionEqual, MTLCompareFunctionLessEqual,
  MTLCompareFunctionGreater, MTLCompareFunctionNotEqual, MTLCompareFunctionGreaterEqual, MTLCompareFunctionAlways
};
enum MTLStencilOperation {
  MTLStencilOperationKeep, MTLStencilOperationZero, MTLStencilOperationReplace, MTLStencilOperationIncrementClamp,
  MTLStencilOperationDecrementClamp, MTLStencilOperationInvert, MTLStencilOperationIncrementWrap, MTLStencilOperationDecrementWrap
};
enum MTLCullMode { MTLCullModeNone, MTLCullModeFront, MTLCullModeBack };
enum MTLLoadAction { MTLLoadActionClear };
enum MTLPixelFormat { MTLPixelFormatRGBA8Unorm, MTLPixelFormatRGBA8Unorm_sRGB, MTLPixelFormatDepth32Float_Stencil8 };
enum MTLPrimitiveType { MTLPrimitiveTypeTriangle };
enum MTLResourceOptions { MTLResourceStorageModeShared };
enum MTLSamplerAddressMode { MTLSamplerAddressModeClampToEdge, MTLSamplerAddressModeRepeat, MTLSamplerAddressModeMirrorRepeat };
enum MTLSamplerMinMagFilter { MTLSamplerMinMagFilterNearest, MTLSamplerMinMagFilterLinear };
enum MTLSamplerMipFilter { MTLSamplerMipFilterNotMipmapped, MTLSamplerMipFilterNearest, MTLSamplerMipFilterLinear };
enum MTLStorageMode { MTLStorageModePrivate };
enum MTLStoreAction { MTLStoreActionDontCare, MTLStoreActionStore };
enum MTLTextureUsage { MTLTextureUsageRenderTarget };
enum MTLVertexFormat { MTLVertexFormatFloat, MTLVertexFormatFloat2, MTLVertexFormatFloat3, MTLVertexFormatFloat4 };
enum MTLWinding { MTLWindingCounterClockwise };

typedef NSUInteger MTLColorWriteMask;
enum : MTLColorWriteMask {
  MTLColorWriteMaskNone, MTLColorWriteMaskRed, MTLColorWriteMaskGreen, MTLColorWriteMaskBlue, MTLColorWriteMaskAlpha
};

struct MTLOrigin {};
struct MTLSize {};
struct MTLRegion {};
MTLOrigin MTLOriginMake(NSUInteger x, NSUInteger y, NSUInteger z);
MTLSize MTLSizeMake(NSUInteger width, NSUInteger height, NSUInteger depth);
MTLRegion MTLRegionMake2D(NSUInteger x, NSUInteger y, NSUInteger width, NSUInteger height);

@protocol MTLDevice;
@protocol MTLDepthStencilState <NSObject> @end
@protocol MTLFunction <NSObject> @end
@protocol MTLRenderPipelineState <NSObject> @end
@protocol MTLSamplerState <NSObject> @end

@protocol MTLBuffer <NSObject>
- (void *)contents;
@end

@protocol MTLTexture <NSObject>
@property(readonly) MTLPixelFormat pixelFormat;
- (void)replaceRegion:(MTLRegion)region mipmapLevel:(NSUInteger)level withBytes:(const void *)bytes bytesPerRow:(NSUInteger)row;
@end

@protocol MTLLibrary <NSObject>
@property(readonly) id<MTLDevice> device;
- (id<MTLFunction>)newFunctionWithName:(NSString *)name;
@end

#define INDEXED(Element)                                 \
  @interface Element##Array : NSObject                   \
  -(Element *)objectAtIndexedSubscript : (NSUInteger)at; \
  @end

@interface MTLTextureDescriptor : NSObject
+ (MTLTextureDescriptor *)texture2DDescriptorWithPixelFormat:(MTLPixelFormat)format width:(NSUInteger)width
                                                      height:(NSUInteger)height mipmapped:(BOOL)mipmapped;
@property MTLTextureUsage usage;
@property MTLStorageMode storageMode;
@end

@interface MTLSamplerDescriptor : NSObject
@property MTLSamplerMinMagFilter minFilter, magFilter;
@property MTLSamplerMipFilter mipFilter;
@property MTLSamplerAddressMode sAddressMode, tAddressMode, rAddressMode;
@property NSUInteger maxAnisotropy;
@end

@interface MTLStencilDescriptor : NSObject
@property MTLCompareFunction stencilCompareFunction;
@property MTLStencilOperation stencilFailureOperation, depthFailureOperation, depthStencilPassOperation;
@property unsigned readMask, writeMask;
@end

@interface MTLDepthStencilDescriptor : NSObject
@property MTLCompareFunction depthCompareFunction;
@property BOOL depthWriteEnabled;
@property MTLStencilDescriptor *frontFaceStencil, *backFaceStencil;
@end

@interface MTLVertexBufferLayoutDescriptor : NSObject
@property NSUInteger stride;
@end
INDEXED(MTLVertexBufferLayoutDescriptor)

@interface MTLVertexAttributeDescriptor : NSObject
@property MTLVertexFormat format;
@property NSUInteger offset, bufferIndex;
@end
INDEXED(MTLVertexAttributeDescriptor)

@interface MTLVertexDescriptor : NSObject
@property(readonly) MTLVertexBufferLayoutDescriptorArray *layouts;
@property(readonly) MTLVertexAttributeDescriptorArray *attributes;
@end

@interface MTLRenderPipelineColorAttachmentDescriptor : NSObject
@property MTLPixelFormat pixelFormat;
@property MTLColorWriteMask writeMask;
@property BOOL blendingEnabled;
@property MTLBlendOperation rgbBlendOperation, alphaBlendOperation;
@property MTLBlendFactor sourceRGBBlendFactor, destinationRGBBlendFactor, sourceAlphaBlendFactor, destinationAlphaBlendFactor;
@end
INDEXED(MTLRenderPipelineColorAttachmentDescriptor)

@interface MTLRenderPipelineDescriptor : NSObject
@property id<MTLFunction> vertexFunction, fragmentFunction;
@property MTLVertexDescriptor *vertexDescriptor;
@property BOOL alphaToCoverageEnabled;
@property MTLPixelFormat depthAttachmentPixelFormat, stencilAttachmentPixelFormat;
@property(readonly) MTLRenderPipelineColorAttachmentDescriptorArray *colorAttachments;
@end

@interface MTLRenderPassAttachmentDescriptor : NSObject
@property id<MTLTexture> texture;
@property MTLLoadAction loadAction;
@property MTLStoreAction storeAction;
@end
INDEXED(MTLRenderPassAttachmentDescriptor)

@interface MTLRenderPassDescriptor : NSObject
@property(readonly) MTLRenderPassAttachmentDescriptorArray *colorAttachments;
@property MTLRenderPassAttachmentDescriptor *depthAttachment, *stencilAttachment;
@end

@protocol MTLCommandEncoder <NSObject>
@property(readonly) id<MTLDevice> device;
- (void)endEncoding;
@end

@protocol MTLRenderCommandEncoder <MTLCommandEncoder>
- (void)setRenderPipelineState:(id<MTLRenderPipelineState>)state;
- (void)setDepthStencilState:(id<MTLDepthStencilState>)state;
- (void)setStencilReferenceValue:(unsigned)reference;
- (void)setDepthBias:(float)bias slopeScale:(float)slope clamp:(float)clamp;
- (void)setFrontFacingWinding:(MTLWinding)winding;
- (void)setCullMode:(MTLCullMode)mode;
- (void)setVertexBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index;
- (void)setFragmentBuffer:(id<MTLBuffer>)buffer offset:(NSUInteger)offset atIndex:(NSUInteger)index;
- (void)setVertexTexture:(id<MTLTexture>)texture atIndex:(NSUInteger)index;
- (void)setFragmentTexture:(id<MTLTexture>)texture atIndex:(NSUInteger)index;
- (void)setVertexSamplerState:(id<MTLSamplerState>)sampler atIndex:(NSUInteger)index;
- (void)setFragmentSamplerState:(id<MTLSamplerState>)sampler atIndex:(NSUInteger)index;
- (void)drawPrimitives:(MTLPrimitiveType)type vertexStart:(NSUInteger)start vertexCount:(NSUInteger)count;
@end

@protocol MTLBlitCommandEncoder <MTLCommandEncoder>
- (void)copyFromTexture:(id<MTLTexture>)texture sourceSlice:(NSUInteger)slice sourceLevel:(NSUInteger)level
           sourceOrigin:(MTLOrigin)origin sourceSize:(MTLSize)size toBuffer:(id<MTLBuffer>)buffer
      destinationOffset:(NSUInteger)offset destinationBytesPerRow:(NSUInteger)row destinationBytesPerImage:(NSUInteger)image;
@end

@protocol MTLCommandBuffer <NSObject>
@property(readonly) id<MTLDevice> device;
@property(readonly) NSError *error;
- (id<MTLRenderCommandEncoder>)renderCommandEncoderWithDescriptor:(MTLRenderPassDescriptor *)descriptor;
- (id<MTLBlitCommandEncoder>)blitCommandEncoder;
- (void)commit;
- (void)waitUntilCompleted;
@end

@protocol MTLCommandQueue <NSObject>
- (id<MTLCommandBuffer>)commandBuffer;
@end

enum MTLGPUFamily { MTLGPUFamilyApple2 = 1002 };

@protocol MTLDevice <NSObject>
- (BOOL)supportsFamily:(MTLGPUFamily)family;
- (id<MTLCommandQueue>)newCommandQueue;
- (id<MTLLibrary>)newLibraryWithURL:(NSURL *)url error:(NSError *__autoreleasing *)error;
- (id<MTLBuffer>)newBufferWithLength:(NSUInteger)length options:(MTLResourceOptions)options;
- (id<MTLBuffer>)newBufferWithBytes:(const void *)bytes length:(NSUInteger)length options:(MTLResourceOptions)options;
- (id<MTLTexture>)newTextureWithDescriptor:(MTLTextureDescriptor *)descriptor;
- (id<MTLSamplerState>)newSamplerStateWithDescriptor:(MTLSamplerDescriptor *)descriptor;
- (id<MTLDepthStencilState>)newDepthStencilStateWithDescriptor:(MTLDepthStencilDescriptor *)descriptor;
- (id<MTLRenderPipelineState>)newRenderPipelineStateWithDescriptor:(MTLRenderPipelineDescriptor *)descriptor
                                                             error:(NSError *__autoreleasing *)error;
@end

NSArray<id<MTLDevice>> *MTLCopyAllDevices(void);
