//! Source's `.vmt` and `.vtf` files.

use std::sync::Arc;

use glam::{Vec2, Vec4};
use hammerite_map::Warnings;
use hammerite_map::files::Finder;
use hammerite_map::material::{Blend, Definition, Fill, Visibility};
use hammerite_map::texture::{Raster, find_sky, slot};

use crate::disk::MemoryDisk;
use crate::samples::assert_says;
use crate::textures::{options, paths, with_search};

fn define(disk: &MemoryDisk) -> (Option<Arc<Definition>>, Vec<String>) {
    with_search(disk, &options(), "", |search| (search.definition("BRICK/WALL"), search.warnings.lines()))
}

fn disk(text: impl Into<Vec<u8>>) -> MemoryDisk {
    MemoryDisk::default().with("/art/materials/brick/wall.vmt", text)
}

fn read(text: impl Into<Vec<u8>>) -> Arc<Definition> {
    let (definition, warnings) = define(&disk(text));
    assert_eq!(warnings, [""; 0]);
    definition.unwrap()
}

#[test]
fn a_material_names_its_images() {
    let text = r#"WorldVertexTransition { $basetexture "Brick\A" $basetexture2 brick/b.vtf $bumpmap brick/n }"#;
    let disk = ["a.vtf", "a.png", "b.vtf", "n.vtf"]
        .iter()
        .fold(disk(text), |disk, name| disk.with(&format!("/art/materials/brick/{name}"), ""));
    let found = with_search(&disk, &options(), "", |search| search.find("brick/wall"));
    assert_eq!(paths(&found), ["/art/materials/brick/a.vtf"]);
    assert_eq!(Vec::from_iter(found.maps.iter().map(|(slot, _)| slot)), [slot::NORMAL, slot::SECOND]);
}

#[test]
fn its_keys_say_how_it_blends_and_what_it_is() {
    use {Fill::*, Visibility::*};
    for (keys, expected) in [
        ("$translucent 1 $surfaceprop Glass", (Blend::Mix, Drawn, Solid, Some("glass"))),
        ("$alphatest 1 $alphatestreference .25 %compilenonsolid 1", (Blend::CutOut(0.25), Drawn, Empty, None)),
        ("$additive 1 %compilenodraw 0", (Blend::Add, Drawn, Solid, None)),
        ("%compileWater 1", (Blend::Opaque, Drawn, Water, Some("water"))),
        ("%compilesky 1", (Blend::Opaque, Sky, Solid, None)),
        ("%playerclip 1 %compileladder 1", (Blend::Opaque, Undrawn, PlayerClip, Some("ladder"))),
    ] {
        let Definition { paint, surface, .. } = &*read(format!("LightmappedGeneric {{ {keys} }}"));
        assert_eq!(
            (paint.blend, surface.visibility, surface.fill, surface.surface_type.as_deref()),
            expected,
            "{keys}"
        );
    }
    let water = read(r#"Water { $fogcolor "{0 255 0}" }"#);
    assert_eq!((water.paint.is_plain, water.paint.tint), (true, Vec4::new(0.0, 1.0, 0.0, 0.75)));
}

#[test]
fn it_reads_the_same_however_it_is_typed_or_saved() {
    let clean = "\"LightmappedGeneric\"\n{\n\"$color\" \"[1 0.5 0]\"\n\"$selfillum\" \"1\"\n\"Proxies\" { \"TextureScroll\" {\n\
                 \"texturescrollvar\" \"$basetexturetransform\" \"texturescrollrate\" \"2\" } } }";
    let expected = read(clean);
    assert_eq!(
        (expected.paint.tint.y, expected.paint.is_self_lit, expected.paint.base.motion.scroll),
        (0.5, true, Vec2::X * 2.0)
    );
    let typed =
        format!("// A wall\n{}", clean.replace('"', "").to_uppercase().replace("ILLUM 1", "ILLUM 1 [!$X360] // Lit"));
    let utf_16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [typed.into_bytes(), format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), utf_16] {
        assert_eq!(read(bytes), expected);
    }
}

#[test]
fn only_what_is_meant_for_a_pc_counts() {
    for keys in [
        "$basetexture no [$X360]\n$basetexture yes [!$X360 && !$PS3]",
        "$basetexture no >=DX90 { $basetexture yes } <DX90 { $basetexture no }",
        "LightmappedGeneric_DX8 { $basetexture no } LightmappedGeneric_DX9 { $basetexture yes }",
        "$basetexture no \"360?$basetexture\" no \"GPU>=1?$basetexture\" yes",
        "replace [$X360] { $basetexture no } /* $basetexture no */ $basetexture yes// no\n",
    ] {
        assert_eq!(read(format!("LightmappedGeneric {{ {keys} }}")).paint.base.images, ["yes"], "{keys}");
    }
    let proxy = |name: &str, rate: u8| {
        format!("TextureScroll {{ texturescrollvar ${name}transform texturescrollrate {rate} }}")
    };
    let water = read(format!(
        "Water {{ $basetexture _rt_Water Proxies {{ {} {} }} }}",
        proxy("bump", 5),
        proxy("basetexture", 2)
    ));
    assert_eq!((water.paint.is_plain, water.paint.base.motion.scroll), (true, Vec2::X * 2.0));
}

#[test]
fn a_missing_image_is_named_with_its_material() {
    let disk = disk("LightmappedGeneric { $basetexture a $bumpmap b }");
    let warnings = with_search(&disk, &options(), "", |search| (search.find("brick/wall"), search.warnings.lines())).1;
    assert_says(&warnings, "wall.vmt:1: the image \"a\" is missing");
    assert_says(&warnings, "wall.vmt:1: the image \"b\" is missing");
}

#[test]
fn a_patch_changes_what_it_includes() {
    let patch = r#"patch { include "materials/base.vmt" replace { $basetexture new } insert { $nocull 1 } }"#;
    let base = "LightmappedGeneric { $basetexture old $surfaceprop tile }";
    let definition = define(&disk(patch).with("/art/materials/base.vmt", base)).0.unwrap();
    assert_eq!(
        (&definition.paint.base.images[0][..], definition.surface.surface_type.as_deref()),
        ("new", Some("tile"))
    );
    assert_eq!(definition.files.len(), 2);
    assert_says(&define(&disk(patch)).1, "wall.vmt:1: the material \"materials/base.vmt\" that it includes is missing");
    assert_says(&define(&disk("patch { include brick/wall }")).1, "it includes itself");
}

#[test]
fn a_mistake_names_its_line_and_what_came_before_it_counts() {
    let (definition, warnings) = define(&disk("UnlitGeneric {\n$basetexture a\n$alpha }"));
    assert_eq!(definition.unwrap().paint.base.images, ["a"]);
    assert_says(&warnings, "wall.vmt:3: expected a value");
}

#[test]
fn the_sides_of_a_sky_may_share_an_image() {
    let disk = MemoryDisk::of_empty_files(&["/art/materials/skybox/side.vtf"]);
    let disk = disk.with("/art/materials/skybox/daylf.vmt", "Sky { $basetexture skybox/side }");
    let options = options();
    let sides =
        find_sky(&mut Finder::new(&disk, "", &options.folders, false), &options, "day", &mut Warnings::default());
    assert_eq!(sides[1].as_deref(), Some("/art/materials/skybox/side.vtf"));
}

/// An image of 2 by 2 pixels, with two frames and two mipmaps. `smaller` is the bytes in a frame of the small one.
fn vtf(minor: u8, format: u8, smaller: usize, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; 96];
    bytes[..4].copy_from_slice(b"VTF\0");
    let thumbnail = [(57, 13), (61, 4), (62, 4)];
    let resources = [(68, 2), (80, 1), (84, 96), (88, 0x30), (92, 104)];
    for (at, byte) in [(4, 7), (8, minor), (12, 96), (16, 2), (18, 2), (24, 2), (52, format), (56, 2), (63, 1)]
        .into_iter()
        .chain(thumbnail)
        .chain(resources)
    {
        bytes[at] = byte;
    }
    [&bytes, &vec![9; 8 + 2 * smaller][..], pixels].concat()
}

#[test]
fn an_image_gives_the_largest_mipmap_of_its_first_frame() {
    let red_block = [0, 0xF8, 0, 0xF8, 0, 0, 0, 0];
    for minor in [1, 2, 5] {
        for (format, smaller, pixels, expected) in [
            (3, 3, [1, 2, 3].repeat(4), [3, 2, 1, 255]),
            (12, 4, [1, 2, 3, 4].repeat(4), [3, 2, 1, 4]),
            (17, 2, [0x1F, 0].repeat(4), [0, 0, 255, 255]),
            (13, 8, red_block.to_vec(), [255, 0, 0, 255]),
            (15, 16, [[77, 77, 0, 0, 0, 0, 0, 0], red_block].concat(), [255, 0, 0, 77]),
        ] {
            let bytes = vtf(minor, format, smaller, &pixels);
            assert_eq!(Raster::decode("a.VTF", &bytes).unwrap().rgba, expected.repeat(4), "{minor}: {format}");
            assert!((0..bytes.len()).all(|length| Raster::decode("a.vtf", &bytes[..length]).is_err()));
        }
    }
    assert_eq!(
        Raster::decode("a.vtf", &vtf(2, 24, 8, &[])).err().unwrap(),
        "has pixels of the format 24, which cannot be read"
    );
}
