uniform sampler2D rt : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D lf : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D bk : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D ft : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D up : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D dn : source_color, hint_default_black, filter_linear, repeat_disable;
// Source's sides are often half as tall as they are wide, and then end at the horizon.
uniform float side_aspect = 1.0;

// `place` runs from -1 to 1, rightward and upward.
vec2 skybox_uv(vec2 place, float aspect) {
	return vec2(1.0 + place.x, (1.0 - place.y) * aspect) * 0.5;
}

// `direction` is in the level's space.
vec3 skybox(vec3 direction) {
	vec3 size = abs(direction.zxy);
	// A point on the box, in the map's axes.
	vec3 p = direction.zxy / max(size.x, max(size.y, size.z));
	if (size.x >= size.y && size.x >= size.z) {
		vec2 uv = skybox_uv(vec2(-p.y * p.x, p.z), side_aspect);
		return p.x > 0.0 ? textureLod(rt, uv, 0.0).rgb : textureLod(lf, uv, 0.0).rgb;
	}
	if (size.y >= size.z) {
		vec2 uv = skybox_uv(vec2(p.x * p.y, p.z), side_aspect);
		return p.y > 0.0 ? textureLod(bk, uv, 0.0).rgb : textureLod(ft, uv, 0.0).rgb;
	}
	vec2 uv = skybox_uv(vec2(-p.y, -p.x * p.z), 1.0);
	return p.z > 0.0 ? textureLod(up, uv, 0.0).rgb : textureLod(dn, uv, 0.0).rgb;
}
