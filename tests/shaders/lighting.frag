#version 450
struct Lamp { vec3 position; float reach; vec4 tint; };
layout(set = 1, binding = 5) uniform Scene { mat4 view; Lamp lamps[4]; int mode; } scene;
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 shine(Lamp lamp, vec3 facing) {
    vec3 toward = lamp.position - place;
    float fade = clamp(1.0 - length(toward) / lamp.reach, 0.0, 1.0);
    return lamp.tint.rgb * fade * max(dot(facing, normalize(toward)), 0.0);
}

void main() {
    vec4 surface = texture(albedo, uv);
    if (surface.a < 0.5)
        discard;
    float ambient = 0.25;
    vec3 light = vec3(ambient * 2.0, ambient, 0.0);
    for (int i = 0; i < 4; i++)
        light += shine(scene.lamps[i], normalize(normal));
    switch (scene.mode) {
    case 1: light = light.bgr; break;
    case 2: light = pow(light, vec3(1.0 / 2.2));
    default: light *= scene.lamps[2].tint.z;
    }
    color = vec4(surface.rgb * light, 1.0);
}
