/* A device on the CPU, one command buffer, and the parts of a job. The program ends after one job, so it frees nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define TRY(call) insist((call) == VK_SUCCESS, #call " failed.")
#define INFO(type, ...) {.sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__}

static VkDevice device;
static VkCommandBuffer commands;

static void insist(int holds, const char *problem) {
  if (holds) return;
  fprintf(stderr, "%s\n", problem);
  exit(1);
}

static void read_into(void *place, size_t size) { insist(fread(place, 1, size, stdin) == size, "The job ends early."); }

static uint32_t read_word(void) {
  uint32_t word;
  read_into(&word, sizeof word);
  return word;
}

static float read_float(void) {
  float number;
  read_into(&number, sizeof number);
  return number;
}

static VkPhysicalDevice find_lavapipe(void) {
  VkInstance instance;
  const VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
  TRY(vkCreateInstance(&(VkInstanceCreateInfo)INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application), NULL, &instance));
  VkPhysicalDevice all[16];
  uint32_t count = 16;
  vkEnumeratePhysicalDevices(instance, &count, all);
  for (uint32_t index = 0; index < count; index++) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(all[index], &properties);
    if (properties.vendorID == VK_VENDOR_ID_MESA) return all[index];
  }
  insist(0, "Vulkan has no lavapipe device. Install mesa-vulkan-drivers.");
  return NULL;
}

/* Every feature is on. Robust access is among them, which Direct3D always has. */
static void begin_commands(void) {
  VkPhysicalDevice physical = find_lavapipe();
  VkPhysicalDeviceVulkan13Features latest = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  VkPhysicalDeviceVulkan11Features earlier = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &latest);
  VkPhysicalDeviceFeatures2 features = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &earlier);
  vkGetPhysicalDeviceFeatures2(physical, &features);
  const VkDeviceQueueCreateInfo queue = INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
  const VkDeviceCreateInfo wanted = INFO(DEVICE_CREATE_INFO, .pNext = &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
  TRY(vkCreateDevice(physical, &wanted, NULL, &device));
  VkCommandPool pool;
  TRY(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo)INFO(COMMAND_POOL_CREATE_INFO), NULL, &pool));
  const VkCommandBufferAllocateInfo one = INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1);
  TRY(vkAllocateCommandBuffers(device, &one, &commands));
  TRY(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo)INFO(COMMAND_BUFFER_BEGIN_INFO)));
}

/* Later commands wait for all earlier ones, and see what they wrote. */
static void wait_for_commands(const VkImageMemoryBarrier *image) {
  const VkMemoryBarrier memory = INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, image ? 1 : 0, image);
}

static void run_commands(void) {
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  TRY(vkEndCommandBuffer(commands));
  TRY(vkQueueSubmit(queue, 1, &(VkSubmitInfo)INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), NULL));
  TRY(vkQueueWaitIdle(queue));
}

/* lavapipe has one type of memory, which the host can map. */
static VkDeviceMemory allocate(VkMemoryRequirements needs) {
  VkDeviceMemory memory;
  TRY(vkAllocateMemory(device, &(VkMemoryAllocateInfo)INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size), NULL, &memory));
  return memory;
}
