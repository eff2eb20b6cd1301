#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint total; uint count; uint items[]; } data;
shared uint partial[64];

uint scramble(uint x) {
    uint rounds = 3u;
    do {
        x = (x ^ (x >> 16u)) * 0x45d9f3bu;
    } while (--rounds != 0u);
    return x % 256u;
}

void main() {
    uint lane = gl_LocalInvocationID.x;
    uint sum = 0u;
    for (uint i = lane; i < data.count; i += 64u) {
        if (data.items[i] == 0u)
            continue;
        if (data.items[i] > 1000000u)
            break;
        sum += scramble(data.items[i]);
    }
    partial[lane] = sum;
    for (uint stride = 32u; stride > 0u; stride >>= 1u) {
        barrier();
        if (lane < stride)
            partial[lane] += partial[lane + stride];
    }
    if (lane == 0u)
        atomicAdd(data.total, partial[0]);
}
