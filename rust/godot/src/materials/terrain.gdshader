// Blends the layers that an index map chooses. That map is stretched over the terrain, as seen from above.
shader_type spatial;

uniform sampler2DArray layers : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
uniform int last_layer;
uniform sampler2D index_map : filter_nearest, repeat_disable;
uniform float index_scale;
// The lowest corner and the size, in metres along the map's X and Y.
uniform vec4 bounds;
// The metres that one repeat of each layer covers. With 0, it follows the face's own alignment.
uniform vec2 repeats[16];

varying vec2 place;

void vertex() {
	place = VERTEX.zx;
}

void fragment() {
	ivec2 last = textureSize(index_map, 0) - 1;
	vec2 share = clamp((place - bounds.xy) / bounds.zw, 0.0, 1.0);
	vec2 texel = vec2(share.x, 1.0 - share.y) * vec2(last);
	vec3 sum = vec3(0.0);
	for (int corner = 0; corner < 4; corner++) {
		ivec2 offset = ivec2(corner % 2, corner / 2);
		float index = texelFetch(index_map, min(ivec2(texel) + offset, last), 0).r;
		int layer = min(int(round(index * 255.0) * index_scale), last_layer);
		vec2 weights = 1.0 - abs(fract(texel) - vec2(offset));
		bool is_projected = repeats[layer].x != 0.0;
		vec2 uv = is_projected ? place : UV;
		vec2 scale = is_projected ? 1.0 / repeats[layer] : vec2(1.0);
		// The layer may differ from pixel to pixel, so the mipmap cannot be left to the UVs of the neighbours.
		vec2 across = mix(dFdx(UV), dFdx(place), float(is_projected)) * scale;
		vec2 down = mix(dFdy(UV), dFdy(place), float(is_projected)) * scale;
		vec3 colour = textureGrad(layers, vec3(uv * scale, float(layer)), across, down).rgb;
		sum += colour * weights.x * weights.y;
	}
	ALBEDO = sum;
	SPECULAR = 0.0;
}
