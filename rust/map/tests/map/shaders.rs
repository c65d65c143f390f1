//! Quake 3's shaders.

use glam::{Vec2, Vec3};
use hammerite_map::material::{Blend, Definition, Fill, Shaders, Sides, Visibility};
use hammerite_map::texture::slot;
use hammerite_map::{Entity, Warnings};

use crate::disk::MemoryDisk;
use crate::samples::assert_says;
use crate::textures::{options, paths, with_search};

fn read_file(bytes: &[u8], name: &str) -> (Option<Definition>, Vec<String>) {
    let (mut shaders, mut warnings) = (Shaders::default(), Warnings::default());
    shaders.add("a.shader", bytes, &mut warnings);
    (shaders.get(name, &mut warnings), warnings.lines())
}

/// A semicolon stands for the end of a line.
fn read(body: &str) -> Definition {
    let (definition, warnings) =
        read_file(format!("textures/a/b\n{{\n{}\n}}", body.replace(';', "\n")).as_bytes(), "a/b");
    assert_eq!(warnings, [""; 0]);
    definition.unwrap()
}

#[test]
fn the_parameters_say_what_is_drawn_and_what_is_solid() {
    use {Fill::*, Visibility::*};
    for (parameters, expected) in [
        ("metalsteps", (Drawn, Solid, Some("metal"))),
        ("nodraw nonsolid playerclip", (Undrawn, PlayerClip, None)),
        ("botclip nonsolid nodraw", (Undrawn, MonsterClip, None)),
        ("ladder nodraw playerclip dust", (Undrawn, PlayerClip, Some("ladder"))),
        ("lava nonsolid", (Drawn, Lava, Some("lava"))),
        ("fog nonsolid", (Undrawn, Empty, None)),
        ("SKY", (Sky, Solid, None)),
    ] {
        let surface = read(&parameters.split(' ').map(|it| format!("surfaceparm {it};")).collect::<String>()).surface;
        assert_eq!((surface.visibility, surface.fill, surface.surface_type.as_deref()), expected, "{parameters}");
    }
}

#[test]
fn the_first_stage_says_how_it_blends() {
    let lightmap = "{ map $lightmap; blendFunc filter }";
    for (stages, expected) in [
        ("{ map $lightmap } { map b; blendFunc GL_DST_COLOR GL_ZERO }".to_owned(), (Blend::Opaque, false)),
        ("{ map b }".to_owned(), (Blend::Opaque, true)),
        ("{ map b; rgbGen vertex; alphaFunc GE128 }".to_owned(), (Blend::CutOut(0.5), false)),
        (format!("{{ map b; blendFunc blend }} {lightmap}"), (Blend::Mix, false)),
        (format!("{{ map b; blendFunc GL_ONE GL_ONE }} {lightmap}"), (Blend::Add, true)),
        ("{ map b; blendFunc gl_src_alpha gl_one }".to_owned(), (Blend::AddByAlpha, true)),
        ("{ map b; blendFunc filter }".to_owned(), (Blend::Multiply, true)),
        ("{ map b blendFunc add depthWrite }".to_owned(), (Blend::Add, true)),
        ("{ map c; blendFunc GL_ZERO GL_ONE } { map b }".to_owned(), (Blend::Opaque, true)),
        ("implicitMask b".to_owned(), (Blend::CutOut(0.5), false)),
    ] {
        let paint = read(&stages).paint;
        assert_eq!(((paint.blend, paint.is_unlit), paint.base.images), (expected, vec!["b".to_owned()]), "{stages}");
    }
}

#[test]
fn the_base_is_the_stage_that_looks_like_the_texture() {
    let paint = read(
        "cull disable; { map shine; tcGen environment } { map textures/a/b.tga; blendFunc blend; tcMod scroll 1 0; \
         tcMod scale 2 3; tcMod rotate 9 } { map $lightmap; blendFunc filter } { animMap 4 on off; blendFunc add }",
    )
    .paint;
    assert_eq!((paint.blend, paint.sides, &paint.base.images[0][..]), (Blend::Opaque, Sides::Both, "textures/a/b.tga"));
    let motion = paint.base.motion;
    assert_eq!((motion.scale, motion.scroll, motion.turn), (Vec2::new(2.0, 3.0), Vec2::new(2.0, 0.0), 9.0));
    assert_eq!((paint.glow.images, paint.glow.frame_seconds), (vec!["on".to_owned(), "off".to_owned()], 0.25));
}

#[test]
fn only_a_stage_that_is_added_glows_and_it_keeps_its_colour() {
    let paint =
        read("{ map b } { map c; blendFunc GL_DST_COLOR GL_ONE } { map d; blendFunc add; rgbGen const ( .5 0 0 ) }")
            .paint;
    assert_eq!((paint.glow.images, paint.glow_tint), (vec!["d".to_owned()], Some(Vec3::X * 0.5)));
}

#[test]
fn later_engines_name_their_maps() {
    for (body, is_green_down) in [
        ("{ diffuseMap d; normalMap n; specularMap s; glowMap g }", true),
        ("diffuseMap d; bumpMap n; specularMap s; glowMap g", true),
        ("{ diffuseMap d; normalFormat X Y Z; normalMap n; specularMap s; glowMap g }", false),
        (
            "{ stage diffuseMap; map d } { stage normalMap; map n } { stage specularMap; map s } { map g; blend add }",
            false,
        ),
    ] {
        let paint = read(body).paint;
        let images = [
            paint.base.images,
            paint.glow.images,
            Vec::from_iter(paint.normal_map),
            Vec::from_iter(paint.specular_map),
        ];
        assert_eq!(
            (images.concat().concat(), paint.is_green_down == Some(true), paint.is_unlit),
            ("dgns".to_owned(), is_green_down, false),
            "{body}"
        );
    }
}

#[test]
fn a_sky_has_its_box_and_its_light() {
    let sky =
        read("skyParms env/dusk 512 -; q3map_sunExt .5 .25 0 90 30 60 3 16; q3map_skyLight 80 3; q3map_surfaceLight 7");
    assert_eq!((sky.surface.visibility, sky.skybox.as_deref()), (Visibility::Sky, Some("env/dusk")));
    let sun = sky.light.suns[0];
    assert_eq!(
        (sun.colour, sun.brightness, sun.yaw, sun.elevation, sun.spread),
        (Vec3::new(1.0, 0.5, 0.0), 90.0, 30.0, 60.0, 3.0)
    );
    assert_eq!((sky.light.skylight, sky.light.surface_light), (Some((80.0, 3)), 7.0));
}

#[test]
fn a_file_reads_the_same_however_it_is_typed_or_saved() {
    let clean = "textures/a/{\u{e9}\n{\nsurfaceparm trans\n{\nmap b\nrgbGen const ( 1 0.5 0 )\n}\n}\n";
    let read = |bytes: &[u8]| read_file(bytes, "A/{\u{c9}").0.map(|it| Definition { line: 0, ..it });
    let expected = read(clean.as_bytes());
    assert_eq!(expected.as_ref().unwrap().paint.tint.y, 0.5);
    let typed = "x{}\"textures/a/{\u{e9}\"{ /* } */ SurfaceParm\tTRANS// }\n{map \"b\"\nrgbgen const (1 .5 0)}}";
    let texts = [typed.to_owned(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}")];
    let latin_1 = clean.chars().map(|letter| letter as u8).collect();
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin_1, utf_16]) {
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_mistake_names_its_line_and_the_rest_is_read() {
    let (lamp, warnings) =
        read_file(b"}\nlamp {\nq3map_sun 1 1\nq3map_surfacelight 5\n}\nopen {\nnext { { } }", "lamp");
    assert_eq!((lamp.unwrap().light.surface_light, warnings.len()), (5.0, 3));
    for words in
        ["a.shader:1: this '}' closes", "a.shader:3: \"q3map_sun\" is ignored", "a.shader:6: this shader lacks"]
    {
        assert_says(&warnings, words);
    }
    assert_eq!(read_file(b"shader_type spatial;\nvoid vertex() { if (a) { if (b) { } } }", "vertex()"), (None, vec![]));
}

#[test]
fn the_images_are_found_beside_the_texture_folder_in_any_format() {
    let script = "textures/a/lamp {\nqer_editorimage textures/a/small.tga\n{ map textures/a/b.tga } { map gfx/glow\nblendfunc add } }\n\
                  textures/a/lost {\nqer_editorimage textures/a/small.tga\n{ map nothing } }";
    let images = ["res://textures/a/b.jpg", "res://textures/a/b_normal.png", "res://textures/a/b_gloss.jpg"];
    let disk =
        MemoryDisk::of_empty_files(&images).with("res://textures/a/small.png", "").with("res://gfx/glow.png", "");
    let disk = disk.with("res://Scripts/A.SHADER", script).with("res://Scripts/other.shader.txt", "}");
    let [lamp, lost] =
        with_search(&disk, &options(), "", |search| ["a/lamp", "textures/a/lost"].map(|name| search.find(name)));
    assert_eq!((paths(&lamp), paths(&lost)), (vec![images[0]], vec!["res://textures/a/small.png"]));
    let slots: Vec<_> = lamp.maps.iter().map(|(slot, _)| slot.as_str()).collect();
    assert_eq!(slots, [slot::EMISSION, slot::EDITOR, "normal", slot::SPECULAR]);
}

#[test]
fn a_download_cannot_name_an_image_elsewhere() {
    let disk = MemoryDisk::of_empty_files(&["/home/photo.png"]);
    let disk = disk.with("/maps/scripts/a.shader", "a { { map ../home/photo } }\nb { { map /home/photo } }");
    for found in with_search(&disk, &options(), "", |search| ["a", "b"].map(|name| search.find(name))) {
        assert_eq!((found.definition.is_some(), found.frames.len()), (true, 0));
    }
}

#[test]
fn terrain_has_the_layers_that_its_entity_names() {
    let script = "land { q3map_terrain\nsurfaceparm nodraw }\nhill_1 { q3map_tcGen ivector ( 64 0 0 ) ( 0 32 0 )\n{ map rock } }";
    let disk = MemoryDisk::of_empty_files(&["/art/hill_0.png", "/art/rock.png", "/maps/hill.pcx"]);
    let (disk, mut group) = (disk.with("/art/scripts/a.shader", script), Entity::new("func_group"));
    for (key, value) in [("alphamap", "hill.pcx"), ("layers", "2"), ("shader", "hill")] {
        group.properties.set(key, value);
    }
    let found = with_search(&disk, &options(), "", |search| search.find_terrain("land", &group));
    assert_eq!(
        Vec::from_iter(found.maps.iter().map(|(_, path)| path)),
        ["/art/hill_0.png", "/art/rock.png", "/maps/hill.pcx"]
    );
    assert_eq!(found.terrain.unwrap().layers[1].paint.projected_size, Some(Vec2::new(64.0, 32.0)));
    assert_eq!(found.definition.unwrap().surface.visibility, Visibility::Drawn);
}
