/*
 * Fills the uniform block of a Mordant material from parameters that are set by name. C99 or C++11; MIT licence.
 *
 * In one source file, define MORDANT_PACK_IMPLEMENTATION before including this header, and link the maths library.
 *
 * The layout of the block is in the bundle's SHADER.params file and not in the app, so an app can load a bundle that
 * was built after it was. Nothing here allocates or has global state. No pointer may be null unless a comment says so.
 */

#ifndef MORDANT_PACK_H
#define MORDANT_PACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A setter or mordant_pack that returns anything but MORDANT_OK has left the values and the block as they were. */
typedef enum MordantStatus {
  MORDANT_OK,
  MORDANT_TOO_LONG,     /* The length or the index is past the list's max. */
  MORDANT_UNKNOWN_NAME, /* No such parameter, as when a rebuilt bundle has dropped it. */
  MORDANT_WRONG_TYPE,   /* The parameter is of another kind, or has another number of components. */
  MORDANT_OUT_OF_RANGE, /* Outside the declared range, not finite, or a fraction where an integer is needed. */
  MORDANT_UNKNOWN_VARIANT,
  MORDANT_TOO_SMALL,     /* The memory that was passed is too small. */
  MORDANT_WRONG_VERSION, /* The file is of a format that this header does not read. */
  MORDANT_CORRUPT,
  MORDANT_STALE_VALUES /* Their shader has opened another file since mordant_init_values. */
} MordantStatus;

/* Private: a position in a file. After a read past its end or a failed check it stays corrupt, and reads zeros. */
typedef struct MordantReader {
  const uint8_t *next;
  size_t remaining;
  bool corrupt;
} MordantReader;

/* A checked view of a SHADER.params file. */
typedef struct MordantShader {
  size_t cell_count;                            /* How many doubles a set of values needs. */
  size_t scratch_count;                         /* How many doubles mordant_pack needs, for any variant. */
  MordantReader defaults, parameters, variants; /* Private. */
  uint8_t checksum[4];                          /* Private. */
} MordantShader;

/* One set of parameter values, which serves every variant of its shader. Its members are private. */
typedef struct MordantValues {
  const MordantShader *shader;
  double *cells;
  uint8_t checksum[4];
} MordantValues;

/* Checks the whole file, which may have any alignment. It is not copied: keep it unchanged while it is in use. */
MordantStatus mordant_open(MordantShader *shader, const void *file, size_t size);

/* Gives every parameter its default. The shader and the cells must outlive the values. */
MordantStatus mordant_init_values(MordantValues *values, const MordantShader *shader, double *cells, size_t cell_count);

/*
 * A name is a path such as "dye.regions[2].color". Setting part of an element past the end of its list lengthens the
 * list. mordant_set_number takes a float, int or uint. mordant_set_floats takes a vector, a matrix column by column, or
 * a colour in its declared colour space, whose alpha is 1 if left out.
 */
MordantStatus mordant_set_number(MordantValues *values, const char *name, double number);
MordantStatus mordant_set_floats(MordantValues *values, const char *name, const float *floats, size_t count);
MordantStatus mordant_set_toggle(MordantValues *values, const char *name, bool on);

/* Resizes a list. Elements that remain keep their values, and new ones have the element's defaults. */
MordantStatus mordant_set_length(MordantValues *values, const char *name, size_t length);

/* The size in bytes of a variant's block. Here and below, a null variant means the shader's first. */
MordantStatus mordant_block_size(const MordantShader *shader, const char *variant, size_t *size);

/* Writes a variant's block, which may have any alignment. Threads may share values if each has its own scratch. */
MordantStatus mordant_pack(const MordantValues *values, const char *variant, double *scratch, size_t scratch_count,
                           void *block, size_t block_size);

/* A few words for a log. */
const char *mordant_status_text(MordantStatus status);

#ifdef __cplusplus
}
#endif

#endif /* MORDANT_PACK_H */

#if defined(MORDANT_PACK_IMPLEMENTATION) && !defined(MORDANT_PACK_IMPLEMENTED)
#define MORDANT_PACK_IMPLEMENTED

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "mordant_pack.h computes with NaN and infinity. Compile the file that implements it without fast maths."
#endif

/* ---- The format's numbers ---- */

enum { MORDANT_FILE_VERSION = 1, MORDANT_MAX_COMPONENTS = 16 };

#define MORDANT_LARGEST_BLOCK (UINT32_C(1) << 24)

enum { MORDANT_KIND_FLOAT, MORDANT_KIND_INTEGER, MORDANT_KIND_TOGGLE, MORDANT_KIND_COLOR, MORDANT_KIND_LIST };
enum { MORDANT_BOOL, MORDANT_I32, MORDANT_U32, MORDANT_F32 };

/* In the order of their opcodes, from 2: the name, the number of operands, and the scalars as letters of "biuf". */
#define MORDANT_OPERATIONS(X)                                                                                          \
  X(SRGB_TO_LINEAR, 1, "f")                                                                                            \
  X(ADD, 2, "iuf") X(SUB, 2, "iuf") X(MUL, 2, "iuf") X(DIV, 2, "iuf") X(REM, 2, "iuf") X(MOD, 2, "iuf")                \
  X(NEG, 1, "if")                                                                                                      \
  X(LT, 2, "iuf") X(LE, 2, "iuf") X(GT, 2, "iuf") X(GE, 2, "iuf") X(EQ, 2, "biuf") X(NE, 2, "biuf")                    \
  X(AND, 2, "b") X(OR, 2, "b") X(NOT, 1, "b") X(SELECT, 3, "biuf")                                                     \
  X(BIT_AND, 2, "iu") X(BIT_OR, 2, "iu") X(BIT_XOR, 2, "iu") X(BIT_NOT, 1, "iu")                                       \
  X(SHIFT_LEFT, 2, "iu") X(SHIFT_RIGHT, 2, "iu")                                                                       \
  X(TO_F32, 1, "iu") X(TO_I32, 1, "uf") X(TO_U32, 1, "if")                                                             \
  X(FLOAT_BITS_TO_INT, 1, "f") X(FLOAT_BITS_TO_UINT, 1, "f")                                                           \
  X(INT_BITS_TO_FLOAT, 1, "i") X(UINT_BITS_TO_FLOAT, 1, "u")                                                           \
  X(RADIANS, 1, "f") X(DEGREES, 1, "f") X(SIN, 1, "f") X(COS, 1, "f") X(TAN, 1, "f")                                   \
  X(ASIN, 1, "f") X(ACOS, 1, "f") X(ATAN, 1, "f") X(ATAN2, 2, "f")                                                     \
  X(SINH, 1, "f") X(COSH, 1, "f") X(TANH, 1, "f") X(ASINH, 1, "f") X(ACOSH, 1, "f") X(ATANH, 1, "f")                   \
  X(POW, 2, "f") X(EXP, 1, "f") X(LOG, 1, "f") X(EXP2, 1, "f") X(LOG2, 1, "f") X(SQRT, 1, "f") X(INVERSE_SQRT, 1, "f") \
  X(ABS, 1, "if") X(SIGN, 1, "if") X(FLOOR, 1, "f") X(CEIL, 1, "f") X(TRUNC, 1, "f") X(ROUND_EVEN, 1, "f")             \
  X(FRACT, 1, "f") X(MIN, 2, "iuf") X(MAX, 2, "iuf") X(CLAMP, 3, "iuf") X(MIX, 3, "f") X(STEP, 2, "f")                 \
  X(SMOOTHSTEP, 3, "f") X(IS_NAN, 1, "f") X(IS_INF, 1, "f")

#define MORDANT_OPCODE(name, operand_count, scalars) MORDANT_OP_##name,
enum { MORDANT_OP_CELL, MORDANT_OP_CONSTANT, MORDANT_OPERATIONS(MORDANT_OPCODE) MORDANT_OP_COUNT };

#define MORDANT_SIGNATURE(name, operand_count, scalars) {operand_count, scalars},
static const struct MordantSignature {
  uint32_t operand_count;
  const char *scalars;
} mordant_signatures[] = {{0, ""}, {0, ""}, MORDANT_OPERATIONS(MORDANT_SIGNATURE)};

/*
 * ---- Arithmetic ----
 *
 * Every value is a double, as in the TypeScript runtime, and a double holds any f32, i32 or u32 exactly. So both hosts
 * compute the same expressions, and no operand of the wrong type can reach a conversion that C leaves undefined.
 */

#define MORDANT_PI 3.14159265358979323846
#define MORDANT_TWO_TO_31 2147483648.0
#define MORDANT_TWO_TO_32 4294967296.0

/* The nearest f32. C leaves the cast undefined past FLT_MAX. */
static double mordant_round(double value) {
  const double halfway_to_infinity = 3.4028235677973366e38;
  if (fabs(value) > FLT_MAX) return copysign(fabs(value) < halfway_to_infinity ? FLT_MAX : INFINITY, value);
  return (float)value;
}

/* The integer part modulo 2^32, and 0 for what is not finite. */
static uint32_t mordant_wrap(double value) {
  if (!isfinite(value)) return 0;
  return (uint32_t)(int64_t)(fabs(value) < MORDANT_TWO_TO_32 ? value : fmod(value, MORDANT_TWO_TO_32));
}

static double mordant_integer(uint32_t scalar, uint32_t bits) {
  return scalar != MORDANT_U32 && bits >> 31 ? bits - MORDANT_TWO_TO_32 : bits;
}

/* Processors disagree on the bits of a NaN that they compute, so all become one. */
static uint32_t mordant_float_to_bits(double value) {
  const float rounded = (float)mordant_round(value);
  uint32_t bits;
  memcpy(&bits, &rounded, sizeof bits);
  return isnan(value) ? UINT32_C(0x7fc00000) : bits;
}

static double mordant_bits_to_float(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* C leaves a division by zero undefined even for floats. */
static double mordant_divide(double a, double b) { return b == 0 ? a * copysign(INFINITY, b) : a / b; }

/* Unlike fmin and fmax these pass NaN on, and put -0 below 0. */
static double mordant_min(double a, double b) { return isnan(a) || a < b || (a == b && signbit(a)) ? a : b; }
static double mordant_max(double a, double b) { return -mordant_min(-a, -b); }
static double mordant_clamp(double x, double low, double high) { return mordant_min(mordant_max(x, low), high); }

static double mordant_mix(double a, double b, double t) {
  /* Volatile, or compilers for ARM fuse a product into the sum and round it differently. */
  const volatile double from = a * (1 - t), to = b * t;
  return from + to;
}

static double mordant_smoothstep(double low, double high, double x) {
  const double t = mordant_clamp(mordant_round(mordant_divide(mordant_round(x - low), mordant_round(high - low))), 0, 1);
  return low == high ? NAN : mordant_round(t * t) * mordant_round(3 - 2 * t);
}

static double mordant_pow(double base, double power) {
  return base < 0 || (base == 0 && power == 0) || (base == 1 && !isfinite(power)) ? NAN : pow(base, power);
}

static double mordant_remainder(double a, double b, bool floored) {
  const double rest = fmod(a, b);
  if (rest == 0) return 0; /* Not -0. */
  return floored && (rest < 0) != (b < 0) ? rest + b : rest;
}

/* The result before it is rounded to 32 bits. */
static double mordant_apply_to_floats(uint32_t op, double a, double b, double c) {
  switch (op) {
  case MORDANT_OP_SRGB_TO_LINEAR: return a <= 0.04045 ? a / 12.92 : pow((a + 0.055) / 1.055, 2.4);
  case MORDANT_OP_ADD: return a + b;
  case MORDANT_OP_SUB: return a - b;
  case MORDANT_OP_MUL: return a * b;
  case MORDANT_OP_DIV: return mordant_divide(a, b);
  case MORDANT_OP_REM: return a - mordant_round(b * trunc(mordant_round(mordant_divide(a, b))));
  case MORDANT_OP_MOD: return a - mordant_round(b * floor(mordant_round(mordant_divide(a, b))));
  case MORDANT_OP_RADIANS: return a * MORDANT_PI / 180;
  case MORDANT_OP_DEGREES: return a * 180 / MORDANT_PI;
  case MORDANT_OP_SIN: return sin(a);
  case MORDANT_OP_COS: return cos(a);
  case MORDANT_OP_TAN: return tan(a);
  case MORDANT_OP_ASIN: return asin(a);
  case MORDANT_OP_ACOS: return acos(a);
  case MORDANT_OP_ATAN: return atan(a);
  case MORDANT_OP_ATAN2: return a == 0 && b == 0 ? NAN : atan2(a, b);
  case MORDANT_OP_SINH: return sinh(a);
  case MORDANT_OP_COSH: return cosh(a);
  case MORDANT_OP_TANH: return tanh(a);
  case MORDANT_OP_ASINH: return asinh(a);
  case MORDANT_OP_ACOSH: return acosh(a);
  case MORDANT_OP_ATANH: return atanh(a);
  case MORDANT_OP_POW: return mordant_pow(a, b);
  case MORDANT_OP_EXP: return exp(a);
  case MORDANT_OP_LOG: return log(a);
  case MORDANT_OP_EXP2: return exp2(a);
  case MORDANT_OP_LOG2: return log2(a);
  case MORDANT_OP_SQRT: return sqrt(a);
  case MORDANT_OP_INVERSE_SQRT: return mordant_divide(1, sqrt(a));
  case MORDANT_OP_FLOOR: return floor(a);
  case MORDANT_OP_CEIL: return ceil(a);
  case MORDANT_OP_TRUNC: return trunc(a);
  case MORDANT_OP_ROUND_EVEN: return nearbyint(a);
  case MORDANT_OP_FRACT: return a - floor(a);
  case MORDANT_OP_MIX: return mordant_mix(a, b, c);
  case MORDANT_OP_STEP: return b >= a;
  case MORDANT_OP_SMOOTHSTEP: return mordant_smoothstep(a, b, c);
  default: return NAN;
  }
}

/* The result's bits. They are unsigned, so that overflow wraps. */
static uint32_t mordant_apply_to_integers(uint32_t op, uint32_t scalar, double a, double b) {
  const uint32_t left = mordant_wrap(a), right = mordant_wrap(b), shift = right & 31;
  switch (op) {
  case MORDANT_OP_ADD: return mordant_wrap(a + b);
  case MORDANT_OP_SUB: return mordant_wrap(a - b);
  case MORDANT_OP_MUL: return (uint32_t)((uint64_t)left * right);
  case MORDANT_OP_DIV: return mordant_wrap(mordant_divide(a, b));
  case MORDANT_OP_AND:
  case MORDANT_OP_BIT_AND: return left & right;
  case MORDANT_OP_OR:
  case MORDANT_OP_BIT_OR: return left | right;
  case MORDANT_OP_BIT_XOR: return left ^ right;
  case MORDANT_OP_BIT_NOT: return ~left;
  case MORDANT_OP_SHIFT_LEFT: return (uint32_t)((uint64_t)left << shift);
  case MORDANT_OP_SHIFT_RIGHT: return scalar == MORDANT_I32 && left >> 31 ? ~(~left >> shift) : left >> shift;
  default: return 0;
  }
}

/* The operations whose result is not simply rounded or wrapped to the type of their operands come first. */
static double mordant_apply(uint32_t op, uint32_t scalar, double a, double b, double c) {
  const bool is_float = scalar == MORDANT_F32;
  switch (op) {
  case MORDANT_OP_LT: return a < b;
  case MORDANT_OP_LE: return a <= b;
  case MORDANT_OP_GT: return a > b;
  case MORDANT_OP_GE: return a >= b;
  case MORDANT_OP_EQ: return a == b;
  case MORDANT_OP_NE: return a != b;
  case MORDANT_OP_NOT: return 1 - a;
  case MORDANT_OP_IS_NAN: return isnan(a) ? 1 : 0;
  case MORDANT_OP_IS_INF: return isinf(a) ? 1 : 0;
  case MORDANT_OP_SELECT: return a != 0 && !isnan(a) ? b : c;
  case MORDANT_OP_MIN: return mordant_min(a, b);
  case MORDANT_OP_MAX: return mordant_max(a, b);
  case MORDANT_OP_CLAMP: return b > c ? NAN : mordant_clamp(a, b, c);
  case MORDANT_OP_SIGN: return a > 0 ? 1 : a < 0 ? -1 : a;
  case MORDANT_OP_NEG: return is_float ? -a : mordant_integer(scalar, mordant_wrap(-a));
  case MORDANT_OP_ABS: return is_float ? fabs(a) : mordant_integer(scalar, mordant_wrap(fabs(a)));
  case MORDANT_OP_TO_F32: return mordant_round(a);
  case MORDANT_OP_TO_I32:
    if (is_float && !(a >= -MORDANT_TWO_TO_31 && a < MORDANT_TWO_TO_31)) return 0;
    return mordant_integer(MORDANT_I32, mordant_wrap(a));
  case MORDANT_OP_TO_U32: return is_float && !(a > -1 && a < MORDANT_TWO_TO_32) ? 0 : mordant_wrap(a);
  case MORDANT_OP_FLOAT_BITS_TO_INT: return mordant_integer(MORDANT_I32, mordant_float_to_bits(a));
  case MORDANT_OP_FLOAT_BITS_TO_UINT: return mordant_float_to_bits(a);
  case MORDANT_OP_INT_BITS_TO_FLOAT:
  case MORDANT_OP_UINT_BITS_TO_FLOAT: return mordant_bits_to_float(mordant_wrap(a));
  default: break;
  }
  if (is_float) return mordant_round(mordant_apply_to_floats(op, a, b, c));
  if (op == MORDANT_OP_REM || op == MORDANT_OP_MOD)
    return mordant_remainder(a, b, op == MORDANT_OP_MOD && scalar == MORDANT_I32);
  return mordant_integer(scalar, mordant_apply_to_integers(op, scalar, a, b));
}

/* An integer that is undefined, such as a remainder by zero, is 0. A float may be NaN or infinite. */
static double mordant_compute(uint32_t op, uint32_t scalar, const double operands[3]) {
  const double result = mordant_apply(op, scalar, operands[0], operands[1], operands[2]);
  const bool yields_float =
      scalar == MORDANT_F32 || op == MORDANT_OP_INT_BITS_TO_FLOAT || op == MORDANT_OP_UINT_BITS_TO_FLOAT;
  return isnan(result) && !yields_float ? 0 : result;
}

/* ---- Reading the file, a byte at a time, so that neither alignment nor byte order matters ---- */

static bool mordant_require(MordantReader *reader, bool holds) {
  if (!holds) reader->corrupt = true;
  return !reader->corrupt;
}

/* Passes over some bytes, and returns a reader of those alone. */
static MordantReader mordant_take(MordantReader *reader, uint64_t size) {
  MordantReader part = {NULL, 0, true};
  if (!mordant_require(reader, size <= reader->remaining)) return part;
  part = *reader;
  part.remaining = (size_t)size;
  reader->next += part.remaining;
  reader->remaining -= part.remaining;
  return part;
}

static uint64_t mordant_read_little_endian(MordantReader *reader, size_t size) {
  const MordantReader bytes = mordant_take(reader, size);
  uint64_t value = 0;
  for (size_t index = 0; index < bytes.remaining; index++) value |= (uint64_t)bytes.next[index] << (8 * index);
  return value;
}

static double mordant_read_number(MordantReader *reader) {
  const uint64_t bits = mordant_read_little_endian(reader, 8);
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

/* An unsigned LEB128 that must be below a limit. */
static uint32_t mordant_read_below(MordantReader *reader, uint64_t limit) {
  uint64_t value = 0, byte = 0x80;
  for (int shift = 0; shift < 35 && byte >= 0x80; shift += 7) {
    byte = mordant_read_little_endian(reader, 1);
    value |= (byte & 0x7f) << shift;
  }
  return mordant_require(reader, byte < 0x80 && value < limit) ? (uint32_t)value : 0;
}

static uint32_t mordant_read_count(MordantReader *reader) { return mordant_read_below(reader, UINT32_MAX); }

static MordantReader mordant_read_array(MordantReader *reader, size_t item_size) {
  return mordant_take(reader, (uint64_t)mordant_read_count(reader) * item_size);
}

static void mordant_copy_numbers(MordantReader numbers, double *cells) {
  while (numbers.remaining > 0) *cells++ = mordant_read_number(&numbers);
}

static bool mordant_spells(MordantReader text, const char *name) {
  return !text.corrupt && text.remaining == strlen(name) && memcmp(text.next, name, text.remaining) == 0;
}

/* FNV-1a. */
static uint32_t mordant_checksum(MordantReader bytes) {
  uint32_t hash = UINT32_C(0x811c9dc5);
  for (size_t index = 0; index < bytes.remaining; index++)
    hash = (uint32_t)((uint64_t)(hash ^ bytes.next[index]) * UINT32_C(0x01000193));
  return hash;
}

/* ---- Programs ---- */

/* Where a program runs. Without results and a block it is only checked, by the same code that will run it. */
typedef struct MordantMachine {
  size_t cell_count;
  const double *cells;
  double *results;
  uint8_t *block;
} MordantMachine;

static double mordant_run_operation(MordantReader *program, uint32_t op, const double *results, uint32_t position) {
  const struct MordantSignature signature = mordant_signatures[op];
  const uint32_t scalar = mordant_read_below(program, MORDANT_F32 + 1);
  double operands[3] = {0, 0, 0};
  mordant_require(program, strchr(signature.scalars, "biuf"[scalar]) != NULL);
  mordant_require(program, mordant_read_count(program) == signature.operand_count);
  for (uint32_t index = 0; index < signature.operand_count; index++) {
    const uint32_t operand = mordant_read_below(program, position);
    if (results) operands[index] = results[operand];
  }
  return results ? mordant_compute(op, scalar, operands) : 0;
}

static double mordant_run_step(MordantReader *program, const MordantMachine *machine, uint32_t position) {
  const uint32_t op = mordant_read_below(program, MORDANT_OP_COUNT);
  if (op == MORDANT_OP_CELL) {
    const uint32_t cell = mordant_read_below(program, machine->cell_count);
    return machine->cells ? machine->cells[cell] : 0;
  }
  if (op == MORDANT_OP_CONSTANT) {
    const double constant = mordant_read_number(program);
    return mordant_require(program, isfinite(constant)) ? constant : 0;
  }
  return mordant_run_operation(program, op, machine->results, position);
}

static void mordant_run_write(MordantReader *program, const MordantMachine *machine, uint32_t size, uint32_t steps) {
  const uint32_t offset = mordant_read_below(program, size);
  const uint32_t scalar = mordant_read_below(program, MORDANT_F32 + 1);
  const uint32_t step = mordant_read_below(program, steps);
  if (!mordant_require(program, offset % 4 == 0 && scalar != MORDANT_BOOL) || !machine->block) return;
  const double value = machine->results[step];
  const uint32_t bits = scalar == MORDANT_F32 ? mordant_float_to_bits(value) : mordant_wrap(value);
  for (uint32_t index = 0; index < 4; index++) machine->block[offset + index] = (uint8_t)(bits >> (8 * index));
}

/* Returns the number of steps. */
static uint32_t mordant_run_program(MordantReader *program, const MordantMachine *machine) {
  const uint32_t size = mordant_read_below(program, MORDANT_LARGEST_BLOCK + 1);
  const uint32_t steps = mordant_read_count(program);
  mordant_require(program, size % 4 == 0);
  for (uint32_t position = 0; position < steps && !program->corrupt; position++) {
    const double result = mordant_run_step(program, machine, position);
    if (machine->results) machine->results[position] = result;
  }
  if (machine->block) memset(machine->block, 0, size);
  for (uint32_t left = mordant_read_count(program); left > 0 && !program->corrupt; left--)
    mordant_run_write(program, machine, size, steps);
  mordant_require(program, program->remaining == 0);
  return steps;
}

static bool mordant_find_program(const MordantShader *shader, const char *variant, MordantReader *program) {
  MordantReader variants = shader->variants;
  for (uint32_t left = mordant_read_count(&variants); left > 0; left--) {
    const MordantReader name = mordant_read_array(&variants, 1);
    *program = mordant_read_array(&variants, 1);
    if (!variant || mordant_spells(name, variant)) return true;
  }
  return false;
}

/* ---- Parameters ---- */

typedef struct MordantParameter {
  MordantReader name;
  uint32_t kind;
  size_t cell;           /* Of its first component, in the first element if it is in a list. Of a list: its length. */
  size_t size;           /* Its components. Of a list: the most elements that it holds. */
  double min, max;       /* Not of a list. */
  MordantReader element; /* Of a list: the cells of a default element. */
} MordantParameter;

/* What a name leads to. */
typedef struct MordantPlace {
  MordantParameter parameter;
  bool in_list;
  MordantParameter list;
  uint64_t index;
} MordantPlace;

static size_t mordant_stride(const MordantParameter *list) { return list->element.remaining / 8; }

/* Reads the next parameter. The last list before it stays in the place, since that is the one that it can belong to. */
static void mordant_read_parameter(MordantReader *reader, MordantPlace *place) {
  MordantParameter *parameter = &place->parameter;
  parameter->name = mordant_read_array(reader, 1);
  parameter->kind = mordant_read_below(reader, MORDANT_KIND_LIST + 1);
  parameter->cell = mordant_read_count(reader);
  parameter->size = mordant_read_count(reader);
  place->in_list = !reader->corrupt && memchr(parameter->name.next, '[', parameter->name.remaining) != NULL;
  if (parameter->kind == MORDANT_KIND_LIST) {
    parameter->element = mordant_read_array(reader, 8);
    place->list = *parameter;
  } else {
    parameter->min = mordant_read_number(reader);
    parameter->max = mordant_read_number(reader);
  }
}

static bool mordant_fits(const MordantPlace *place, size_t cell_count) {
  const MordantParameter *parameter = &place->parameter, *list = &place->list;
  const uint64_t cell = parameter->cell, stride = mordant_stride(list);
  if (parameter->size == 0) return false;
  if (parameter->kind == MORDANT_KIND_LIST)
    return !place->in_list && stride > 0 && cell + 1 + parameter->size * stride <= cell_count;
  if (parameter->size > MORDANT_MAX_COMPONENTS) return false;
  if (!place->in_list) return cell + parameter->size <= cell_count;
  return cell > list->cell && cell + parameter->size <= list->cell + 1 + stride;
}

/* Whether a name such as "regions[2].color" is the pattern "regions[].color", and with what index. */
static bool mordant_matches(MordantReader pattern, const char *name, uint64_t *index) {
  *index = 0;
  for (size_t position = 0; position < pattern.remaining; position++) {
    if (*name == '\0' || (uint8_t)*name++ != pattern.next[position]) return false;
    if (pattern.next[position] != '[') continue;
    if (*name < '0' || *name > '9') return false;
    /* An index that is past every list stops growing, so that it cannot wrap around into one. */
    for (; *name >= '0' && *name <= '9'; name++)
      if (*index <= UINT32_MAX) *index = *index * 10 + (uint64_t)(*name - '0');
  }
  return *name == '\0';
}

/* Another file has other cells, and may have more of them. */
static bool mordant_are_stale(const MordantValues *values) {
  return values->shader && memcmp(values->checksum, values->shader->checksum, sizeof values->checksum) != 0;
}

static MordantStatus mordant_find_place(const MordantValues *values, const char *name, MordantPlace *place) {
  if (!values->shader) return MORDANT_UNKNOWN_NAME;
  if (mordant_are_stale(values)) return MORDANT_STALE_VALUES;
  MordantReader parameters = values->shader->parameters;
  memset(place, 0, sizeof *place);
  for (uint32_t left = mordant_read_count(&parameters); left > 0; left--) {
    mordant_read_parameter(&parameters, place);
    if (mordant_matches(place->parameter.name, name, &place->index)) return MORDANT_OK;
  }
  return MORDANT_UNKNOWN_NAME;
}

/* Floats compare with their bounds as the GPU holds them. */
static bool mordant_admit(const MordantParameter *parameter, double *component) {
  if (parameter->kind == MORDANT_KIND_INTEGER) {
    if (*component != trunc(*component)) return false;
    if (*component == 0) *component = 0; /* Not -0. */
  } else {
    *component = mordant_round(*component);
  }
  return isfinite(*component) && *component >= parameter->min && *component <= parameter->max;
}

static MordantStatus mordant_store(MordantValues *values, const MordantPlace *place, double *components, size_t count) {
  size_t cell = place->parameter.cell;
  if (count != place->parameter.size) return MORDANT_WRONG_TYPE;
  if (place->in_list && place->index >= place->list.size) return MORDANT_TOO_LONG;
  for (size_t index = 0; index < count; index++)
    if (!mordant_admit(&place->parameter, &components[index])) return MORDANT_OUT_OF_RANGE;
  if (place->in_list) {
    double *length = &values->cells[place->list.cell];
    *length = mordant_max(*length, (double)(place->index + 1));
    cell += (size_t)place->index * mordant_stride(&place->list);
  }
  memcpy(&values->cells[cell], components, count * sizeof *components);
  return MORDANT_OK;
}

/* ---- Opening a file ---- */

static void mordant_check_parameters(MordantReader *reader, size_t cell_count) {
  MordantPlace place;
  memset(&place, 0, sizeof place);
  for (uint32_t left = mordant_read_count(reader); left > 0 && !reader->corrupt; left--) {
    mordant_read_parameter(reader, &place);
    mordant_require(reader, mordant_fits(&place, cell_count));
  }
}

/* Returns the number of steps in the longest program. */
static size_t mordant_check_variants(MordantReader *reader, size_t cell_count) {
  const MordantMachine checker = {cell_count, NULL, NULL, NULL};
  size_t longest = 0;
  for (uint32_t left = mordant_read_count(reader); left > 0 && !reader->corrupt; left--) {
    mordant_read_array(reader, 1); /* Any name will do. */
    MordantReader program = mordant_read_array(reader, 1);
    const size_t steps = mordant_run_program(&program, &checker);
    mordant_require(reader, !program.corrupt);
    if (steps > longest) longest = steps;
  }
  return longest;
}

static MordantStatus mordant_read_header(MordantReader *reader) {
  mordant_require(reader, mordant_spells(mordant_take(reader, 4), "MPAR"));
  const uint64_t version = mordant_read_little_endian(reader, 4);
  if (!reader->corrupt && version != MORDANT_FILE_VERSION) return MORDANT_WRONG_VERSION;
  const uint64_t checksum = mordant_read_little_endian(reader, 4);
  return mordant_require(reader, checksum == mordant_checksum(*reader)) ? MORDANT_OK : MORDANT_CORRUPT;
}

/* ---- The interface ---- */

MordantStatus mordant_open(MordantShader *shader, const void *file, size_t size) {
  MordantReader reader = {(const uint8_t *)file, size, false};
  MordantShader opened;
  /* A shader that failed to open has no parameters and no variants, so using it by mistake is harmless. */
  memset(shader, 0, sizeof *shader);
  const MordantStatus status = mordant_read_header(&reader);
  if (status != MORDANT_OK) return status;
  opened.defaults = mordant_read_array(&reader, 8);
  opened.cell_count = opened.defaults.remaining / 8;
  opened.parameters = reader;
  mordant_check_parameters(&reader, opened.cell_count);
  opened.variants = reader;
  opened.scratch_count = mordant_check_variants(&reader, opened.cell_count);
  if (!mordant_require(&reader, reader.remaining == 0)) return MORDANT_CORRUPT;
  memcpy(opened.checksum, (const uint8_t *)file + 8, sizeof opened.checksum);
  *shader = opened;
  return MORDANT_OK;
}

MordantStatus mordant_init_values(MordantValues *values, const MordantShader *shader, double *cells,
                                  size_t cell_count) {
  values->shader = NULL;
  values->cells = cells;
  if (cell_count < shader->cell_count) return MORDANT_TOO_SMALL;
  values->shader = shader;
  memcpy(values->checksum, shader->checksum, sizeof values->checksum);
  mordant_copy_numbers(shader->defaults, cells);
  return MORDANT_OK;
}

MordantStatus mordant_set_number(MordantValues *values, const char *name, double number) {
  MordantPlace place;
  const MordantStatus found = mordant_find_place(values, name, &place);
  if (found != MORDANT_OK) return found;
  const uint32_t kind = place.parameter.kind;
  if (kind != MORDANT_KIND_FLOAT && kind != MORDANT_KIND_INTEGER) return MORDANT_WRONG_TYPE;
  return mordant_store(values, &place, &number, 1);
}

MordantStatus mordant_set_floats(MordantValues *values, const char *name, const float *floats, size_t count) {
  MordantPlace place;
  double components[MORDANT_MAX_COMPONENTS];
  const MordantStatus found = mordant_find_place(values, name, &place);
  if (found != MORDANT_OK) return found;
  const uint32_t kind = place.parameter.kind;
  if (kind == MORDANT_KIND_TOGGLE || kind == MORDANT_KIND_LIST || count > place.parameter.size)
    return MORDANT_WRONG_TYPE;
  for (size_t index = 0; index < count; index++) components[index] = floats[index];
  if (kind == MORDANT_KIND_COLOR && count == 3 && place.parameter.size == 4) components[count++] = 1;
  return mordant_store(values, &place, components, count);
}

MordantStatus mordant_set_toggle(MordantValues *values, const char *name, bool on) {
  MordantPlace place;
  double number = on;
  const MordantStatus found = mordant_find_place(values, name, &place);
  if (found != MORDANT_OK) return found;
  if (place.parameter.kind != MORDANT_KIND_TOGGLE) return MORDANT_WRONG_TYPE;
  return mordant_store(values, &place, &number, 1);
}

MordantStatus mordant_set_length(MordantValues *values, const char *name, size_t length) {
  MordantPlace place;
  const MordantStatus found = mordant_find_place(values, name, &place);
  if (found != MORDANT_OK) return found;
  if (place.parameter.kind != MORDANT_KIND_LIST) return MORDANT_WRONG_TYPE;
  const MordantParameter *list = &place.list;
  if (length > list->size) return MORDANT_TOO_LONG;
  values->cells[list->cell] = (double)length;
  /* What lies past the end always holds defaults, so a list can grow without more work. */
  for (size_t index = length; index < list->size; index++)
    mordant_copy_numbers(list->element, &values->cells[list->cell + 1 + index * mordant_stride(list)]);
  return MORDANT_OK;
}

MordantStatus mordant_block_size(const MordantShader *shader, const char *variant, size_t *size) {
  MordantReader program;
  *size = 0;
  if (!mordant_find_program(shader, variant, &program)) return MORDANT_UNKNOWN_VARIANT;
  *size = mordant_read_count(&program);
  return MORDANT_OK;
}

MordantStatus mordant_pack(const MordantValues *values, const char *variant, double *scratch, size_t scratch_count,
                           void *block, size_t block_size) {
  const MordantShader *shader = values->shader;
  MordantReader program;
  if (mordant_are_stale(values)) return MORDANT_STALE_VALUES;
  if (!shader || !mordant_find_program(shader, variant, &program)) return MORDANT_UNKNOWN_VARIANT;
  MordantReader start = program;
  if (block_size < mordant_read_count(&start) || scratch_count < shader->scratch_count) return MORDANT_TOO_SMALL;
  const MordantMachine machine = {shader->cell_count, values->cells, scratch, (uint8_t *)block};
  mordant_run_program(&program, &machine);
  return MORDANT_OK;
}

const char *mordant_status_text(MordantStatus status) {
  switch (status) {
  case MORDANT_OK: return "ok";
  case MORDANT_TOO_LONG: return "list too long";
  case MORDANT_UNKNOWN_NAME: return "unknown name";
  case MORDANT_WRONG_TYPE: return "wrong type";
  case MORDANT_OUT_OF_RANGE: return "out of range";
  case MORDANT_UNKNOWN_VARIANT: return "unknown variant";
  case MORDANT_TOO_SMALL: return "too small";
  case MORDANT_WRONG_VERSION: return "wrong version";
  case MORDANT_CORRUPT: return "corrupt";
  case MORDANT_STALE_VALUES: return "stale values";
  }
  return "unknown status";
}

#endif /* MORDANT_PACK_IMPLEMENTATION */
