shader_type spatial;
render_mode unshaded;

#include "dusk.gdshaderinc"

uniform vec3 deep : source_color = vec3(0.04, 0.13, 0.2);

void fragment() {
	vec3 point = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 direction = normalize(point - CAMERA_POSITION_WORLD);
	vec2 slope = vec2(0.0);
	for (float wave = 1.0; wave < 6.0; wave++) {
		vec2 heading = vec2(cos(wave * 2.4), sin(wave * 2.4));
		slope += heading * sin(dot(point.xz + slope * 0.4, heading) * wave * 0.7 + TIME * sqrt(wave));
	}
	// Far waves are flattened, or they would shimmer.
	slope *= 0.04 / (1.0 + length(VERTEX) / 40.0);
	vec3 normal = normalize(vec3(slope.x, 1.0, slope.y));
	float mirrored = 0.1 + 0.7 * pow(1.0 - abs(dot(direction, normal)), 4.0);
	ALBEDO = mix(deep, dusk(reflect(direction, normal)), mirrored);
}
