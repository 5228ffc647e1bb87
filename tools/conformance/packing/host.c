/*
 * A host that knows no shader. It reads calls to mordant_pack.h from its input and prints a line for each.
 * Every buffer has just the size that the library asks for, so that AddressSanitizer sees any step outside one.
 */

#define MORDANT_PACK_IMPLEMENTATION
#include "mordant_pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static MordantShader shader;
static MordantValues values;
static uint8_t *file;
static double *cells;

static double read_number(void) {
  double number;
  if (scanf("%lf", &number) != 1) exit(2);
  return number;
}

/* The file and the block start at an odd address, which the library must accept. */
static uint8_t *allocate_with_spare_byte(size_t size) { return (uint8_t *)memset(malloc(size + 1), 0xaa, size + 1); }

/* Carries on after a refusal, as a careless app would. */
static MordantStatus open_file(size_t shortfall) {
  const size_t size = (size_t)read_number();
  free(file);
  free(cells);
  file = allocate_with_spare_byte(size);
  if (getchar() != ' ' || fread(file + 1, 1, size, stdin) != size) exit(2);
  const MordantStatus opened = mordant_open(&shader, file + 1, size);
  cells = (double *)malloc((shader.cell_count - shortfall) * sizeof *cells);
  const MordantStatus initialised = mordant_init_values(&values, &shader, cells, shader.cell_count - shortfall);
  return opened == MORDANT_OK ? initialised : opened;
}

static MordantStatus set_floats(const char *name) {
  const size_t count = (size_t)read_number();
  float *floats = (float *)malloc(count * sizeof *floats);
  for (size_t index = 0; index < count; index++) floats[index] = (float)read_number();
  const MordantStatus status = mordant_set_floats(&values, name, floats, count);
  free(floats);
  return status;
}

static MordantStatus pack(const char *variant) {
  size_t size;
  mordant_block_size(&shader, variant, &size);
  const size_t scratch_count = shader.scratch_count - (size_t)read_number();
  size -= (size_t)read_number();
  double *scratch = (double *)malloc(scratch_count * sizeof *scratch);
  uint8_t *block = allocate_with_spare_byte(size);
  const MordantStatus status = mordant_pack(&values, variant, scratch, scratch_count, block + 1, size);
  for (size_t index = 1; index <= size && status == MORDANT_OK; index++) printf("%02x", block[index]);
  free(scratch);
  free(block);
  return status;
}

static MordantStatus call(const char *command, const char *name) {
  if (strcmp(command, "open") == 0) return open_file(strcmp(name, "short") == 0 ? 1 : 0);
  if (strcmp(command, "number") == 0) return mordant_set_number(&values, name, read_number());
  if (strcmp(command, "toggle") == 0) return mordant_set_toggle(&values, name, read_number() != 0);
  if (strcmp(command, "length") == 0) return mordant_set_length(&values, name, (size_t)read_number());
  if (strcmp(command, "floats") == 0) return set_floats(name);
  if (strcmp(command, "pack") == 0) return pack(strcmp(name, "-") == 0 ? NULL : name);
  exit(2);
}

int main(void) {
  char command[16], name[256];
  while (scanf("%15s %255s", command, name) == 2) printf(":%s\n", mordant_status_text(call(command, name)));
  free(file);
  free(cells);
  return 0;
}
