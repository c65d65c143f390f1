// A material whose UVs scroll, turn, or sway as those of Quake's liquids do. The words in capitals that Godot does not
// know are replaced to match the material that it stands for.
shader_type spatial;
render_mode diffuse_burley MORE_MODES;

uniform sampler2D albedo_texture : source_color, SAMPLER_FILTER, repeat_enable;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLER_FILTER, repeat_enable;
uniform sampler2D normal_texture : hint_normal, SAMPLER_FILTER, repeat_enable;
uniform sampler2D roughness_texture : hint_default_white, SAMPLER_FILTER, repeat_enable;
uniform sampler2D second_texture : source_color, SAMPLER_FILTER, repeat_enable;
uniform vec4 albedo_color : source_color;
uniform vec3 emission : source_color;
uniform float emission_energy;
uniform bool emission_multiplies;
uniform float normal_scale;
uniform vec4 roughness_channel;
uniform float roughness;
uniform float metallic;
uniform float specular;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float alpha_scissor_threshold;
uniform float ripple;
// Widths of the texture in a second.
uniform float scroll;
// How each image moves. The first vector has its scale, and the repeats that it scrolls in a second. The second has the
// amplitude and the frequency of its turbulence, its turns in a second, and 1 if it does not repeat as it turns.
uniform vec4 albedo_linear = vec4(1.0, 1.0, 0.0, 0.0);
uniform vec4 albedo_waves = vec4(0.0);
uniform bool albedo_reflects = false;
uniform bool emission_moves_alone = false;
uniform vec4 emission_linear = vec4(1.0, 1.0, 0.0, 0.0);
uniform vec4 emission_waves = vec4(0.0);
uniform bool emission_reflects = false;

vec2 moved(vec2 uv, vec4 linear, vec4 waves) {
	uv *= linear.xy;
	if (waves.z != 0.0) {
		float angle = -TAU * fract(TIME * waves.z);
		vec2 from_middle = (waves.w > 0.0 ? fract(uv) : uv) - 0.5;
		uv = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * from_middle + 0.5;
		uv = waves.w > 0.0 ? clamp(uv, 0.005, 0.995) : uv;
	}
	uv += waves.x * sin(uv.yx * PI * 0.25 + TAU * fract(TIME * waves.y));
	return uv + fract(TIME * linear.zw);
}

void fragment() {
	vec2 reflected = 0.5 + vec2(0.5, -0.5) * (mat3(INV_VIEW_MATRIX) * reflect(-VIEW, NORMAL)).xy;
	vec2 uv = moved((albedo_reflects ? reflected : UV) * uv1_scale.xy + uv1_offset.xy, albedo_linear, albedo_waves);
	// The period divides the hour after which TIME starts again.
	uv += ripple * 0.125 * sin(uv.yx * PI + TIME * TAU / 6.0);
	uv.x -= fract(TIME * scroll);
	vec4 albedo = albedo_color * texture(albedo_texture, uv);
	ALBEDO = albedo.rgb;
	vec2 own_uv = moved(emission_reflects ? reflected : UV, emission_linear, emission_waves);
	vec3 glow = texture(emission_texture, emission_moves_alone ? own_uv : uv).rgb;
	glow = (emission_multiplies ? emission * glow : emission + glow) * emission_energy;
	EMISSION = glow;
	ROUGHNESS = roughness * dot(texture(roughness_texture, uv), roughness_channel);
	METALLIC = metallic;
	SPECULAR = specular;
	MORE_OUTPUTS
}
