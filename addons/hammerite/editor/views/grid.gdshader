// Covers the view, and draws the grid on every surface, or on the ground plane where there is none.
shader_type spatial;
render_mode unshaded, depth_test_disabled, depth_draw_never, cull_disabled, fog_disabled;

uniform sampler2D depths : hint_depth_texture, filter_nearest;
uniform mat4 to_map;
// In metres.
uniform float spacing = 0.5;
uniform bool is_lit = false;

void vertex() {
	POSITION = vec4(VERTEX.xy, 1.0, 1.0);
}

// Lines fade out before they get too dense. A face shows none of the lines that are parallel to it.
float lines(vec3 cells, vec3 normal) {
	vec3 pixel = max(fwidth(cells), 1e-6);
	vec3 near = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / pixel, 1.0);
	near *= (1.0 - smoothstep(0.06, 0.2, pixel)) * step(abs(normal), vec3(0.95));
	return max(near.x, max(near.y, near.z));
}

void fragment() {
	float depth = texture(depths, SCREEN_UV).r;
	bool is_sky = depth < 1e-7;
	vec3 ndc = vec3(SCREEN_UV * 2.0 - 1.0, is_sky ? 0.5 : depth);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ndc.z = ndc.z * 2.0 - 1.0;
#endif
	vec4 view_position = INV_PROJECTION_MATRIX * vec4(ndc, 1.0);
	mat4 from_view = to_map * INV_VIEW_MATRIX;
	vec3 ray = mat3(from_view) * (view_position.xyz / view_position.w);
	float ray_scale = is_sky ? -from_view[3].y / ray.y : 1.0;
	vec3 point = from_view[3].xyz + ray * clamp(ray_scale, 0.0, 1e6);
	vec3 normal = is_sky ? vec3(0.0, 1.0, 0.0) : normalize(cross(dFdx(ray), dFdy(ray)) + 1e-12);
	float line = max(lines(point / spacing, normal) * 0.6, lines(point / spacing / 8.0, normal));
	line *= ray_scale > 0.0 ? (is_lit ? 0.07 : 0.16) : 0.0;
	// In the unlit view, only this shading tells a floor from a wall.
	float shade = is_lit || is_sky ? 0.0 : dot(normal * normal, vec3(0.34, 0.0, 0.18));
	ALPHA = clamp(line + shade, 0.0, 1.0);
	ALBEDO = vec3(line / max(line + shade, 1e-4));
}
