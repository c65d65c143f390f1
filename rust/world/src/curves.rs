//! A model's patches and displacements, as triangles.

use std::sync::Arc;

use hammerite_map::{Budget, Cost, Face, Message, Patch, Warnings, limits};
use rayon::prelude::*;

use crate::brush::{BrushSettings, FaceMaterial, ModelBrush};
use crate::context::FaceSettings;
use crate::flaw::{self, Flaw, Flaws};
use crate::sheet::Sheet;
use crate::{Bounds, Context, Geometry, Member, Part, displacement, patch};

#[derive(PartialEq)]
pub(crate) struct Curved {
    pub settings: BrushSettings,
    pub material: FaceMaterial,
    pub sheet: Sheet,
    pub bounds: Bounds,
}

#[derive(Clone)]
pub(crate) struct Curve {
    pub part: Part,
    pub curved: Arc<Curved>,
}

impl std::ops::Deref for Curve {
    type Target = Curved;

    fn deref(&self) -> &Curved {
        &self.curved
    }
}

impl Curve {
    fn new(part: Part, settings: BrushSettings, material: FaceMaterial, sheet: Sheet) -> Option<Self> {
        let bounds = sheet.positions.iter().copied().collect();
        (!sheet.triangles.is_empty())
            .then(|| Self { part, curved: Arc::new(Curved { settings, material, sheet, bounds }) })
    }
}

/// The patches of a model that will be built.
pub(crate) struct Patches {
    all: Vec<(Part, BrushSettings, Arc<Patch>)>,
    steps: Arc<Vec<patch::Steps>>,
    /// The member, the line and the number of triangles of each face that has a displacement.
    displacements: Vec<(usize, u32, usize)>,
}

fn find_displacements(members: &[Member], previous: Option<&Geometry>) -> Vec<(usize, u32, usize)> {
    let plain = previous.filter(|it| it.curves.patches.displacements.is_empty()).map_or(&[][..], |it| &it.members);
    let mut found = Vec::new();
    for (member, Member { entity, .. }) in members.iter().enumerate() {
        let plain = plain.get(member).map_or(&[][..], |it| &it.entity.brushes);
        let is_new = |&(index, brush): &(usize, &Arc<_>)| plain.get(index).is_none_or(|it| !Arc::ptr_eq(it, brush));
        let faces = entity.brushes.iter().enumerate().filter(is_new).flat_map(|(_, brush)| &brush.faces);
        found.extend(
            faces.filter_map(|face| {
                Some((member, face.line, displacement::triangle_count(face.displacement.as_ref()?)))
            }),
        );
    }
    found
}

impl Patches {
    pub fn new(members: &[Member], previous: Option<&Geometry>, context: &Context, warnings: &mut Warnings) -> Self {
        let displacements = find_displacements(members, previous);
        let previous = previous.map(|geometry| &geometry.curves.patches);
        let mut all = Vec::new();
        for (index, member) in members.iter().enumerate() {
            let (mut flaws, of_member) = (Flaws::new(), std::cell::OnceCell::new());
            for (patch_index, patch) in member.entity.patches.iter().enumerate() {
                let state = context.states.of_part(member.entity.state, patch.state);
                let lighting = of_member.get_or_init(|| context.face_settings(&member.entity))(state.group).lighting;
                let face_settings = FaceSettings { lighting, ..FaceSettings::default() };
                let settings = BrushSettings::new(member, state, face_settings, context);
                match patch::flaw(patch) {
                    _ if state.omit => {}
                    Some(flaw) => flaws.push(flaw),
                    None => all.push((Part::Patch { member: index, patch: patch_index }, settings, patch.clone())),
                }
            }
            flaw::report(&member.entity, flaws, warnings);
        }
        let is_same = |previous: &&Self| {
            let identity =
                |(part, settings, patch): &(Part, BrushSettings, Arc<Patch>)| (*part, *settings, Arc::as_ptr(patch));
            previous.all.iter().map(identity).eq(all.iter().map(identity))
        };
        let choose = || {
            let patches: Vec<&Patch> = all.iter().map(|(.., patch)| &**patch).collect();
            Arc::new(patch::choose_steps(&patches, context.options.curve_tolerance.max(1e-3)))
        };
        Self {
            steps: previous.filter(is_same).map_or_else(choose, |previous| previous.steps.clone()),
            all,
            displacements,
        }
    }

    /// Adds the triangles that the model's curves will make to `total`, and refuses too many.
    pub fn count(&self, members: &[Member], total: &mut usize, budget: &mut Budget) -> Result<(), Message> {
        let patches = (self.all.iter().zip(&*self.steps))
            .map(|((part, _, patch), steps)| (part.member(), patch.line, patch::triangle_count(steps)));
        for (member, line, triangles) in patches.chain(self.displacements.iter().copied()) {
            let spent = budget.add(Cost::Triangles, triangles).and(budget.reach(Cost::PartTriangles, triangles as u64));
            spent.map_err(|text| members[member].entity.message(line, text))?;
            *total += triangles;
            if *total > limits::CURVE_TRIANGLES {
                let text =
                    format!("over the limit of {} triangles from patches and displacements", limits::CURVE_TRIANGLES);
                return Err(members[member].entity.message(line, text));
            }
        }
        Ok(())
    }
}

/// Adjacent curves affect each other, so all patches, or all displacements, are reused or rebuilt together.
pub(crate) struct Curves {
    pub patches: Patches,
    /// The brushes that have a displacement. Their other faces are not built.
    pub displaced: Vec<ModelBrush>,
    /// Displacements, then patches.
    pub all: Vec<Curve>,
}

impl Curves {
    /// `flaws` has an entry for each member.
    pub fn new(
        patches: Patches,
        displaced: Vec<ModelBrush>,
        previous: Option<&Self>,
        context: &Context,
        flaws: &mut [Flaws],
    ) -> Self {
        let is_patch = |curve: &&Curve| matches!(curve.part, Part::Patch { .. });
        let same = |(a, b): (&ModelBrush, &ModelBrush)| {
            (a.member, a.index) == (b.member, b.index) && Arc::ptr_eq(&a.shape, &b.shape)
        };
        let is_same =
            |old: &&Self| old.displaced.len() == displaced.len() && old.displaced.iter().zip(&displaced).all(same);
        let mut all: Vec<Curve> = match previous.filter(is_same) {
            Some(previous) => previous.all.iter().filter(|curve| !is_patch(curve)).cloned().collect(),
            None => displace(&displaced, context, flaws),
        };
        match previous.filter(|previous| Arc::ptr_eq(&previous.patches.steps, &patches.steps)) {
            Some(previous) => all.extend(previous.all.iter().filter(is_patch).cloned()),
            None => all.par_extend(patches.all.par_iter().zip(&*patches.steps).filter_map(
                |((part, settings, patch), steps)| {
                    Curve::new(
                        *part,
                        *settings,
                        context.material(&patch.texture, None),
                        patch::tessellate(patch, steps),
                    )
                },
            )),
        }
        Self { patches, displaced, all }
    }
}

fn displace(brushes: &[ModelBrush], context: &Context, flaws: &mut [Flaws]) -> Vec<Curve> {
    let mut made = Vec::new();
    for brush in brushes {
        for (side, (polygon, &material)) in brush.solid.polygons.iter().zip(&brush.materials).enumerate() {
            let Face { displacement: Some(displacement), projection, line, .. } = &brush.map_brush.faces[polygon.face]
            else {
                continue;
            };
            let part = Part::Face { member: brush.member, brush: brush.index, face: polygon.face };
            let mapping = projection.mapping(polygon.plane.normal, context.size(material));
            let mut settings = brush.settings;
            settings.face_settings.lighting = brush.lighting(side);
            match displacement::tessellate(displacement, polygon, mapping) {
                Ok(sheet) => made.push((part, settings, material, sheet)),
                Err(error) => flaws[brush.member].push((*line, Flaw::Displacement(error))),
            }
        }
    }
    displacement::smooth(&mut made.iter_mut().map(|(.., sheet)| sheet).collect::<Vec<_>>());
    made.into_iter()
        .filter_map(|(part, settings, material, sheet)| Curve::new(part, settings, material, sheet))
        .collect()
}
