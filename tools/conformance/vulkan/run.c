/* Makes one draw or dispatch on lavapipe, from the job that job.ts writes. It prints all that the shaders could write. */
#include "resources.h"

#define MOST 256

static VkPipelineShaderStageCreateInfo stages[2];
static VkDescriptorSetLayout set_layouts[2];
static VkDescriptorSet sets[2];

/* In the order of the job. A buffer stands here as an image with no handle. */
static Image results[MOST];
static uint32_t result_count;

static Image keep(Image image) { return results[result_count++] = image; }

static void read_descriptor(VkDescriptorSet set, VkDescriptorSetLayoutBinding place) {
  VkDescriptorBufferInfo block = {.range = VK_WHOLE_SIZE};
  VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkBufferView words = NULL;
  switch (place.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: block.buffer = read_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT).handle; break;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: block.buffer = keep((Image){.first = read_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)}).first.handle; break;
    case VK_DESCRIPTOR_TYPE_SAMPLER: image.sampler = read_sampler(); break;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE: image.imageView = read_image(VK_IMAGE_USAGE_SAMPLED_BIT).view; break;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE: image.imageView = keep(read_image(VK_IMAGE_USAGE_STORAGE_BIT)).view; break;
    default: {
      const Buffer buffer = read_buffer(VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
      words = view_words(keep((Image){.first = buffer}).first);
    }
  }
  const VkWriteDescriptorSet write = INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = place.binding, .descriptorCount = 1,
    .descriptorType = place.descriptorType, .pImageInfo = &image, .pBufferInfo = &block, .pTexelBufferView = &words);
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

/* Each stage has a descriptor set of its own. */
static void read_stage(uint32_t index, VkShaderStageFlagBits stage) {
  const uint32_t size = read_word();
  uint32_t *code = malloc(size);
  read_into(code, size);
  stages[index] = (VkPipelineShaderStageCreateInfo)INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main");
  TRY(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo)INFO(SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code), NULL, &stages[index].module));

  const uint32_t count = read_word();
  VkDescriptorSetLayoutBinding places[MOST];
  VkDescriptorPoolSize room[MOST];
  for (uint32_t at = 0; at < count; at++) {
    const uint32_t binding = read_word(), type = read_word();
    places[at] = (VkDescriptorSetLayoutBinding){binding, type, 1, stage, NULL};
    room[at] = (VkDescriptorPoolSize){type, 1};
  }
  const VkDescriptorSetLayoutCreateInfo layout = INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = places);
  TRY(vkCreateDescriptorSetLayout(device, &layout, NULL, &set_layouts[index]));
  VkDescriptorSetAllocateInfo set = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layouts[index]);
  const VkDescriptorPoolCreateInfo pool = INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = count, .pPoolSizes = room);
  TRY(vkCreateDescriptorPool(device, &pool, NULL, &set.descriptorPool));
  TRY(vkAllocateDescriptorSets(device, &set, &sets[index]));
  for (uint32_t at = 0; at < count; at++) read_descriptor(sets[index], places[at]);
}

static VkPipelineLayout bind_sets(VkPipelineBindPoint point, uint32_t count) {
  VkPipelineLayout layout;
  const VkPipelineLayoutCreateInfo wanted = INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = count, .pSetLayouts = set_layouts);
  TRY(vkCreatePipelineLayout(device, &wanted, NULL, &layout));
  vkCmdBindDescriptorSets(commands, point, layout, 0, count, sets, 0, NULL);
  return layout;
}

static void dispatch(void) {
  read_stage(0, VK_SHADER_STAGE_COMPUTE_BIT);
  VkPipeline pipeline;
  const VkComputePipelineCreateInfo wanted = INFO(COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = bind_sets(VK_PIPELINE_BIND_POINT_COMPUTE, 1));
  TRY(vkCreateComputePipelines(device, NULL, 1, &wanted, NULL, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  const uint32_t x = read_word(), y = read_word(), z = read_word();
  wait_for_commands(NULL);
  vkCmdDispatch(commands, x, y, z);
}

/* Each attribute has a buffer of its own. */
static VkPipelineVertexInputStateCreateInfo read_attributes(void) {
  static VkVertexInputBindingDescription streams[MOST];
  static VkVertexInputAttributeDescription attributes[MOST];
  const uint32_t count = read_word();
  for (uint32_t at = 0; at < count; at++) {
    const uint32_t location = read_word(), format = read_word(), stride = read_word();
    const Buffer data = read_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    streams[at] = (VkVertexInputBindingDescription){at, stride, VK_VERTEX_INPUT_RATE_VERTEX};
    attributes[at] = (VkVertexInputAttributeDescription){location, at, format, 0};
    vkCmdBindVertexBuffers(commands, at, 1, &data.handle, &(VkDeviceSize){0});
  }
  return (VkPipelineVertexInputStateCreateInfo)INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .vertexBindingDescriptionCount = count,
    .pVertexBindingDescriptions = streams, .vertexAttributeDescriptionCount = count, .pVertexAttributeDescriptions = attributes);
}

static VkRenderingAttachmentInfo attach(Image image) {
  return (VkRenderingAttachmentInfo)INFO(RENDERING_ATTACHMENT_INFO, .imageView = image.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL);
}

static void draw(void) {
  read_stage(0, VK_SHADER_STAGE_VERTEX_BIT);
  read_stage(1, VK_SHADER_STAGE_FRAGMENT_BIT);
  const VkPipelineVertexInputStateCreateInfo attributes = read_attributes();

  const uint32_t count = read_word();
  VkRenderingAttachmentInfo colors[MOST];
  VkFormat formats[MOST];
  VkPipelineColorBlendAttachmentState blends[MOST];
  for (uint32_t at = 0; at < count; at++) {
    const Image color = keep(read_image(VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
    colors[at] = attach(color), formats[at] = color.format;
    read_into(&blends[at], sizeof *blends);
  }
  const Image depth = keep(read_image(VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT));
  const VkRenderingAttachmentInfo depths = attach(depth);
  const VkRect2D area = {.extent = {depth.region.imageExtent.width, depth.region.imageExtent.height}};
  /* A negative height turns Vulkan's Y up, as Direct3D's is. */
  const float isYUp = read_word(), height = area.extent.height;
  const VkViewport viewport = {0, isYUp * height, area.extent.width, isYUp ? -height : height, 0, 1};
  const uint32_t cull = read_word(), compare = read_word(), writesDepth = read_word();
  const float bias = read_float(), slope = read_float();

  const VkGraphicsPipelineCreateInfo wanted = INFO(GRAPHICS_PIPELINE_CREATE_INFO,
    .pNext = &(VkPipelineRenderingCreateInfo)INFO(PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = count, .pColorAttachmentFormats = formats, .depthAttachmentFormat = depth.format),
    .stageCount = 2, .pStages = stages, .pVertexInputState = &attributes,
    .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo)INFO(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
    .pViewportState = &(VkPipelineViewportStateCreateInfo)INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .pViewports = &viewport, .scissorCount = 1, .pScissors = &area),
    .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo)INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = cull, .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .depthBiasEnable = bias != 0 || slope != 0, .depthBiasConstantFactor = bias, .depthBiasSlopeFactor = slope, .lineWidth = 1),
    .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo)INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
    .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo)INFO(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = VK_TRUE, .depthWriteEnable = writesDepth, .depthCompareOp = compare),
    .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo)INFO(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = count, .pAttachments = blends),
    .layout = bind_sets(VK_PIPELINE_BIND_POINT_GRAPHICS, 2));
  VkPipeline pipeline;
  TRY(vkCreateGraphicsPipelines(device, NULL, 1, &wanted, NULL, &pipeline));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);

  const uint32_t vertices = read_word(), instances = read_word(), firstVertex = read_word(), firstInstance = read_word();
  wait_for_commands(NULL);
  vkCmdBeginRendering(commands, &(VkRenderingInfo)INFO(RENDERING_INFO, .renderArea = area, .layerCount = 1,
    .colorAttachmentCount = count, .pColorAttachments = colors, .pDepthAttachment = &depths));
  vkCmdDraw(commands, vertices, instances, firstVertex, firstInstance);
  vkCmdEndRendering(commands);
}

int main(int count, char **arguments) {
  /* Otherwise llvmpipe filters 8-bit textures in 8 bits. */
  setenv("GALLIVM_PERF", "no_aos_sampling", 1);
  begin_commands();
  if (count > 1 && strcmp(arguments[1], "dispatch") == 0) dispatch();
  else draw();
  wait_for_commands(NULL);
  for (const Image *image = results; image < results + result_count; image++)
    if (image->handle) vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, image->first.handle, 1, &image->region);
  wait_for_commands(NULL);
  run_commands();
  for (uint32_t at = 0; at < result_count; at++) fwrite(results[at].first.bytes, 1, results[at].first.size, stdout);
  return 0;
}
