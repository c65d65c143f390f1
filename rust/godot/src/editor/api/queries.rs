//! The editor's methods that only read.

use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use hammerite_edit::links::{Link, Through};
use hammerite_edit::{Object, RayHit, in_view, selection};
use hammerite_map::{Brush, Patch};
use hammerite_world::Space;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::HammeriteEditor;
use crate::document::{HammeriteBrush, HammeriteConnection, HammeriteEntity, HammeritePatch, handles};
use crate::editor::problems::{self, Problem};
use crate::editor::session::Session;
use crate::editor::{units, wireframe};
use crate::engine::convert;
use crate::engine::lenient::List;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::entity::HammeriteGizmoBuffer;
use crate::map_3d::HammeriteMap3D;

fn link_entry(session: &Session, link: &Link) -> VarDictionary {
    let entity = |id| handles::get::<HammeriteEntity>(&session.store, id);
    let (connection, key) = match link.through.clone() {
        Through::Connection(id) => (Some(handles::get::<HammeriteConnection>(&session.store, id)), String::new()),
        Through::Key(key) => (None, key),
    };
    let (to, connection) = (link.to.map(entity).to_variant(), connection.to_variant());
    vdict! { "from" => &entity(link.from), "to" => &to, "connection" => &connection, "key" => key.as_str() }
}

fn hit_entry(session: &Session, hit: &RayHit) -> VarDictionary {
    let face = match hit.object {
        Object::Part(id) => handles::to_variant(&session.store, Object::Face(id, hit.face)),
        _ => Variant::nil(),
    };
    vdict! {
        "position" => convert::vector(session.store.space().position(hit.point)),
        "normal" => convert::vector(Space::direction(hit.normal)),
        "face" => &face,
        "objects" => &session.to_array(session.read(|draft| selection::click_targets(draft, hit.object))),
    }
}

fn cast_ray(session: &Session, origin: Vector3, direction: Vector3, smallest: bool) -> Vec<RayHit> {
    let (origin, direction) = (session.store.space().map_position(convert::vec3(origin)), units::direction(direction));
    session.view.read(session, |scene| scene.pick_all(origin, direction, session.filter(), smallest))
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Returns the selected objects, in a new array.
    #[func(gd_self)]
    fn get_selection(this: Gd<Self>) -> VarArray {
        Self::query(&this, |session| {
            session.to_array(session.selection().into_iter().filter(|&it| session.store.is_in_map(it)))
        })
    }

    /// Returns the entities that `set_selection_property` would change. These are the entities that are selected, are
    /// in a selected group, or hold a selected part. Worldspawn is included only if there is no other such entity.
    #[func(gd_self)]
    fn get_selected_entities(this: Gd<Self>) -> Array<Gd<HammeriteEntity>> {
        Self::query(&this, |session| {
            let ids = session.read(|draft| selection::entities(draft, &session.selection()));
            ids.into_iter().map(|id| handles::get(&session.store, id)).collect()
        })
    }

    /// Returns the brushes that are selected, either directly or through their entity or group.
    #[func(gd_self)]
    fn get_selected_brushes(this: Gd<Self>) -> Array<Gd<HammeriteBrush>> {
        Self::query(&this, |session| {
            let members = session.members(&session.selection());
            let brushes = session.read(|draft| members.geometry_of_kind::<Arc<Brush>>(draft));
            brushes.into_iter().map(|(id, _)| handles::get(&session.store, id)).collect()
        })
    }

    /// Returns the patches that are selected, either directly or through their entity or group.
    #[func(gd_self)]
    fn get_selected_patches(this: Gd<Self>) -> Array<Gd<HammeritePatch>> {
        Self::query(&this, |session| {
            let members = session.members(&session.selection());
            let patches = session.read(|draft| members.geometry_of_kind::<Arc<Patch>>(draft));
            patches.into_iter().map(|(id, _)| handles::get(&session.store, id)).collect()
        })
    }

    /// Returns whether the simulation has run since the level was built or reset. Its entities may then be elsewhere
    /// than the map has them.
    #[func(gd_self)]
    fn is_world_played(this: Gd<Self>) -> bool {
        Self::query(&this, |session| session.level().is_some_and(|level| level.simulation.has_run()))
    }

    /// Returns the title of the step that `undo` would undo, or "".
    #[func(gd_self)]
    fn get_undo_title(this: Gd<Self>) -> GString {
        Self::query(&this, |session| session.undo_title().unwrap_or_default())
    }

    /// Returns the title of the step that `redo` would redo, or "".
    #[func(gd_self)]
    fn get_redo_title(this: Gd<Self>) -> GString {
        Self::query(&this, |session| session.redo_title().unwrap_or_default())
    }

    /// Casts a ray, and returns the first object that it hits. Hidden and locked objects are ignored. With `smallest`,
    /// it returns the smallest object that the ray hits, which suits a wireframe view.
    ///
    /// The dictionary has the hit's `position` and `normal`, its `face` or null, and `objects`. That array lists what a
    /// click there can select, from the outermost group down to the brush, patch or point entity. The dictionary is
    /// empty if the ray hits nothing.
    #[func(gd_self)]
    fn pick(
        this: Gd<Self>,
        origin: Vector3,
        direction: Vector3,
        #[opt(default = false)] smallest: bool,
    ) -> VarDictionary {
        Self::query(&this, |session| {
            cast_ray(session, origin, direction, smallest)
                .first()
                .map(|hit| hit_entry(session, hit))
                .unwrap_or_default()
        })
    }

    /// Like `pick`, but returns a dictionary for every object that the ray hits, in the order that `pick` prefers them.
    #[func(gd_self)]
    fn pick_all(
        this: Gd<Self>,
        origin: Vector3,
        direction: Vector3,
        #[opt(default = false)] smallest: bool,
    ) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            cast_ray(session, origin, direction, smallest).iter().map(|hit| hit_entry(session, hit)).collect()
        })
    }

    /// Returns the objects that lie wholly behind each of `planes`, as a click would select them. With no planes, it
    /// returns everything that a click can select.
    #[func(gd_self)]
    fn pick_within(this: Gd<Self>, planes: List<Plane>) -> VarArray {
        Self::query(&this, |session| {
            let planes = session.units().planes(&planes.0);
            let found = session.view.read(session, |scene| scene.within(&planes, session.filter()));
            let outermost: IndexSet<Object> = session.read(|draft| {
                found.into_iter().filter_map(|it| selection::click_targets(draft, it).first().copied()).collect()
            });
            session.to_array(outermost)
        })
    }

    /// Returns the bounding box of `objects`. The box is empty if they take up no space.
    #[func(gd_self)]
    fn get_bounds(this: Gd<Self>, objects: AnyArray) -> Aabb {
        Self::query(&this, |session| {
            let bounds = session.view.bounds_of(session, &session.objects(&objects));
            if bounds.is_empty() { Aabb::default() } else { convert::aabb(bounds, session.store.space()) }
        })
    }

    /// Returns the two ends of each edge of `objects`. An entity's edges follow its `drag_preview`.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_edges(this: Gd<Self>, objects: AnyArray) -> PackedVector3Array {
        Self::query(&this, |session| {
            session.view.points(session, &session.objects(&objects), |item, face| item.shape.edges(face).concat())
        })
    }

    /// Returns the three corners of each triangle of `objects`. An entity's triangles follow its `drag_preview`.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_triangles(this: Gd<Self>, objects: AnyArray) -> PackedVector3Array {
        Self::query(&this, |session| {
            session.view.points(session, &session.objects(&objects), |item, face| item.shape.triangles(face).concat())
        })
    }

    /// Returns meshes of coloured lines that show the edges of entities and of brushes that are not drawn. With
    /// `with_world`, they show the edges of all other brushes too. Each call updates and returns the same meshes.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_wireframes(this: Gd<Self>, with_world: bool) -> Array<Gd<ArrayMesh>> {
        Self::query(&this, |session| session.view.wireframes(session, with_world))
    }

    /// Does what `HammeriteMap3D.draw_editor_gizmos` does, but calls only the entities that need it. The lines of those
    /// whose type has turned off `redraws_gizmos` are not added to `gizmos`. They are in the meshes that this returns,
    /// and each call brings the same meshes up to date.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn draw_gizmos(
        this: Gd<Self>,
        gizmos: Option<Gd<HammeriteGizmoBuffer>>,
        picked: List<Option<Gd<HammeriteEntity>>>,
    ) -> Array<Gd<ArrayMesh>> {
        let draw = |session: &Session| {
            let (level, build) = (session.level()?, HammeriteMap3D::build_count(&session.map_3d()?));
            let picked = picked.0.iter_shared().filter_map(|entity| session.id_of(entity)).collect();
            Some(session.gizmos.draw(&level, build, &gizmos?, picked))
        };
        Self::query(&this, draw).unwrap_or_default()
    }

    /// Returns a dictionary for each of the `limit` entities that are nearest to `eye`, among those whose centres are
    /// behind each of `planes`. Each has the `entity`, its centre's `position` and its `color`. Unless `sees_through` is
    /// true, an entity behind a wall is left out.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_entities_in_view(
        this: Gd<Self>,
        eye: Vector3,
        planes: List<Plane>,
        limit: i64,
        sees_through: bool,
    ) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            let (space, planes) = (session.store.space(), session.units().planes(&planes.0));
            let eye = space.map_position(convert::vec3(eye));
            let mut near = session.view.read(session, |scene| in_view::entities(scene, &planes, eye, session.filter()));
            // Most of those that are far away are behind a wall, and each takes a ray to tell.
            near.truncate(usize::try_from(limit).unwrap_or(0).saturating_mul(4));
            let entry = |(id, centre)| {
                let color = wireframe::entity_color(&*session.store.entity(id)?)?;
                let is_seen =
                    sees_through || session.view.read(session, |scene| in_view::is_seen(scene, eye, id, centre));
                let (entity, position) = (handles::get::<HammeriteEntity>(&session.store, id), space.position(centre));
                is_seen
                    .then(|| vdict! { "entity" => &entity, "position" => convert::vector(position), "color" => color })
            };
            let world = session.store.document().world();
            near.into_iter().filter(|(id, _)| Some(*id) != world).filter_map(entry).take(limit as usize).collect()
        })
    }

    /// Returns a dictionary for each link from one entity to another, up to 20,000 links. Each has `from`, `to`, and
    /// either the `connection` or the `key` that makes the link, such as Quake's `target`. `to` is null if the target
    /// finds no entity in the map.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_links(this: Gd<Self>) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            session.links.get(&session.store).iter().map(|link| link_entry(session, link)).collect()
        })
    }

    /// Returns those of `get_links` that lead from or to one of `entities`.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn get_links_of(this: Gd<Self>, entities: List<Option<Gd<HammeriteEntity>>>) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            let ids: FxHashSet<_> = entities.0.iter_shared().filter_map(|entity| session.id_of(entity)).collect();
            let is_wanted = |link: &&Link| ids.contains(&link.from) || link.to.is_some_and(|to| ids.contains(&to));
            session.links.get(&session.store).iter().filter(is_wanted).map(|link| link_entry(session, link)).collect()
        })
    }

    /// Returns a dictionary for each problem in the map. Each has a `text`, the `object` to look at, and a `kind`,
    /// which is "wiring", "brush" or "texture".
    #[func(gd_self)]
    fn get_problems(this: Gd<Self>) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            let entry = |Problem { kind, text, object }| vdict! { "kind" => kind, "text" => text.as_str(), "object" => &object };
            problems::find(session).into_iter().map(entry).collect()
        })
    }

    /// Searches for a leak, and returns the points of a line from an entity out to the void. The array is empty if the
    /// map is sealed.
    ///
    /// The search takes as long as a build. With `HIDDEN_FACES_UNREACHABLE`, it also updates which faces are drawn.
    #[func(gd_self)]
    fn find_leak(this: Gd<Self>) -> PackedVector3Array {
        Self::query(&this, |session| {
            if let Some(level) = session.level() {
                level.search_for_unreachable_faces();
            }
            // Dropping the scheduler would cancel the search.
            let scheduler = Scheduler::default();
            session.level().map(|level| block_on(level.builder.fork().find_leak(&scheduler))).unwrap_or_default()
        })
    }

    /// Starts a search for a leak in the background, in place of any that is under way. It ends with `leak_searched`,
    /// unless the map is edited or the editor closes first.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn find_leak_async(this: Gd<Self>) {
        if let Some(level) = Self::query(&this, Session::level) {
            Self::controller(&this).leak_search.start(&level);
        }
    }
}
