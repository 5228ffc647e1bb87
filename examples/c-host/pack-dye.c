/*
 * Prints the material block of a dyed costume, as an app would fill it for Metal or Vulkan.
 *
 *   cc -I node_modules/mordant/packages/runtime/c pack-dye.c -lm -o pack-dye
 *   ./pack-dye high < out/msl/commercialMaster.params
 */

#include <stdio.h>
#include <stdlib.h>

#define MORDANT_PACK_IMPLEMENTATION
#include "mordant_pack.h"

/* A rebuilt bundle may have dropped a parameter, which is worth a line in the log and no more. */
static void note(MordantStatus status) {
  if (status != MORDANT_OK) fprintf(stderr, "%s\n", mordant_status_text(status));
}

static MordantStatus pack_dye(const void *file, size_t file_size, const char *tier, void *block, size_t *block_size) {
  MordantShader shader;
  MordantStatus status = mordant_open(&shader, file, file_size);
  if (status != MORDANT_OK) return status;

  /* Once for each material. */
  MordantValues values;
  double *cells = (double *)calloc(shader.cell_count + shader.scratch_count, sizeof(double));
  if (!cells) return MORDANT_TOO_SMALL;
  double *scratch = cells + shader.cell_count;
  mordant_init_values(&values, &shader, cells, shader.cell_count);

  /* Whenever a value changes. */
  const float crimson[] = {0.75f, 0.125f, 0.25f};
  note(mordant_set_floats(&values, "dye.regions[0].color", crimson, 3));
  note(mordant_set_number(&values, "dye.regions[0].gamma", 1.5));
  note(mordant_set_toggle(&values, "shine.enabled", false));
  status = mordant_pack(&values, tier, scratch, shader.scratch_count, block, *block_size);
  mordant_block_size(&shader, tier, block_size);

  free(cells);
  return status;
}

int main(int argument_count, char **arguments) {
  static unsigned char file[1 << 20], block[1 << 16];
  const size_t file_size = fread(file, 1, sizeof file, stdin);
  size_t block_size = sizeof block;
  const MordantStatus status = pack_dye(file, file_size, argument_count > 1 ? arguments[1] : NULL, block, &block_size);
  note(status);
  if (status != MORDANT_OK) return 1;
  for (size_t index = 0; index < block_size; index++) printf("%02x", block[index]);
  return 0;
}
