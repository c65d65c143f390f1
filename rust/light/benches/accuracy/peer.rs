//! Bakes with ericw-tools, and reads the lightmaps of the world from its BSP29 file.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use glam::{DVec2, DVec3, DVec4, USizeVec2, Vec3};

use crate::level::SPACE;
use crate::readings::Readings;

/// Texels of a texture along a luxel.
const LUXEL: f64 = 16.0;
/// In a texinfo's flags: it has no lightmap.
const SPECIAL: i32 = 1;

pub fn int(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

fn short(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

pub fn floats<const N: usize>(bytes: &[u8], at: usize) -> [f64; N] {
    std::array::from_fn(|index| f32::from_bits(int(bytes, at + index * 4) as u32).into())
}

pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stdout));
}

/// Returns a WAD with a grey image for each of a map's textures, as our bake has. Without an image, the compiler drops
/// a texture's name, and with it the sky and the `_surface` lights.
fn grey_wad(map: &Path) -> Vec<u8> {
    const SIDE: u32 = 16;
    /// In Quake's palette.
    const GREY: u8 = 9;
    let document = hammerite_map::read(&hammerite_map::files::Disk, map.to_str().unwrap()).unwrap().document;
    let faces = document.entities.iter().flat_map(|it| &it.brushes).flat_map(|it| &it.faces);
    let names: BTreeSet<String> = faces.map(|face| face.texture.to_lowercase()).collect();
    let (mut lumps, mut directory) = (Vec::new(), Vec::new());
    let numbers = |all: &[u32]| all.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<u8>>();
    for name in &names {
        let (name, size): (Vec<u8>, _) = (name.bytes().take(15).chain([0; 16]).take(16).collect(), 40 + 340);
        directory.extend([numbers(&[12 + lumps.len() as u32, size, size, b'D'.into()]), name.clone()].concat());
        lumps.extend([name, numbers(&[SIDE, SIDE, 40, 296, 360, 376]), vec![GREY; 340]].concat());
    }
    [b"WAD2".to_vec(), numbers(&[names.len() as u32, 12 + lumps.len() as u32]), lumps, directory].concat()
}

/// `more` are further options for `light`.
pub fn read(tools: &Path, map: &Path, bounces: u32, more: &[&str]) -> Readings {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (copy, compiled) = (folder.join("peer.map"), folder.join("peer.bsp"));

    let text = String::from_utf8_lossy(&std::fs::read(map).unwrap()).replacen(
        "\"wad\"",
        "\"wad\" \"peer.wad\"\n\"_unused\"",
        1,
    );
    std::fs::write(&copy, text).unwrap();
    std::fs::write(folder.join("peer.wad"), grey_wad(map)).unwrap();
    run(Command::new(tools.join("qbsp")).current_dir(folder).arg(&copy));
    run(Command::new(tools.join("light"))
        .current_dir(folder)
        .args(["-lit", "-bounce", &bounces.to_string()])
        .args(more)
        .arg(&compiled));
    // The colours follow a header of eight bytes.
    readings(&std::fs::read(&compiled).unwrap(), &std::fs::read(compiled.with_extension("lit")).unwrap()[8..])
}

/// Blends the four texels around `at`.
pub fn filtered(at: DVec2, texel: impl Fn(DVec2) -> f32) -> f32 {
    let weight = |step: DVec2| (1.0 - (at - at.floor() - step).abs()).element_product() as f32;
    [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| texel(at.floor() + step) * weight(step)).iter().sum()
}

fn readings(bsp: &[u8], colours: &[u8]) -> Readings {
    assert_eq!(int(bsp, 0), 29);
    let lump = |number: usize| &bsp[int(bsp, 4 + number * 8) as usize..][..int(bsp, 8 + number * 8) as usize];
    let [textures, vertices, texinfos, faces, edges, face_edges, models] = [2, 3, 6, 7, 12, 13, 14].map(lump);
    let mut readings = Readings::default();
    // With `-world_units_per_luxel`, this extra lump has the size, the offset and the axes of each face's lightmap.
    let own_grids =
        bsp.windows(12).position(|name| name == b"DECOUPLED_LM").map(|at| &bsp[int(bsp, at + 24) as usize..]);
    for (number, face) in faces.chunks(20).enumerate().skip(int(models, 56) as usize).take(int(models, 60) as usize) {
        let texinfo = &texinfos[short(face, 10) * 40..];
        let name = textures.get(int(textures, 4 + int(texinfo, 32) as usize * 4) as usize);
        if int(texinfo, 36) & SPECIAL != 0 || name == Some(&b'*') {
            continue;
        }
        let corner = |index: usize| {
            let edge = int(face_edges, (int(face, 4) as usize + index) * 4);
            let vertex = short(edges, edge.unsigned_abs() as usize * 4 + usize::from(edge < 0) * 2);
            DVec3::from(floats(vertices, vertex * 12))
        };
        let points: Vec<DVec3> = (0..short(face, 8)).map(corner).collect();
        // Rounded as the compiler rounds them, or a lightmap could be taken for a luxel wider.
        let project = |axes: &[u8], point: &DVec3| {
            DVec2::from([0, 16].map(|at| f64::from(DVec4::from(floats(axes, at)).dot(point.extend(1.0)) as f32)))
        };
        let (coords, size, offset): (Vec<DVec2>, _, _) = match own_grids.map(|grids| &grids[number * 40..]) {
            Some(grid) => {
                let coords = points.iter().map(|point| project(&grid[8..], point)).collect();
                (coords, USizeVec2::new(short(grid, 0), short(grid, 2)), int(grid, 4))
            }
            None => {
                let coords = || points.iter().map(|point| project(texinfo, point) / LUXEL);
                let [min, max] = [DVec2::min, DVec2::max].map(|pick| coords().reduce(pick).unwrap());
                let size = (max.ceil() - min.floor() + 1.0).as_usizevec2();
                (coords().map(|it| it - min.floor()).collect(), size, int(face, 16))
            }
        };
        // Every style is on, as every layer of ours is. A black face has none.
        let (styles, count) = (face[12..16].iter().filter(|&&style| style != 255).count(), size.element_product());
        let texel = |at: DVec2| {
            let at = at.as_usizevec2().min(size.max(USizeVec2::ONE) - 1);
            let first = |style: usize| (offset as usize + style * count + at.y * size.x + at.x) * 3;
            let sum: Vec3 =
                (0..styles).map(|style| Vec3::from([0, 1, 2].map(|it| f32::from(colours[first(style) + it])))).sum();
            sum.element_sum() / 3.0 * 255.0 / sum.max_element().max(255.0)
        };
        for corners in (2..points.len()).map(|last| [0, last - 1, last]) {
            readings.add(corners.map(|at| SPACE.position(points[at])), |weights| {
                let at: DVec2 = (0..3).map(|at| coords[corners[at]] * f64::from(weights[at])).sum();
                filtered(at, texel)
            });
        }
    }
    readings
}
