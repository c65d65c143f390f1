//! Tiles as bytes, for the cache beside a map. docs/data-format.md gives the layout.

use glam::Vec3;

use super::Mesh;
use super::tile::Tile;

pub(super) fn write<'a>(tiles: impl Iterator<Item = &'a Tile>) -> Vec<u8> {
    let (mut tiles, mut bytes): (Vec<_>, _) = (tiles.collect(), Vec::new());
    tiles.sort_by_key(|tile| tile.key);
    for Tile { key, interior_key, mesh, is_kept } in tiles {
        bytes.extend([key, interior_key].into_iter().flat_map(|key| key.to_le_bytes()));
        let counts = [mesh.vertices.len() as u32, mesh.triangles.len() as u32];
        let vertices = mesh.vertices.iter().flat_map(|vertex| vertex.to_array().map(f32::to_bits));
        let triangles = mesh.triangles.iter().zip(is_kept).flat_map(|(&[a, b, c], &kept)| [a, b, c, kept.into()]);
        bytes.extend(counts.into_iter().chain(vertices).chain(triangles).flat_map(u32::to_le_bytes));
    }
    bytes
}

/// Takes `count` records of `N` numbers from the front of `words`.
fn take<const N: usize>(words: &mut &[[u8; 4]], count: u32) -> Option<Vec<[u32; N]>> {
    let taken = words.split_off(..(count as usize).checked_mul(N)?)?;
    Some(taken.as_chunks().0.iter().map(|record: &[_; N]| record.map(u32::from_le_bytes)).collect())
}

/// Returns `None` if any tile is cut short, or holds what no bake could have made.
pub(super) fn read(bytes: &[u8]) -> Option<Vec<Tile>> {
    let (mut words, mut tiles) = (bytes.as_chunks().0, Vec::new());
    while !words.is_empty() {
        let [key_low, key_high, interior_low, interior_high, vertices, triangles] = take(&mut words, 1)?[0];
        let long = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let vertices = take(&mut words, vertices)?.into_iter().map(|it| Vec3::from_array(it.map(f32::from_bits)));
        let (triangles, is_kept) =
            take(&mut words, triangles)?.into_iter().map(|[a, b, c, kept]| ([a, b, c], kept != 0)).unzip();
        let mesh = Some(Mesh { vertices: vertices.collect(), triangles }).filter(Mesh::is_valid_tile)?;
        tiles.push(Tile {
            key: long(key_low, key_high),
            interior_key: long(interior_low, interior_high),
            mesh,
            is_kept,
        });
    }
    Some(tiles)
}
