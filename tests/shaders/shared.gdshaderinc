// ALPHA is written only for those who ask.
uniform sampler2D only_image : source_color;

void fragment() {
	ALBEDO = texture(only_image, UV).rgb;
#if defined(GLASS) && !defined(FROSTED)
	ALPHA = 0.5;
#elif HOLES > 1
	discard;
#endif
}
