// Reads a job from standard input, as job.ts writes it, runs its invocations four at a time, and writes their registers.
// The four lanes of a quad are coroutines, which meet wherever one needs its neighbours.
#include <ucontext.h>
#include <cstdio>
#include <cstdlib>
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
std::map<int, rig::Image> images;
std::map<int, rig::Sampler> samplers;

void read_resources() {
  for (int count = read_int(); count > 0; count--) {
    const int slot = read_int();
    buffers[slot] = read<char>(read_int());
  }
  for (int count = read_int(); count > 0; count--) {
    rig::Image& image = images[read_int()];
    image.dimension = read_int();
    image.levels.resize(read_int());
    for (Level& level : image.levels) {
      for (int& side : level.size) side = read_int();
      level.texels = read<float>(4 * level.size[0] * level.size[1] * level.size[2]);
    }
  }
  for (int count = read_int(); count > 0; count--) {
    const int slot = read_int();
    samplers[slot] = read<rig::Sampler>(1)[0];
  }
}

template <typename T> const T& bound(const std::map<int, T>& table, int slot, const char* problem) {
  if (!table.count(slot)) stop(problem, slot);
  return table.at(slot);
}

struct Lane {
  ucontext_t context;
  std::vector<char> stack = std::vector<char>(1 << 22);
  double* registers;
  float offered;
  bool is_done;
};

rig::Stage* stage;
Lane lanes[4];
ucontext_t scheduler;
int current, discarded;
// Other languages let lanes part before a sample, and leave its mip level undefined there.
bool may_diverge;
float shared[4];

void run_lane() {
  stage(lanes[current].registers);
  lanes[current].is_done = true;
}

void run_quad(double* registers, int stride) {
  discarded = 0;
  for (Lane& lane : lanes) {
    getcontext(&lane.context);
    lane.context.uc_stack = {lane.stack.data(), 0, lane.stack.size()};
    lane.context.uc_link = &scheduler;
    makecontext(&lane.context, run_lane, 0);
    lane.registers = registers + (&lane - lanes) * stride;
    lane.is_done = false;
  }
  for (int done = 0; done < 4;) {
    for (current = 0; current < 4; current++) {
      if (lanes[current].is_done) continue;
      swapcontext(&scheduler, &lanes[current].context);
      done += lanes[current].is_done;
    }
    if (done % 4 != 0 && !may_diverge) stop("A derivative was taken after some lanes of its quad had ended:", done);
    for (int lane = 0; lane < 4; lane++) shared[lane] = lanes[lane].offered;
  }
}

}  // namespace

rig::Differences rig::neighbours(float value) {
  lanes[current].offered = value;
  swapcontext(&lanes[current].context, &scheduler);
  return {shared[current | 1] - shared[current & 2], shared[current | 2] - shared[current & 1], shared[1] - shared[0], shared[2] - shared[0]};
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
  const int stride = read_int();
  for (int quads = read_int(); quads > 0; quads--) {
    std::vector<double> registers = read<double>(4 * stride);
    run_quad(registers.data(), stride);
    registers.push_back(discarded);
    std::fwrite(registers.data(), sizeof(double), registers.size(), stdout);
  }
}
