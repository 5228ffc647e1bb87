// Reads a job from standard input, as job.ts writes it, runs its invocations four at a time, and writes their registers.
// The four lanes of a quad are coroutines, which meet wherever one needs its neighbours. A kernel's lanes are a whole
// workgroup, and meet at barriers.
#include <ucontext.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include "resources.h"

namespace {

[[noreturn]] void stop(const char* problem, int number) {
  std::fprintf(stderr, "%s %d\n", problem, number);
  std::exit(1);
}

template <typename T> std::vector<T> read(size_t count) {
  std::vector<T> items(count);
  if (std::fread(items.data(), sizeof(T), count, stdin) != count) stop("The job ends early, wanting", count);
  return items;
}

int read_int() { return read<int>(1)[0]; }

std::map<int, std::vector<char>> buffers;
// Each storage buffer as the lanes last copied it. Atomics change `buffers` at once.
std::map<int, std::vector<char>> published;
std::map<int, rig::Image> images;
std::map<int, rig::Sampler> samplers;
// What a kernel writes, in the order in which it is printed.
std::vector<int> storage_buffers, storage_images;

void read_resources() {
  // The uniform blocks, and then the list of buffers' sizes.
  for (int table = 0; table < 2; table++) {
    for (int count = read_int(); count > 0; count--) {
      const int slot = read_int();
      if (buffers.count(slot)) stop("Two buffers are bound at", slot);
      buffers[slot] = read<char>(read_int());
    }
  }
  for (int count = read_int(); count > 0; count--) {
    rig::Image& image = images[read_int()];
    image.dimension = read_int();
    image.levels.resize(read_int());
    for (Level& level : image.levels) {
      for (int& side : level.size) side = read_int();
      level.texels = read<double>(4 * level.size[0] * level.size[1] * level.size[2]);
    }
  }
  for (int count = read_int(); count > 0; count--) {
    const int slot = read_int();
    samplers[slot] = read<rig::Sampler>(1)[0];
  }
}

void read_storage() {
  for (int count = read_int(); count > 0; count--) {
    const int slot = storage_buffers.emplace_back(read_int());
    if (buffers.count(slot)) stop("Two buffers are bound at", slot);
    published[slot] = buffers[slot] = read<char>(read_int());
  }
  for (int count = read_int(); count > 0; count--) {
    rig::Image& image = images[storage_images.emplace_back(read_int())];
    image.channels = read_int();
    Level& level = image.levels.emplace_back();
    for (int& side : level.size) side = read_int();
    level.texels = read<double>(4 * level.size[0] * level.size[1] * level.size[2]);
  }
}

template <typename T> void print(const std::vector<T>& items) { std::fwrite(items.data(), sizeof(T), items.size(), stdout); }

template <typename T> const T& bound(const std::map<int, T>& table, int slot, const char* problem) {
  if (!table.count(slot)) stop(problem, slot);
  return table.at(slot);
}

constexpr size_t STACK_BYTES = 1 << 22;

struct TexelWrite { const rig::Image* image; double* place; double texel[4]; bool is_fenced; };

struct Lane {
  ucontext_t context;
  // Left as it comes, so that only the pages in use cost anything.
  char* stack = new char[STACK_BYTES];
  double* registers;
  float offered;
  bool is_done;
  // What it has written, and the others cannot see yet: its own copy of each storage buffer, and texels.
  std::map<int, std::vector<char>> buffers;
  std::vector<TexelWrite> texels;
};

rig::Stage* stage;
std::vector<Lane> lanes;
ucontext_t scheduler;
int current, discarded;
// Other languages let lanes part before a sample, and leave its mip level undefined there.
bool may_diverge;
float shared[4];

bool orders_buffers, orders_textures;

void publish_buffers() {
  for (int slot : storage_buffers) {
    std::vector<char>& before = published[slot];
    for (Lane& lane : lanes) {
      const std::vector<char>& own = lane.buffers[slot];
      for (size_t word = 0; word < own.size(); word += 4)
        if (std::memcmp(&own[word], &before[word], 4) != 0) std::memcpy(&buffers[slot][word], &own[word], 4);
    }
    before = buffers[slot];
    // A running lane holds the address of its copy, so that must not move.
    for (Lane& lane : lanes) lane.buffers[slot].assign(buffers[slot].begin(), buffers[slot].end());
  }
}

void publish_texels() {
  for (Lane& lane : lanes) {
    for (const TexelWrite& write : lane.texels) {
      std::copy_n(write.texel, 4, write.place);
      for (int channel = write.image->channels; channel < 4; channel++) write.place[channel] = channel == 3;
    }
    lane.texels.clear();
  }
}

double* texel_at(const rig::Image* image, unsigned x, unsigned y, unsigned z) {
  Level& level = const_cast<Level&>(image->levels[0]);
  if (x >= level.size[0] || y >= level.size[1] || z >= level.size[2]) stop("An access is outside its texture, at column", x);
  return &level.texels[4 * ((z * level.size[1] + y) * level.size[0] + x)];
}

void run_lane() {
  stage(lanes[current].registers);
  lanes[current].is_done = true;
}

void run_quad(double* registers, int stride) {
  discarded = 0;
  for (Lane& lane : lanes) {
    getcontext(&lane.context);
    lane.context.uc_stack = {lane.stack, 0, STACK_BYTES};
    lane.context.uc_link = &scheduler;
    makecontext(&lane.context, run_lane, 0);
    lane.registers = registers + (&lane - lanes.data()) * stride;
    lane.is_done = false;
  }
  const int count = lanes.size();
  publish_buffers();
  for (int done = 0; done < count;) {
    for (current = 0; current < count; current++) {
      if (lanes[current].is_done) continue;
      swapcontext(&scheduler, &lanes[current].context);
      done += lanes[current].is_done;
    }
    if (done % count != 0 && !may_diverge) stop("A derivative or a barrier came after some lanes had ended:", done);
    for (int lane = 0; lane < 4 && lane < count; lane++) shared[lane] = lanes[lane].offered;
    if (orders_buffers || done == count) publish_buffers();
    if (orders_textures || done == count) publish_texels();
  }
}

}  // namespace

rig::Differences rig::neighbours(float value) {
  lanes[current].offered = value;
  swapcontext(&lanes[current].context, &scheduler);
  return {shared[current | 1] - shared[current & 2], shared[current | 2] - shared[current & 1], shared[1] - shared[0], shared[2] - shared[0]};
}

void rig::barrier(bool for_buffers, bool for_textures) {
  orders_buffers = for_buffers, orders_textures = for_textures;
  swapcontext(&lanes[current].context, &scheduler);
}

void* rig::storage(int slot) {
  const auto& table = lanes[current].buffers.count(slot) ? lanes[current].buffers : buffers;
  return const_cast<char*>(bound(table, slot, "No storage is bound at").data());
}

void* rig::shared_word(const void* word) {
  const char* byte = static_cast<const char*>(word);
  for (const auto& [slot, own] : lanes[current].buffers)
    if (byte >= own.data() && byte < own.data() + own.size()) return &buffers[slot][byte - own.data()];
  return const_cast<char*>(byte);
}

bool rig::fails_spuriously() {
  static bool fails;
  return fails = !fails;
}

void rig::store(const Image* image, unsigned x, unsigned y, unsigned z, const double* texel) {
  lanes[current].texels.push_back({image, texel_at(image, x, y, z), {texel[0], texel[1], texel[2], texel[3]}, false});
}

void rig::fence(const Image* image) {
  for (TexelWrite& write : lanes[current].texels) write.is_fenced |= write.image == image;
}

void rig::load(const Image* image, unsigned x, unsigned y, unsigned z, double* texel) {
  const double* place = texel_at(image, x, y, z);
  std::copy_n(place, 4, texel);
  for (const TexelWrite& write : lanes[current].texels) if (write.place == place && write.is_fenced) std::copy_n(write.texel, 4, texel);
  for (int channel = image->channels; channel < 4; channel++) texel[channel] = channel == 3;
}

void rig::discard() { discarded |= 1 << current; }

const void* rig::buffer(int slot, unsigned long size) {
  const std::vector<char>& bytes = bound(buffers, slot, "No buffer is bound at");
  if (bytes.size() < size) stop("The shader's struct is larger than the buffer at", slot);
  return bytes.data();
}

const rig::Image* rig::image(int slot) { return &bound(images, slot, "No texture is bound at"); }
const rig::Sampler* rig::sampler(int slot) { return &bound(samplers, slot, "No sampler is bound at"); }

int main() {
  stage = rig::stages[read_int()];
  may_diverge = read_int();
  read_resources();
  read_storage();
  const int is_kernel = read_int(), stride = read_int();
  lanes.resize(read_int());
  for (int quads = read_int(); quads > 0; quads--) {
    std::vector<double> registers = read<double>(lanes.size() * stride);
    run_quad(registers.data(), stride);
    registers.push_back(discarded);
    if (!is_kernel) print(registers);
  }
  if (!is_kernel) return 0;
  for (int slot : storage_buffers) print(buffers[slot]);
  for (int slot : storage_images) print(images[slot].levels[0].texels);
}
