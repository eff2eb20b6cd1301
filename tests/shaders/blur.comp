#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int TAPS = 8;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(push_constant) uniform Pass { ivec2 direction; float sigma; } pass;

float weight(int tap) {
    float distance = float(tap - TAPS / 2);
    return exp(-distance * distance / (2.0 * pass.sigma * pass.sigma));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        sum += weight(tap) * imageLoad(source, pixel + pass.direction * (tap - TAPS / 2));
        total += weight(tap);
    }
    imageStore(target, pixel, sum / total);
}
