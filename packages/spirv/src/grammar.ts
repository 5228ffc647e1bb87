/** The numbers that we use from the SPIR-V 1.0 specification and its GLSL.std.450 instruction set. */

import type { Stage, StorageFormat } from '@mordant/format';
import type { AtomicOperation, BuiltinVariable, Texture } from '@mordant/ir';

export const MAGIC = 0x07230203;
/** 1.0, which every Vulkan device on Android takes. */
export const VERSION = 0x00010000;
export const HEADER_WORDS = 5;
export const EXTENDED_SET = 'GLSL.std.450';
export const ENTRY_POINT = 'main';

// prettier-ignore
export const Op = {
  Name: 5, MemberName: 6, ExtInstImport: 11, ExtInst: 12, MemoryModel: 14, EntryPoint: 15, ExecutionMode: 16,
  Capability: 17, TypeVoid: 19, TypeBool: 20, TypeInt: 21, TypeFloat: 22, TypeVector: 23, TypeMatrix: 24,
  TypeImage: 25, TypeSampler: 26, TypeSampledImage: 27, TypeArray: 28, TypeStruct: 30, TypePointer: 32,
  TypeFunction: 33, ConstantTrue: 41, ConstantFalse: 42, Constant: 43, ConstantComposite: 44, Function: 54,
  FunctionParameter: 55, FunctionEnd: 56, FunctionCall: 57, Variable: 59, Load: 61, Store: 62, AccessChain: 65,
  Decorate: 71, MemberDecorate: 72, VectorExtractDynamic: 77, VectorShuffle: 79, CompositeConstruct: 80,
  CompositeExtract: 81, Transpose: 84, SampledImage: 86, ImageSampleImplicitLod: 87, ImageSampleExplicitLod: 88,
  ImageSampleDrefExplicitLod: 90, ImageFetch: 95, ImageQuerySizeLod: 103, ConvertFToU: 109, ConvertFToS: 110,
  ConvertSToF: 111, ConvertUToF: 112, Bitcast: 124, SNegate: 126, FNegate: 127, IAdd: 128, FAdd: 129, ISub: 130,
  FSub: 131, IMul: 132, FMul: 133, UDiv: 134, SDiv: 135, FDiv: 136, UMod: 137, SRem: 138, SMod: 139, FRem: 140,
  FMod: 141, VectorTimesMatrix: 144, MatrixTimesVector: 145, MatrixTimesMatrix: 146, OuterProduct: 147, Dot: 148,
  Any: 154, All: 155, IsNan: 156, IsInf: 157, LogicalEqual: 164, LogicalNotEqual: 165, LogicalOr: 166,
  LogicalAnd: 167, LogicalNot: 168, Select: 169, IEqual: 170, INotEqual: 171, UGreaterThan: 172, SGreaterThan: 173,
  UGreaterThanEqual: 174, SGreaterThanEqual: 175, ULessThan: 176, SLessThan: 177, ULessThanEqual: 178,
  SLessThanEqual: 179, FOrdEqual: 180, FUnordNotEqual: 183, FOrdLessThan: 184, FOrdGreaterThan: 186,
  FOrdLessThanEqual: 188, FOrdGreaterThanEqual: 190, ShiftRightLogical: 194, ShiftRightArithmetic: 195,
  ShiftLeftLogical: 196, BitwiseOr: 197, BitwiseXor: 198, BitwiseAnd: 199, Not: 200, DPdx: 207, DPdy: 208,
  Fwidth: 209, LoopMerge: 246, SelectionMerge: 247, Label: 248, Branch: 249, BranchConditional: 250, Kill: 252,
  Return: 253, ReturnValue: 254, Unreachable: 255,
  TypeRuntimeArray: 29, ArrayLength: 68, ImageWrite: 99, ImageQuerySize: 104, ControlBarrier: 224,
  Extension: 10, ImageGather: 96, ImageDrefGather: 97, ImageRead: 98, ImageQueryLevels: 106, AtomicLoad: 227,
  AtomicStore: 228, AtomicExchange: 229, AtomicCompareExchange: 230, AtomicIAdd: 234, AtomicISub: 235, AtomicSMin: 236,
  AtomicUMin: 237, AtomicSMax: 238, AtomicUMax: 239, AtomicAnd: 240, AtomicOr: 241, AtomicXor: 242,
  // Only other compilers write these.
  Nop: 0, Undef: 1, Line: 8, ConstantNull: 46, SpecConstantTrue: 48, SpecConstantFalse: 49, SpecConstant: 50,
  SpecConstantComposite: 51, SpecConstantOp: 52, CopyMemory: 63, InBoundsAccessChain: 66, VectorInsertDynamic: 78,
  CompositeInsert: 82, CopyObject: 83, ImageSampleDrefImplicitLod: 89, ImageSampleProjImplicitLod: 91,
  ImageSampleProjExplicitLod: 92, ImageSampleProjDrefImplicitLod: 93, ImageSampleProjDrefExplicitLod: 94, Image: 100,
  MemoryBarrier: 225, QuantizeToF16: 116, VectorTimesScalar: 142, MatrixTimesScalar: 143, FUnordEqual: 181,
  FOrdNotEqual: 182, FUnordLessThan: 185, FUnordGreaterThan: 187, FUnordLessThanEqual: 189,
  FUnordGreaterThanEqual: 191, BitFieldInsert: 201, BitFieldSExtract: 202, BitFieldUExtract: 203, BitReverse: 204,
  BitCount: 205, DPdxCoarse: 213, DPdyCoarse: 214, FwidthCoarse: 215,
  Phi: 245, Switch: 251, NoLine: 317, CopyLogical: 400, TerminateInvocation: 4416, DemoteToHelperInvocation: 5380,
  ExecutionModeId: 331, DecorateId: 332, DecorateString: 5632,
  MemberDecorateString: 5633, UConvert: 113, SConvert: 114, FConvert: 115, AtomicCompareExchangeWeak: 231,
  AtomicIIncrement: 232, AtomicIDecrement: 233,
} as const;

// prettier-ignore
export const Extended = {
  RoundEven: 2, Trunc: 3, FAbs: 4, SAbs: 5, FSign: 6, SSign: 7, Floor: 8, Ceil: 9, Fract: 10, Radians: 11,
  Degrees: 12, Sin: 13, Cos: 14, Tan: 15, Asin: 16, Acos: 17, Atan: 18, Sinh: 19, Cosh: 20, Tanh: 21, Asinh: 22,
  Acosh: 23, Atanh: 24, Atan2: 25, Pow: 26, Exp: 27, Log: 28, Exp2: 29, Log2: 30, Sqrt: 31, InverseSqrt: 32,
  Determinant: 33, MatrixInverse: 34, FMin: 37, UMin: 38, SMin: 39, FMax: 40, UMax: 41, SMax: 42, FClamp: 43,
  UClamp: 44, SClamp: 45, FMix: 46, Step: 48, SmoothStep: 49, PackSnorm2x16: 56, PackUnorm2x16: 57, PackHalf2x16: 58,
  UnpackSnorm2x16: 60, UnpackUnorm2x16: 61, UnpackHalf2x16: 62, Length: 66, Distance: 67, Cross: 68, Normalize: 69,
  FaceForward: 70, Reflect: 71, Refract: 72,
  // Only other compilers write these.
  Round: 1, Modf: 35, ModfStruct: 36, Fma: 50, Frexp: 51, FrexpStruct: 52, Ldexp: 53, PackSnorm4x8: 54,
  PackUnorm4x8: 55, UnpackSnorm4x8: 63, UnpackUnorm4x8: 64, FindILsb: 73, FindSMsb: 74, FindUMsb: 75, NMin: 79,
  NMax: 80, NClamp: 81,
} as const;

export const Capability = {
  Shader: 1,
  InputAttachment: 40,
  SampledCubeArray: 45,
  ImageQuery: 50,
  DrawParameters: 4427,
  ShaderNonUniform: 5301,
} as const;
export const MemoryModel = { LogicalAddressing: 0, GLSL450: 1 } as const;
export const ExecutionMode = {
  OriginUpperLeft: 7,
  EarlyFragmentTests: 9,
  DepthReplacing: 12,
  LocalSize: 17,
  LocalSizeId: 38,
} as const;
export const StorageClass = {
  UniformConstant: 0,
  Input: 1,
  Uniform: 2,
  Output: 3,
  Workgroup: 4,
  Private: 6,
  Function: 7,
  PushConstant: 9,
  StorageBuffer: 12,
} as const;
export const ImageOperand = { Bias: 1, Lod: 2, Grad: 4, ConstOffset: 8 } as const;
export const Control = { None: 0, DontFlatten: 2, DontUnroll: 2 } as const;

// prettier-ignore
export const Decoration = {
  RelaxedPrecision: 0, Block: 2, ColMajor: 5, ArrayStride: 6, MatrixStride: 7, BuiltIn: 11, Flat: 14, Invariant: 18,
  Location: 30, Binding: 33, DescriptorSet: 34, Offset: 35, SpecId: 1, RowMajor: 4, NoPerspective: 13, Centroid: 16,
  BufferBlock: 3, Coherent: 23, NonWritable: 24, NonReadable: 25, NoContraction: 42, InputAttachmentIndex: 43,
} as const;

export const EXECUTION_MODELS: Readonly<Record<Stage, number>> = { vertex: 0, fragment: 4, compute: 5 };

export const BUILTIN_VARIABLES: Readonly<Record<BuiltinVariable, number>> = {
  position: 0,
  pointSize: 1,
  fragCoord: 15,
  pointCoord: 16,
  frontFacing: 17,
  fragDepth: 22,
  workgroupCount: 24,
  workgroupId: 26,
  localId: 27,
  globalId: 28,
  localIndex: 29,
  vertexIndex: 42,
  instanceIndex: 43,
  baseVertex: 4424,
  baseInstance: 4425,
};

/** An image type's Dim and Arrayed operands. */
export const IMAGE_SHAPES: Readonly<Record<Texture['dimension'], readonly [number, number]>> = {
  '2d': [1, 0],
  '2d-array': [1, 1],
  '3d': [2, 0],
  cube: [3, 0],
  'cube-array': [3, 1],
};

/** The values of Dim that the IR reads as 2D. */
export const Dim = { Line: 0, Plane: 1, SubpassData: 6 } as const;

export const IMAGE_FORMATS: Readonly<Record<StorageFormat, number>> = {
  rgba32float: 1,
  rgba16float: 2,
  r32float: 3,
  rgba8unorm: 4,
  rgba8snorm: 5,
  rgba32sint: 21,
  rgba16sint: 22,
  rgba8sint: 23,
  r32sint: 24,
  rgba32uint: 30,
  rgba16uint: 31,
  rgba8uint: 32,
  r32uint: 33,
};

/** An image type's Sampled operand. */
export const ImageUse = { Sampled: 1, Storage: 2 } as const;

/** For signed integers, and then for unsigned ones where that differs. */
export const ATOMIC_OPCODES: Readonly<Record<AtomicOperation, readonly [number, number?]>> = {
  load: [Op.AtomicLoad],
  store: [Op.AtomicStore],
  add: [Op.AtomicIAdd],
  sub: [Op.AtomicISub],
  min: [Op.AtomicSMin, Op.AtomicUMin],
  max: [Op.AtomicSMax, Op.AtomicUMax],
  and: [Op.AtomicAnd],
  or: [Op.AtomicOr],
  xor: [Op.AtomicXor],
  exchange: [Op.AtomicExchange],
  compareExchange: [Op.AtomicCompareExchange],
};

export const DEVICE_SCOPE = 1;
export const WORKGROUP_SCOPE = 2;
export const Semantics = {
  Relaxed: 0,
  AcquireRelease: 0x8,
  UniformMemory: 0x40,
  WorkgroupMemory: 0x100,
  ImageMemory: 0x800,
} as const;
