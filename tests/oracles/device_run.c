/* Runs shaders on a Vulkan device that is a CPU, such as Mesa's lavapipe.
 *
 * Standard input is a series of records: a kind and a size, as native 32-bit words, then that many
 * bytes. A module record replaces the shader. It is a compute shader, or a fragment shader if a
 * vertex record comes just before it. A buffer record is bound at set 0, binding 0 for one
 * workgroup of "main", or for one point on one pixel, and is then written to standard output.
 * An image record is a Picture and its texels, as four floats or one depth each, level after level.
 * It is bound with its sampler at binding 1. Binding 2 is a storage image of 8 x 8 texels of rgba8.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { RECORD_MODULE, RECORD_BUFFER, RECORD_VERTEX, RECORD_IMAGE };
enum { EXIT_NO_DEVICE = 77, MAX_BYTES = 1 << 22, MAX_DEVICES = 16, BINDINGS = 3 };

#define INFO(type, ...)                                                                            \
    { .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__ }
#define MUST(call) require((call) == VK_SUCCESS, #call)

/* The last five are Vulkan's enumerations. With a comparison, the image holds depths. */
typedef struct Picture {
    VkExtent3D extent;
    uint32_t layers, levels, view, filter, mipmap, wrap, compare;
} Picture;

typedef struct Device {
    VkDevice device;
    VkQueue queue;
    VkBuffer buffer;
    void *bytes; /* of the buffer */
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkShaderModule vertex; /* for the next module */
    VkPipeline pipeline;
    VkPipelineBindPoint kind;
    VkCommandBuffer commands;
} Device;

static void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static VkPhysicalDevice find_cpu(void) {
    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo info = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
    VkInstance instance;
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &count, devices) < VK_SUCCESS)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
            properties.apiVersion >= VK_API_VERSION_1_3)
            return devices[i];
    }
    return NULL;
}

/* With every feature that it has. */
static void open_device(Device *cpu, VkPhysicalDevice physical) {
    VkPhysicalDeviceVulkan13Features v13 = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL);
    VkPhysicalDeviceVulkan12Features v12 = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13);
    VkPhysicalDeviceVulkan11Features v11 = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12);
    VkPhysicalDeviceFeatures2 features = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11);
    vkGetPhysicalDeviceFeatures2(physical, &features);
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .pNext = &features,
                                   .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue);
    MUST(vkCreateDevice(physical, &info, NULL, &cpu->device));
    vkGetDeviceQueue(cpu->device, 0, 0, &cpu->queue);

    VkCommandPoolCreateInfo pool =
        INFO(COMMAND_POOL_CREATE_INFO, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    VkCommandBufferAllocateInfo commands =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1);
    MUST(vkCreateCommandPool(cpu->device, &pool, NULL, &commands.commandPool));
    MUST(vkAllocateCommandBuffers(cpu->device, &commands, &cpu->commands));
}

/* All of a CPU's memory is visible to the host and coherent, so the first type will do. */
static void make_buffer(Device *cpu) {
    VkBufferCreateInfo buffer =
        INFO(BUFFER_CREATE_INFO, .size = MAX_BYTES,
             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    MUST(vkCreateBuffer(cpu->device, &buffer, NULL, &cpu->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(cpu->device, cpu->buffer, &needs);
    VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(cpu->device, &allocation, NULL, &memory));
    MUST(vkBindBufferMemory(cpu->device, cpu->buffer, memory, 0));
    MUST(vkMapMemory(cpu->device, memory, 0, VK_WHOLE_SIZE, 0, &cpu->bytes));
}

static const VkDescriptorType descriptors[BINDINGS] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                       VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                                       VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

static void make_layout(Device *cpu) {
    VkDescriptorSetLayoutBinding each[BINDINGS];
    VkDescriptorPoolSize sizes[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++) {
        each[i] = (VkDescriptorSetLayoutBinding){
            i, descriptors[i], 1, VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
        sizes[i] = (VkDescriptorPoolSize){descriptors[i], 1};
    }
    VkDescriptorSetLayoutCreateInfo bindings =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = BINDINGS, .pBindings = each);
    VkDescriptorSetLayout set_layout;
    MUST(vkCreateDescriptorSetLayout(cpu->device, &bindings, NULL, &set_layout));
    VkPipelineLayoutCreateInfo layout =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout);
    MUST(vkCreatePipelineLayout(cpu->device, &layout, NULL, &cpu->layout));

    VkDescriptorPoolCreateInfo pool = INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                           .poolSizeCount = BINDINGS, .pPoolSizes = sizes);
    VkDescriptorSetAllocateInfo set =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layout);
    MUST(vkCreateDescriptorPool(cpu->device, &pool, NULL, &set.descriptorPool));
    MUST(vkAllocateDescriptorSets(cpu->device, &set, &cpu->set));
}

static void begin(const Device *cpu) {
    VkCommandBufferBeginInfo info = INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = 0);
    MUST(vkBeginCommandBuffer(cpu->commands, &info));
}

static void submit(const Device *cpu) {
    MUST(vkEndCommandBuffer(cpu->commands));
    VkSubmitInfo info =
        INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cpu->commands);
    MUST(vkQueueSubmit(cpu->queue, 1, &info, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(cpu->queue));
}

static void copy_texels(const Device *cpu, VkImage image, const Picture *picture,
                        VkImageAspectFlags aspect) {
    VkBufferImageCopy copy = {.imageSubresource = {aspect, 0, 0, picture->layers},
                              .imageExtent = picture->extent};
    for (; copy.imageSubresource.mipLevel < picture->levels; copy.imageSubresource.mipLevel++) {
        VkExtent3D *size = &copy.imageExtent;
        vkCmdCopyBufferToImage(cpu->commands, cpu->buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1,
                               &copy);
        copy.bufferOffset += sizeof(float) * (picture->compare ? 1 : 4) * size->width *
                             size->height * size->depth * picture->layers;
        *size = (VkExtent3D){size->width / 2 + (size->width == 1),
                             size->height / 2 + (size->height == 1),
                             size->depth / 2 + (size->depth == 1)};
    }
}

/* A sampled image takes its texels from the buffer. */
static VkImageView make_image(const Device *cpu, const Picture *picture, bool is_sampled) {
    VkFormat format = !is_sampled        ? VK_FORMAT_R8G8B8A8_UNORM
                      : picture->compare ? VK_FORMAT_D32_SFLOAT
                                         : VK_FORMAT_R32G32B32A32_SFLOAT;
    VkImageCreateInfo info = INFO(
        IMAGE_CREATE_INFO,
        .flags = picture->view == VK_IMAGE_VIEW_TYPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = picture->view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format, .extent = picture->extent, .mipLevels = picture->levels,
        .arrayLayers = picture->layers, .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = is_sampled ? VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT
                            : VK_IMAGE_USAGE_STORAGE_BIT);
    VkImage image;
    MUST(vkCreateImage(cpu->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(cpu->device, image, &needs);
    VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(cpu->device, &allocation, NULL, &memory));
    MUST(vkBindImageMemory(cpu->device, image, memory, 0));

    VkImageSubresourceRange all = {picture->compare ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                    : VK_IMAGE_ASPECT_COLOR_BIT,
                                   0, picture->levels, 0, picture->layers};
    VkImageMemoryBarrier layout =
        INFO(IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
             .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = all);
    begin(cpu);
    vkCmdPipelineBarrier(cpu->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &layout);
    if (is_sampled)
        copy_texels(cpu, image, picture, all.aspectMask);
    submit(cpu);
    VkImageViewCreateInfo viewing =
        INFO(IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = picture->view, .format = format,
             .subresourceRange = all);
    VkImageView view;
    MUST(vkCreateImageView(cpu->device, &viewing, NULL, &view));
    return view;
}

static void bind_image(const Device *cpu, uint32_t binding, const Picture *picture) {
    VkSamplerCreateInfo sampler = INFO(
        SAMPLER_CREATE_INFO, .magFilter = picture->filter, .minFilter = picture->filter,
        .mipmapMode = picture->mipmap, .addressModeU = picture->wrap, .addressModeV = picture->wrap,
        .addressModeW = picture->wrap, .compareEnable = picture->compare != 0,
        .compareOp = picture->compare, .maxLod = VK_LOD_CLAMP_NONE);
    VkDescriptorImageInfo image = {.imageView = make_image(cpu, picture, binding == 1),
                                   .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    MUST(vkCreateSampler(cpu->device, &sampler, NULL, &image.sampler));
    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .dstSet = cpu->set, .dstBinding = binding, .descriptorCount = 1,
             .descriptorType = descriptors[binding], .pImageInfo = &image);
    vkUpdateDescriptorSets(cpu->device, 1, &write, 0, NULL);
}

static void load_image(const Device *cpu, uint32_t size) {
    Picture picture;
    require(size >= sizeof picture, "reading an image");
    memcpy(&picture, cpu->bytes, sizeof picture);
    memmove(cpu->bytes, (char *)cpu->bytes + sizeof picture, size - sizeof picture);
    bind_image(cpu, 1, &picture);
}

static VkShaderModule read_module(const Device *cpu, uint32_t size) {
    VkShaderModuleCreateInfo code =
        INFO(SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = cpu->bytes);
    VkShaderModule module;
    MUST(vkCreateShaderModule(cpu->device, &code, NULL, &module));
    return module;
}

static VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage,
                                                VkShaderModule module) {
    return (VkPipelineShaderStageCreateInfo)INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                                                 .module = module, .pName = "main");
}

static const VkRect2D pixel = {.extent = {1, 1}};

/* It has no attachments: the buffer is all that comes out. */
static void make_graphics_pipeline(Device *cpu, VkShaderModule fragment) {
    VkPipelineShaderStageCreateInfo stages[] = {stage_of(VK_SHADER_STAGE_VERTEX_BIT, cpu->vertex),
                                                stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    VkPipelineRenderingCreateInfo rendering = INFO(PIPELINE_RENDERING_CREATE_INFO, .viewMask = 0);
    VkPipelineVertexInputStateCreateInfo input =
        INFO(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0);
    VkPipelineInputAssemblyStateCreateInfo assembly = INFO(
        PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST);
    VkViewport viewport = {.width = 1, .height = 1, .maxDepth = 1};
    VkPipelineViewportStateCreateInfo view =
        INFO(PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .pViewports = &viewport,
             .scissorCount = 1, .pScissors = &pixel);
    VkPipelineRasterizationStateCreateInfo raster =
        INFO(PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1);
    VkPipelineMultisampleStateCreateInfo samples =
        INFO(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT);
    VkGraphicsPipelineCreateInfo pipeline =
        INFO(GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &rendering, .stageCount = 2, .pStages = stages,
             .pVertexInputState = &input, .pInputAssemblyState = &assembly, .pViewportState = &view,
             .pRasterizationState = &raster, .pMultisampleState = &samples, .layout = cpu->layout);
    MUST(
        vkCreateGraphicsPipelines(cpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &cpu->pipeline));
}

static void load_module(Device *cpu, uint32_t size) {
    VkShaderModule module = read_module(cpu, size);
    VkComputePipelineCreateInfo compute =
        INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = cpu->layout,
             .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, module));
    vkDestroyPipeline(cpu->device, cpu->pipeline, NULL);
    cpu->kind = cpu->vertex ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    if (cpu->vertex)
        make_graphics_pipeline(cpu, module);
    else
        MUST(vkCreateComputePipelines(cpu->device, VK_NULL_HANDLE, 1, &compute, NULL,
                                      &cpu->pipeline));
    vkDestroyShaderModule(cpu->device, module, NULL);
    vkDestroyShaderModule(cpu->device, cpu->vertex, NULL);
    cpu->vertex = VK_NULL_HANDLE;
}

static void draw_point(const Device *cpu) {
    VkRenderingInfo rendering = INFO(RENDERING_INFO, .renderArea = pixel, .layerCount = 1);
    vkCmdBeginRendering(cpu->commands, &rendering);
    vkCmdDraw(cpu->commands, 1, 1, 0, 0);
    vkCmdEndRendering(cpu->commands);
}

static void dispatch(const Device *cpu, uint32_t size) {
    VkDescriptorBufferInfo range = {.buffer = cpu->buffer, .range = size};
    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .dstSet = cpu->set, .descriptorCount = 1,
             .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &range);
    vkUpdateDescriptorSets(cpu->device, 1, &write, 0, NULL);
    begin(cpu);
    vkCmdBindPipeline(cpu->commands, cpu->kind, cpu->pipeline);
    vkCmdBindDescriptorSets(cpu->commands, cpu->kind, cpu->layout, 0, 1, &cpu->set, 0, NULL);
    if (cpu->kind == VK_PIPELINE_BIND_POINT_COMPUTE)
        vkCmdDispatch(cpu->commands, 1, 1, 1);
    else
        draw_point(cpu);
    submit(cpu);
    require(fwrite(cpu->bytes, 1, size, stdout) == size, "writing a buffer");
}

int main(void) {
    VkPhysicalDevice physical = find_cpu();
    if (!physical)
        return EXIT_NO_DEVICE;
    Device cpu = {0};
    open_device(&cpu, physical);
    make_buffer(&cpu);
    make_layout(&cpu);
    /* Lavapipe reads every descriptor, used or not. */
    for (uint32_t binding = 1; binding < BINDINGS; binding++)
        bind_image(&cpu, binding, &(Picture){{8, 8, 1}, 1, 1, .view = VK_IMAGE_VIEW_TYPE_2D});
    for (uint32_t header[2]; fread(header, sizeof header, 1, stdin) == 1;) {
        uint32_t size = header[1];
        require(size <= MAX_BYTES && fread(cpu.bytes, 1, size, stdin) == size, "reading a record");
        if (header[0] == RECORD_MODULE)
            load_module(&cpu, size);
        else if (header[0] == RECORD_VERTEX)
            cpu.vertex = read_module(&cpu, size);
        else if (header[0] == RECORD_IMAGE)
            load_image(&cpu, size);
        else
            dispatch(&cpu, size);
    }
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
