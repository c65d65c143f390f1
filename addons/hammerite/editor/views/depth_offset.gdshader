// Moves lines and tints toward the camera, so that they do not z-fight with the surface under them.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, depth_draw_never, fog_disabled;

uniform vec4 tint : source_color = vec4(1.0);

void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.996;
}

void fragment() {
	ALBEDO = tint.rgb * (OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2)));
	ALPHA = tint.a * COLOR.a;
}
