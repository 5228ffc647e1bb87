/* Buffers, images and samplers, each read from the job with its contents. */
#include "device.h"

typedef struct Buffer { VkBuffer handle; uint32_t size; void *bytes; } Buffer;

/* `first` holds its first level, on the way in and on the way out. */
typedef struct Image { VkImage handle; VkImageView view; VkFormat format; Buffer first; VkBufferImageCopy region; } Image;

static Buffer read_buffer(VkBufferUsageFlags usage) {
  Buffer buffer = {.size = read_word()};
  TRY(vkCreateBuffer(device, &(VkBufferCreateInfo)INFO(BUFFER_CREATE_INFO, .size = buffer.size, .usage = usage), NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory = allocate(needs);
  TRY(vkBindBufferMemory(device, buffer.handle, memory, 0));
  TRY(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes));
  read_into(buffer.bytes, buffer.size);
  return buffer;
}

static VkBufferView view_words(Buffer buffer) {
  VkBufferView view;
  const VkBufferViewCreateInfo words = INFO(BUFFER_VIEW_CREATE_INFO, .buffer = buffer.handle, .format = VK_FORMAT_R32_UINT, .range = VK_WHOLE_SIZE);
  TRY(vkCreateBufferView(device, &words, NULL, &view));
  return view;
}

static uint32_t halved(uint32_t side, uint32_t level) { return side >> level ? side >> level : 1; }

static Image read_image(VkImageUsageFlags usage) {
  Image image = {.format = read_word()};
  const VkImageViewType shape = read_word();
  const uint32_t width = read_word(), height = read_word(), slices = read_word(), levels = read_word();
  const int isVolume = shape == VK_IMAGE_VIEW_TYPE_3D;
  const int isDepth = image.format == VK_FORMAT_D16_UNORM || image.format == VK_FORMAT_D32_SFLOAT;
  const uint32_t depth = isVolume ? slices : 1, layers = isVolume ? 1 : slices;
  const VkImageCreateInfo wanted = INFO(IMAGE_CREATE_INFO,
    .flags = shape == VK_IMAGE_VIEW_TYPE_CUBE || shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
    .imageType = isVolume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D, .format = image.format, .extent = {width, height, depth},
    .mipLevels = levels, .arrayLayers = layers, .samples = VK_SAMPLE_COUNT_1_BIT,
    .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  TRY(vkCreateImage(device, &wanted, NULL, &image.handle));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image.handle, &needs);
  TRY(vkBindImageMemory(device, image.handle, allocate(needs), 0));

  const VkImageSubresourceRange all = {isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, layers};
  wait_for_commands(&(VkImageMemoryBarrier)INFO(IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image.handle, .subresourceRange = all));
  for (uint32_t level = 0; level < levels; level++) {
    const Buffer texels = read_buffer(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const VkBufferImageCopy region = {.imageSubresource = {all.aspectMask, level, 0, layers},
                                      .imageExtent = {halved(width, level), halved(height, level), halved(depth, level)}};
    vkCmdCopyBufferToImage(commands, texels.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    if (level == 0) image.first = texels, image.region = region;
  }
  const VkImageViewCreateInfo view = INFO(IMAGE_VIEW_CREATE_INFO, .image = image.handle, .viewType = shape, .format = image.format, .subresourceRange = all);
  TRY(vkCreateImageView(device, &view, NULL, &image.view));
  return image;
}

static VkSampler read_sampler(void) {
  VkSamplerCreateInfo wanted = INFO(SAMPLER_CREATE_INFO);
  wanted.magFilter = wanted.minFilter = read_word();
  wanted.mipmapMode = read_word();
  wanted.addressModeU = read_word();
  wanted.addressModeV = read_word();
  wanted.addressModeW = read_word();
  wanted.compareEnable = read_word();
  wanted.compareOp = read_word();
  wanted.maxLod = read_float();
  VkSampler sampler;
  TRY(vkCreateSampler(device, &wanted, NULL, &sampler));
  return sampler;
}
