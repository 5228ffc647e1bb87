// What a shader needs from the machine that runs it. runtime.cpp and sampling.cpp provide it.
#pragma once

namespace rig {

struct Image;
struct Sampler { int is_linear, mipmap, wrap[3], compare; };

// How a value changes across the quad. Every lane that is still running must ask at the same time.
struct Differences { float along_row, along_column, top_row, left_column; };
Differences neighbours(float value);

void discard();

// Every invocation of the workgroup must come to it. Each sees what the others wrote to buffers and textures only once a
// barrier has ordered that kind of memory.
void barrier(bool orders_buffers, bool orders_textures);

struct Lookup {
  float at[3], dx[3], dy[3];
  int offset[3];
  unsigned layer;
  // With gradients, a bias on the level that they give.
  float level, reference;
  bool has_gradients, has_explicit_gradients;
};

void sample(const Image*, const Sampler*, const Lookup&, double* texel);
// One channel of the four texels that a linear filter would blend at level 0.
void gather(const Image*, const Sampler*, const Lookup&, int channel, double* values);
void fetch(const Image*, unsigned x, unsigned y, unsigned z, unsigned level, double* texel);
// Outside the texture these stop the run, since Metal leaves that undefined on older GPUs.
void store(const Image*, unsigned x, unsigned y, unsigned z, const double* texel);
// An invocation sees only those of its own stores that came before a fence.
void load(const Image*, unsigned x, unsigned y, unsigned z, double* texel);
void fence(const Image*);
unsigned extent(const Image*, unsigned level, int axis);
unsigned level_count(const Image*);

// Where an atomic acts: on memory that every invocation sees at once, though `word` may be in a lane's own copy.
void* shared_word(const void* word);
// Every other weak exchange fails for no reason, as Metal allows.
bool fails_spuriously();

// By slot. Asking for one that the host did not bind stops the run.
const void* buffer(int slot, unsigned long size);
void* storage(int slot);
const Image* image(int slot);
const Sampler* sampler(int slot);

// Runs one invocation on its lane's registers, in which a driver finds the inputs and leaves the outputs.
typedef void Stage(double* registers);
extern Stage* const stages[];

}  // namespace rig
