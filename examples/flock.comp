// Birds that steer by their neighbours. flock.spvasm is glslang's unoptimised output for this.
#version 450
layout(local_size_x = 32) in;

struct Bird { vec3 place; uint kind; vec3 speed; float age; };
layout(binding = 0) uniform World { mat4 wind; vec4 walls[6]; float step; int count; } world;
layout(binding = 1) readonly buffer Before { Bird birds[]; } before;
layout(binding = 2) writeonly buffer After { Bird birds[]; } after;
shared vec3 places[32];

uint scramble(uint word) {
    uint shift = 4;
    word = (word ^ (word >> (shift * 4))) * 2654435761u;
    return (word + 7) + 12;
}

vec3 from_walls(vec3 place) {
    vec3 push = vec3(0);
    float margin = 0.5;
    for (int side = 0; side < 6; side++) {
        float gap = dot(world.walls[side].xyz, place) + world.walls[side].w;
        if (gap < margin * 2.0)
            push += world.walls[side].xyz / max(gap, 0.01);
    }
    return push;
}

void main() {
    uint self = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex;
    Bird bird = before.birds[self];
    vec3 middle = vec3(0);
    int near = 0;
    for (int first = 0; first < world.count; first += 32) {
        places[lane] = before.birds[first + int(lane)].place;
        barrier();
        for (int other = 0; other < 32; other++) {
            if (distance(places[other], bird.place) < 3.0) {
                middle += places[other];
                near++;
            }
        }
        barrier();
    }
    vec3 pull = from_walls(bird.place);
    if (near > 1)
        pull += normalize(middle / float(near) - bird.place);
    else
        pull.y -= float(scramble(self) & 255u) / 255.0;
    bird.speed = clamp(bird.speed + (world.wind * vec4(pull, 1)).xyz * world.step, -4.0, 4.0);
    bird.place += bird.speed * world.step;
    bird.age += world.step;
    after.birds[self] = bird;
}
