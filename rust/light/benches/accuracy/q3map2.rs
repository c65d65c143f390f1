//! Bakes with q3map2, and reads the lightmaps of the world from its BSP file. Neither baker gets any image, so every
//! shader's light is white.

use std::path::{Path, PathBuf};
use std::process::Command;

use glam::{DVec2, DVec3, Vec3};
use hammerite_map::Warnings;
use hammerite_map::files::archive::WithArchives;
use hammerite_map::files::{Disk, Files};
use hammerite_map::material::Shaders;

use crate::level::SPACE;
use crate::peer::{floats, int, run};
use crate::readings::Readings;

const PAGE_SIDE: usize = 128;

pub struct Peer {
    program: PathBuf,
    /// It holds `baseq3`.
    folder: PathBuf,
    pub shaders: Shaders,
}

impl Peer {
    pub fn from_environment() -> Option<Self> {
        let (program, game) = (std::env::var_os("HAMMERITE_Q3MAP2")?, std::env::var("HAMMERITE_NEXUIZ").ok()?);
        let (folder, files) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("q3map2"), WithArchives::new(Disk));
        let (from, to) = (format!("{game}/data.pk3/scripts"), folder.join("baseq3/scripts"));
        std::fs::create_dir_all(&to).unwrap();
        let (mut shaders, mut list) = (Shaders::default(), String::new());
        for name in files.list(&from).0.iter().filter(|name| name.ends_with(".shader")) {
            let bytes = files.read(&format!("{from}/{name}"), u64::MAX).unwrap();
            shaders.add(name, &bytes, &mut Warnings::default());
            std::fs::write(to.join(name), bytes).unwrap();
            list += &name.replace(".shader", "\n");
        }
        std::fs::write(to.join("shaderlist.txt"), list).unwrap();
        Some(Self { program: program.into(), folder, shaders })
    }

    /// `more` are further options for the light.
    pub fn read(&self, map: &Path, more: &[&str]) -> Readings {
        let copy = self.folder.join("baseq3/peer.map");
        std::fs::copy(map, &copy).unwrap();
        for stage in [vec!["-meta"], [&["-light"], more].concat()] {
            run(Command::new(&self.program)
                .arg("-fs_basepath")
                .arg(&self.folder)
                .arg("-fs_nohomepath")
                .args(stage)
                .arg(&copy));
        }
        readings(&std::fs::read(copy.with_extension("bsp")).unwrap())
    }
}

fn readings(bsp: &[u8]) -> Readings {
    assert_eq!(int(bsp, 4), 46);
    let lump = |number: usize| &bsp[int(bsp, 8 + number * 8) as usize..][..int(bsp, 12 + number * 8) as usize];
    let ([models, vertices, indices, surfaces, pages], mut readings) =
        ([7, 10, 11, 13, 14].map(lump), Readings::default());
    for surface in surfaces.chunks(104).skip(int(models, 24) as usize).take(int(models, 28) as usize) {
        let [first_vertex, first_index, count, page] = [12, 20, 24, 28].map(|at| int(surface, at));
        let Ok(page) = usize::try_from(page) else { continue };
        let texel = |at: DVec2| {
            let at = at.as_usizevec2().min(glam::USizeVec2::splat(PAGE_SIDE - 1));
            let rgb = &pages[((page * PAGE_SIDE + at.y) * PAGE_SIDE + at.x) * 3..];
            // A byte of 64 shows a texture in its own colour, and the game clamps at twice that.
            let shown = Vec3::from([0, 1, 2].map(|channel| f32::from(rgb[channel]))) * 2.0;
            shown.element_sum() / 3.0 * 256.0 / shown.max_element().max(256.0)
        };
        for first in (first_index..first_index + count).step_by(3) {
            let corners = [0, 1, 2].map(|at| (first_vertex + int(indices, (first + at) as usize * 4)) as usize * 44);
            readings.add(corners.map(|at| SPACE.position(DVec3::from(floats(vertices, at)))), |weights| {
                let uv: DVec2 =
                    (0..3).map(|at| DVec2::from(floats(vertices, corners[at] + 20)) * f64::from(weights[at])).sum();
                crate::peer::filtered(uv * PAGE_SIDE as f64 - 0.5, texel)
            });
        }
    }
    readings
}
