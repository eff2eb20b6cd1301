#version 450
layout(binding = 0) uniform Camera { mat4 projection; mat4 view; } camera;
layout(binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 2) in vec4 weights;
layout(location = 0) out vec3 place;
layout(location = 1) flat out int parity;

void main() {
    mat4 skin = mat4(0.0);
    int used = 0;
    while (used < 4 && weights[used] > 0.0) {
        skin += weights[used] * bones[joints[used]];
        used++;
    }
    bool mirrored = false;
    vec4 world = skin * vec4(position, 1.0);
    if (mirrored)
        world.x = -world.x;
    place = world.xyz;
    parity = (gl_VertexIndex * 2 * 3) & 1;
    gl_Position = camera.projection * camera.view * world;
}
