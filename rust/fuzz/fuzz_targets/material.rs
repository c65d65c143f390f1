#![no_main]

use hammerite_map::Warnings;
use hammerite_map::material::{Definition, Shaders, read_vmt};

fn check(Definition { paint, light, .. }: &Definition) {
    for motion in [paint.base.motion, paint.glow.motion] {
        assert!(motion.scale.is_finite() && motion.scroll.is_finite() && motion.turbulence.is_finite());
    }
    assert!(paint.tint.is_finite() && paint.base.frame_seconds.is_finite());
    assert!(light.surface_light.is_finite() && light.suns.iter().all(|sun| sun.colour.is_finite()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut shaders, mut warnings) = (Shaders::default(), Warnings::default());
    shaders.add("a.shader", bytes, &mut warnings);
    for name in shaders.names() {
        shaders.get(name, &mut warnings).inspect(check);
    }
    // The second half of the input is whatever a patch includes.
    let include = |name: &str| Some((name.to_owned(), bytes[bytes.len() / 2..].to_vec()));
    _ = read_vmt("a.vmt", bytes, include, &mut warnings).inspect(check);
});
