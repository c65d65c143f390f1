shader_type sky;

#include "dusk.gdshaderinc"

void sky() {
	// One cell in a hundred has a star.
	vec3 point = EYEDIR * 90.0;
	float chance = fract(sin(dot(floor(point), vec3(12.99, 78.23, 37.72))) * 43758.5);
	float star = smoothstep(0.99, 1.0, chance) * (1.0 - smoothstep(0.0, 0.25, length(fract(point) - 0.5)));
	COLOR = dusk(EYEDIR) + star * smoothstep(0.15, 0.5, EYEDIR.y);
}
