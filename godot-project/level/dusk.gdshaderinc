// The colour of the sky, for the sky itself and for the sea that reflects it.

uniform vec3 zenith : source_color = vec3(0.06, 0.1, 0.27);
uniform vec3 middle : source_color = vec3(0.22, 0.29, 0.52);
uniform vec3 horizon : source_color = vec3(0.8, 0.52, 0.5);
uniform vec3 sunset : source_color = vec3(1.0, 0.68, 0.34);

// This is opposite to the `angles` of the map's light_environment.
const vec3 TO_SUN = vec3(-0.45, 0.31, -0.84);

vec3 dusk(vec3 direction) {
	float height = max(direction.y, 0.0);
	float sunward = max(dot(direction, TO_SUN), 0.0);
	vec3 low = mix(horizon, sunset, sunward * sunward);
	vec3 high = mix(middle, zenith, smoothstep(0.1, 0.7, height));
	return mix(high, low, exp(-height * mix(8.0, 3.0, sunward))) + sunset * pow(sunward, 60.0) * 0.6;
}
