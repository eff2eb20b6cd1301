/* Runs compute shaders on a Vulkan device that is a CPU, such as Mesa's lavapipe.
 *
 * Standard input is a series of records: a kind and a size, as native 32-bit words, then that many
 * bytes. A module record replaces the shader. A buffer record is bound at set 0, binding 0 for one
 * workgroup of "main", and is then written to standard output. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { RECORD_MODULE, RECORD_BUFFER };
enum { EXIT_NO_DEVICE = 77, MAX_BYTES = 1 << 22, MAX_DEVICES = 16 };

#define INFO(type, ...)                                                                            \
    { .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__ }
#define MUST(call) require((call) == VK_SUCCESS, #call)

typedef struct Device {
    VkDevice device;
    VkQueue queue;
    VkBuffer buffer;
    void *bytes; /* of the buffer */
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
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
        INFO(BUFFER_CREATE_INFO, .size = MAX_BYTES, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    MUST(vkCreateBuffer(cpu->device, &buffer, NULL, &cpu->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(cpu->device, cpu->buffer, &needs);
    VkMemoryAllocateInfo allocation = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = needs.size);
    VkDeviceMemory memory;
    MUST(vkAllocateMemory(cpu->device, &allocation, NULL, &memory));
    MUST(vkBindBufferMemory(cpu->device, cpu->buffer, memory, 0));
    MUST(vkMapMemory(cpu->device, memory, 0, VK_WHOLE_SIZE, 0, &cpu->bytes));
}

static void make_layout(Device *cpu) {
    VkDescriptorSetLayoutBinding binding = {.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .descriptorCount = 1,
                                            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayoutCreateInfo bindings =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding);
    VkDescriptorSetLayout set_layout;
    MUST(vkCreateDescriptorSetLayout(cpu->device, &bindings, NULL, &set_layout));
    VkPipelineLayoutCreateInfo layout =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout);
    MUST(vkCreatePipelineLayout(cpu->device, &layout, NULL, &cpu->layout));

    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    VkDescriptorPoolCreateInfo pool =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorSetAllocateInfo set =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layout);
    MUST(vkCreateDescriptorPool(cpu->device, &pool, NULL, &set.descriptorPool));
    MUST(vkAllocateDescriptorSets(cpu->device, &set, &cpu->set));
}

static void load_module(Device *cpu, uint32_t size) {
    VkShaderModuleCreateInfo code =
        INFO(SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = cpu->bytes);
    VkComputePipelineCreateInfo pipeline =
        INFO(COMPUTE_PIPELINE_CREATE_INFO, .layout = cpu->layout,
             .stage = INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                           .pName = "main"));
    vkDestroyPipeline(cpu->device, cpu->pipeline, NULL);
    MUST(vkCreateShaderModule(cpu->device, &code, NULL, &pipeline.stage.module));
    MUST(vkCreateComputePipelines(cpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &cpu->pipeline));
    vkDestroyShaderModule(cpu->device, pipeline.stage.module, NULL);
}

static void dispatch(const Device *cpu, uint32_t size) {
    VkDescriptorBufferInfo range = {.buffer = cpu->buffer, .range = size};
    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .dstSet = cpu->set, .descriptorCount = 1,
             .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &range);
    vkUpdateDescriptorSets(cpu->device, 1, &write, 0, NULL);
    VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = 0);
    MUST(vkBeginCommandBuffer(cpu->commands, &begin));
    vkCmdBindPipeline(cpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, cpu->pipeline);
    vkCmdBindDescriptorSets(cpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, cpu->layout, 0, 1,
                            &cpu->set, 0, NULL);
    vkCmdDispatch(cpu->commands, 1, 1, 1);
    MUST(vkEndCommandBuffer(cpu->commands));
    VkSubmitInfo submit =
        INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cpu->commands);
    MUST(vkQueueSubmit(cpu->queue, 1, &submit, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(cpu->queue));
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
    for (uint32_t header[2]; fread(header, sizeof header, 1, stdin) == 1;) {
        uint32_t size = header[1];
        require(size <= MAX_BYTES && fread(cpu.bytes, 1, size, stdin) == size, "reading a record");
        if (header[0] == RECORD_MODULE)
            load_module(&cpu, size);
        else
            dispatch(&cpu, size);
    }
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
