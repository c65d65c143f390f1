//! Welds a chunk's corners and fixes its T-junctions, so that no crack can open.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::merge::{FaceGroup, Polygons, edge_boxes};
use super::points::Points;
use super::triangulate::{Outline, triangulate};
use super::{Faces, Facet, MergedChunk, from_lattice};

impl Faces {
    /// For each point, `owners` holds the last facet that used it and its index in that facet. `outline` is scratch
    /// space.
    fn add_group(
        &mut self,
        (number, group): (usize, &FaceGroup),
        points: &Points,
        owners: &mut [(usize, u32)],
        outline: &mut Outline,
    ) {
        let (first, first_normal, first_triangle) = (self.points.len(), self.normals.len(), self.triangles.len());
        if let Polygons::Unmerged(windings) = &group.polygons {
            for winding in windings {
                let start = self.points.len() - first;
                self.points.extend(&winding.0);
                self.triangles.extend(winding.fan().map(|corners| corners.map(|corner| (start + corner) as u32)));
                self.end_polygon(start as u32..(start + winding.0.len()) as u32);
            }
        }
        let (facet, position) = (self.facets.len(), |index: u32| from_lattice(points.all[index as usize]));
        for ring in group.rings() {
            points.trace(ring, outline);
            let turns: SmallVec<[u32; 8]> =
                outline.iter().filter(|(_, turns)| *turns).map(|&(index, _)| index).collect();
            triangulate(outline, position, |corners| {
                self.triangles.push(corners.map(|index| {
                    if owners[index as usize].0 != facet {
                        owners[index as usize] = (facet, (self.points.len() - first) as u32);
                        self.points.push(position(index));
                    }
                    owners[index as usize].1
                }));
            });
            let corners = turns.iter().map(|&index| owners[index as usize]);
            self.end_polygon(corners.filter(|&(owner, _)| owner == facet).map(|(_, number)| number));
        }
        if self.triangles.len() == first_triangle {
            return;
        }
        if let Some(shading) = &group.shading {
            self.normals.extend(self.points[first..].iter().map(|&point| shading.at(point, group.plane.normal)));
        }
        self.facets.push(Facet {
            group: number,
            surface_key: group.surface_key,
            lighting: group.lighting,
            plane: group.plane,
            mapping: group.mapping,
            points: first..self.points.len(),
            normals: first_normal..self.normals.len(),
            triangles: first_triangle..self.triangles.len(),
        });
    }

    /// Copies `facet`, which belongs to `from`.
    fn copy_facet(&mut self, group: usize, from: &Self, facet: &Facet) {
        fn append<T: Copy>(to: &mut Vec<T>, items: &[T]) -> std::ops::Range<usize> {
            to.extend_from_slice(items);
            to.len() - items.len()..to.len()
        }
        let first = from.polygon_ends.partition_point(|ends| ends[0] as usize <= facet.triangles.start);
        let mut starts = first.checked_sub(1).map_or([0; 2], |before| from.polygon_ends[before]);
        for &ends in from.polygon_ends[first..].iter().take_while(|ends| ends[0] as usize <= facet.triangles.end) {
            self.triangles.extend_from_slice(&from.triangles[starts[0] as usize..ends[0] as usize]);
            self.end_polygon(from.corners[starts[1] as usize..ends[1] as usize].iter().copied());
            starts = ends;
        }
        self.facets.push(Facet {
            group,
            points: append(&mut self.points, &from.points[facet.points.clone()]),
            normals: append(&mut self.normals, &from.normals[facet.normals.clone()]),
            triangles: self.triangles.len() - facet.triangles.len()..self.triangles.len(),
            ..*facet
        });
    }

    /// Stitches `groups`. For a group that has not changed, `known` returns an earlier facet and the faces that contain
    /// it.
    fn of_groups<'a>(
        groups: &[FaceGroup],
        points: &Points,
        known: impl Fn(usize) -> Option<(&'a Self, &'a Facet)>,
    ) -> Self {
        let (mut faces, mut owners) = (Self::default(), vec![(usize::MAX, 0); points.all.len()]);
        faces.facets.reserve_exact(groups.len());
        let mut outline = Outline::new();
        for (number, group) in groups.iter().enumerate() {
            match known(number) {
                Some((from, facet)) => faces.copy_facet(number, from, facet),
                None => faces.add_group((number, group), points, &mut owners, &mut outline),
            }
        }
        faces.points.shrink_to_fit();
        faces
    }
}

/// `others` must include every chunk that has a corner near an edge of `own`.
pub fn stitch<'a>(own: &'a MergedChunk, others: impl Iterator<Item = &'a MergedChunk>) -> Faces {
    Faces::of_groups(&own.groups, &Points::new(own.corners.clone(), &own.edge_boxes, others), |_| None)
}

/// Like [`stitch`], but reuses each facet of the `earlier` chunk that is far from the `moved` corners.
pub fn restitch<'a>(
    own: &'a MergedChunk,
    others: impl Iterator<Item = &'a MergedChunk>,
    (earlier, faces): (&MergedChunk, &Faces),
    moved: &[[i32; 3]],
) -> Faces {
    let key = |group: &FaceGroup| group.rings().first()?.first_chunk::<3>().copied();
    let mut facets = FxHashMap::with_capacity_and_hasher(faces.facets.len(), Default::default());
    facets.extend(faces.facets.iter().filter_map(|facet| Some((key(&earlier.groups[facet.group])?, facet))));
    let affected_test = own.affected_test(moved);
    let facet_of = |group: &FaceGroup| {
        let facet: &Facet = facets.get(&key(group)?)?;
        let is_affected = affected_test.as_ref().is_some_and(|is_affected| is_affected(group));
        (!is_affected && earlier.groups[facet.group] == *group).then_some((faces, facet))
    };
    let known: Vec<_> = own.groups.iter().map(facet_of).collect();
    let rings = own.groups.iter().zip(&known).filter(|(_, known)| known.is_none()).flat_map(|(group, _)| group.rings());
    let points = Points::new(Vec::new(), &edge_boxes(rings), [own].into_iter().chain(others));
    Faces::of_groups(&own.groups, &points, |number| known[number])
}
