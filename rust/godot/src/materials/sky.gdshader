// Paints a face by the direction in which it is seen, so that it seems infinitely far away.
shader_type spatial;
render_mode unshaded, fog_disabled;

uniform sampler2D image : source_color, filter_linear, repeat_enable;
// Quake's skies are two square layers side by side: clouds on the left, with black for holes.
uniform bool layered;
// Its alpha is how far it covers the sky.
uniform vec4 fog : source_color = vec4(0.0);

vec3 layer(vec2 uv, float half_index) {
	float inset = 1.0 / float(textureSize(image, 0).x);
	float u = (clamp(fract(uv.x), inset, 1.0 - inset) + half_index) * 0.5;
	return textureLod(image, vec2(u, uv.y), 0.0).rgb;
}

void fragment() {
	vec3 direction = (INV_VIEW_MATRIX * vec4(VERTEX, 0.0)).xyz;
	// A flattened dome.
	vec2 uv = normalize(direction * vec3(1.0, 3.0, 1.0)).zx * 3.0;
	if (layered) {
		vec3 clouds = layer(uv + TIME / 8.0, 0.0);
		float cover = smoothstep(0.0, 0.01, clouds.r + clouds.g + clouds.b);
		ALBEDO = mix(layer(uv + TIME / 16.0, 1.0), clouds, cover);
	} else {
		ALBEDO = textureLod(image, uv * 0.5, 0.0).rgb;
	}
	ALBEDO = mix(ALBEDO, fog.rgb, fog.a);
}
