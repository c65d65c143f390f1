//! How a build would smooth an entity's faces.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glam::DVec3;
use hammerite_edit::{LiveDocument, Object, PartId, PartKind};
use hammerite_map::{Entity, GroupId};
use hammerite_world::BuildOptions;
use hammerite_world::rules::Rules;
use hammerite_world::shading::{self, SmoothNormals};

use super::{HammeriteMap, Store, keys};
use crate::types::Defaults;

/// The normals of one entity, with all that they depend on.
struct Known {
    document: Weak<LiveDocument>,
    entity: Weak<Entity>,
    options: BuildOptions,
    normals: Rc<SmoothNormals>,
}

thread_local! {
    /// A script asks face by face, and each answer takes a pass over all of the entity's brushes.
    static LAST: RefCell<Option<Known>> = const { RefCell::new(None) };
}

fn with_defaults(store: &Store, entity: &Arc<Entity>, options: &BuildOptions) -> Arc<Entity> {
    Defaults::new(&keys::schema(entity), store.space()).fill(entity, |key| options.is_shaping_key(key))
}

/// `None` if the entity's brushes in `group` are flat.
pub(super) fn angle(
    store: &Store,
    entity: &Arc<Entity>,
    group: Option<GroupId>,
    options: &BuildOptions,
) -> Option<f64> {
    let entity = with_defaults(store, entity, options);
    shading::smoothing_angle(&store.document().world_and_groups(), &entity, group, options)
}

/// The normal at each corner of a face, or `None` if that is flat.
pub(super) fn normals(store: &Store, brush: PartId, face: usize) -> Option<Vec<DVec3>> {
    let document = store.document_in(store.area_of(Object::Part(brush))?);
    let (owner, options) = (document.owner(brush)?, HammeriteMap::last_options(store).0);
    let entity = document.entity(owner)?;
    let index = document.part_ids(owner, PartKind::Brush).position(|id| id == brush)?;
    let map_brush = entity.brushes.get(index)?;
    if map_brush.faces.get(face)?.smoothing_groups == 0 {
        angle(store, entity, map_brush.state.group, &options)?;
    }
    let is_current = |known: &&Known| {
        known.document.as_ptr() == Arc::as_ptr(&document)
            && known.entity.as_ptr() == Arc::as_ptr(entity)
            && known.options == options
    };
    let known = LAST.with_borrow(|last| Some(last.as_ref().filter(is_current)?.normals.clone()));
    let normals = known.unwrap_or_else(|| {
        let filled = with_defaults(store, entity, &options);
        let normals =
            Rc::new(shading::smooth_normals(&document.world_and_groups(), filled, &options, &Rules::standard()));
        let (document, entity) = (Arc::downgrade(&document), Arc::downgrade(entity));
        LAST.set(Some(Known { document, entity, options: options.clone(), normals: normals.clone() }));
        normals
    });
    normals.get(&(index, face)).cloned()
}
