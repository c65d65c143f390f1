// A matte material whose UVs scroll, or sway as those of Quake's liquids do. The words in capitals that Godot does not
// know are replaced to match the material that it stands for.
shader_type spatial;
render_mode diffuse_burley MORE_MODES;

uniform sampler2D albedo_texture : source_color, SAMPLER_FILTER, repeat_enable;
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLER_FILTER, repeat_enable;
uniform sampler2D normal_texture : hint_normal, SAMPLER_FILTER, repeat_enable;
uniform sampler2D roughness_texture : hint_default_white, SAMPLER_FILTER, repeat_enable;
uniform vec4 albedo_color : source_color;
uniform vec3 emission : source_color;
uniform float emission_energy;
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

void fragment() {
	// The period divides the hour after which TIME starts again.
	vec2 uv = UV * uv1_scale.xy + uv1_offset.xy;
	uv += ripple * 0.125 * sin(uv.yx * PI + TIME * TAU / 6.0);
	uv.x -= fract(TIME * scroll);
	vec4 albedo = albedo_color * texture(albedo_texture, uv);
	ALBEDO = albedo.rgb;
	EMISSION = (emission + texture(emission_texture, uv).rgb) * emission_energy;
	ROUGHNESS = roughness * dot(texture(roughness_texture, uv), roughness_channel);
	METALLIC = metallic;
	SPECULAR = specular;
	MORE_OUTPUTS
}
