// Mixes two textures by the blend of terrain.
shader_type spatial;

// Shown where the blend is 0. Its size is the one that the texture is aligned by.
uniform sampler2D albedo_texture : source_color, filter_linear_mipmap_anisotropic;
// Shown where the blend is 1.
uniform sampler2D second_texture : source_color, filter_linear_mipmap_anisotropic;

void fragment() {
	ALBEDO = mix(texture(albedo_texture, UV).rgb, texture(second_texture, UV).rgb, COLOR.a);
	SPECULAR = 0.0;
}
