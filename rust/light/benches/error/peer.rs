//! Bakes with ericw-tools, and reads the lightmaps of the world from its BSP29 file.

use std::path::Path;
use std::process::Command;

use glam::{DVec2, DVec3, DVec4};

use crate::readings::Readings;

/// Texels of a texture along a luxel.
const LUXEL: f64 = 16.0;
/// In a texinfo's flags: sky or a liquid.
const SPECIAL: i32 = 1;

fn int(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(bytes[at..at + 4].try_into().unwrap())
}

fn short(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn floats<const N: usize>(bytes: &[u8], at: usize) -> [f64; N] {
    std::array::from_fn(|index| f32::from_bits(int(bytes, at + index * 4) as u32).into())
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stdout));
}

/// `more` are further options for `light`.
pub fn read(tools: &Path, map: &Path, more: &[&str]) -> Readings {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (copy, compiled) = (folder.join("peer.map"), folder.join("peer.bsp"));
    std::fs::write(&copy, std::fs::read(map).unwrap()).unwrap();
    run(Command::new(tools.join("qbsp")).current_dir(folder).arg(&copy));
    run(Command::new(tools.join("light")).current_dir(folder).args(["-bounce", "1"]).args(more).arg(&compiled));
    readings(&std::fs::read(compiled).unwrap())
}

fn readings(bsp: &[u8]) -> Readings {
    assert_eq!(int(bsp, 0), 29);
    let lump = |number: usize| &bsp[int(bsp, 4 + number * 8) as usize..][..int(bsp, 8 + number * 8) as usize];
    let [vertices, texinfos, faces, light, edges, face_edges, models] = [3, 6, 7, 8, 12, 13, 14].map(lump);
    let mut readings = Readings::default();
    for face in faces.chunks(20).skip(int(models, 56) as usize).take(int(models, 60) as usize) {
        let texinfo = &texinfos[short(face, 10) * 40..];
        if int(texinfo, 36) & SPECIAL != 0 {
            continue;
        }
        let corner = |index: usize| {
            let edge = int(face_edges, (int(face, 4) as usize + index) * 4);
            let vertex = short(edges, edge.unsigned_abs() as usize * 4 + usize::from(edge < 0) * 2);
            DVec3::from(floats(vertices, vertex * 12))
        };
        let points: Vec<DVec3> = (0..short(face, 8)).map(corner).collect();
        // Rounded as the compiler rounds them, or a lightmap could be taken for a luxel wider.
        let along =
            |at: usize, point: &DVec3| f64::from(DVec4::from(floats(texinfo, at)).dot(point.extend(1.0)) as f32);
        let coords: Vec<DVec2> = points.iter().map(|it| DVec2::new(along(0, it), along(16, it)) / LUXEL).collect();
        let [min, max] = [DVec2::min, DVec2::max].map(|pick| coords.iter().copied().reduce(pick).unwrap());
        let size = (max.ceil() - min.floor() + 1.0).as_usizevec2();
        // Every style is on, as every layer of ours is. A black face has none.
        let (styles, count) =
            (face[12..16].iter().filter(|&&material_key| material_key != 255).count(), size.element_product());
        let sum = |at: usize| {
            (0..styles).map(|material_key| f32::from(light[int(face, 16) as usize + material_key * count + at])).sum()
        };
        let texels: Vec<f32> = (0..count).map(sum).map(|sum: f32| sum.min(255.0)).collect();
        for corners in (2..points.len()).map(|last| [0, last - 1, last]) {
            let coords = corners.map(|at| (coords[at] - min.floor()).as_vec2());
            readings.add(corners.map(|at| points[at].as_vec3()), coords, &texels, size.x);
        }
    }
    readings
}
