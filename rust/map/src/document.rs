use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Brush, Connection, Message, Patch, Properties, TextureName, Warnings, limits};

/// A whole map. Its parts are shared, so a copy for a worker or for undo is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Worldspawn first.
    pub entities: Vec<Arc<Entity>>,
    pub groups: Vec<Group>,
    pub dialect: Dialect,
    /// TrenchBroom's name for the game, from the file's first line.
    pub game: Option<String>,
}

/// The family of games that a file comes from, where they give the same text different meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// With Half-Life and Hexen 2.
    #[default]
    Quake,
    Quake2,
    /// With Doom 3.
    Quake3,
    Source,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub properties: Properties,
    /// Always in world space.
    pub brushes: Vec<Arc<Brush>>,
    pub patches: Vec<Arc<Patch>>,
    pub connections: Vec<Connection>,
    pub state: State,
    /// Where it was read from; empty for one made in code.
    pub file: Arc<str>,
    pub line: u32,
}

/// What entities, brushes, patches and groups all have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub group: Option<GroupId>,
    /// Left out of the build.
    pub omit: bool,
    /// Out of the author's sight, but still built for the player.
    pub hidden: bool,
}

/// Unique within a document.
pub type GroupId = i64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub kind: GroupKind,
    pub id: GroupId,
    pub name: String,
    /// Its `group` is the parent.
    pub state: State,
    /// Its other keys, such as `_phong` and TrenchBroom's link data.
    pub properties: Properties,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GroupKind {
    #[default]
    Group,
    Layer,
    Visgroup,
}

pub(crate) const OMIT_LAYER_KEY: &str = "_tb_layer_omit_from_export";
pub(crate) const HIDE_LAYER_KEY: &str = "_tb_layer_hidden";

impl Entity {
    pub fn new(classname: &str) -> Self {
        let mut entity = Self::default();
        entity.properties.set("classname", classname);
        entity
    }

    pub fn classname(&self) -> &str {
        self.properties.get("classname").unwrap_or_default().trim()
    }

    pub fn is(&self, classname: &str) -> bool {
        self.classname().eq_ignore_ascii_case(classname)
    }

    pub fn classname_starts_with(&self, prefix: &str) -> bool {
        self.classname().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    }

    pub fn has_geometry(&self) -> bool {
        !self.brushes.is_empty() || !self.patches.is_empty()
    }

    /// `None` when it is absent, malformed or out of range.
    pub fn origin(&self) -> Option<DVec3> {
        self.properties.vector("origin").filter(|origin| origin.abs().max_element() <= limits::COORDINATE)
    }

    /// A message that names this entity, about one of its lines.
    pub fn message(&self, line: u32, text: impl std::fmt::Display) -> Message {
        let name = self.properties.get("targetname").map(|name| format!(" {}", Message::quote(name)));
        let classname: String = self.classname().chars().take(80).collect();
        let classname = if classname.is_empty() { "entity" } else { &classname };
        Message::new(&self.file, line, format!("{classname}{}: {text}", name.unwrap_or_default()))
    }

    /// Moves the brushes and patches, and leaves the keys alone.
    pub fn transform_geometry(&mut self, transform: &DAffine3) {
        self.brushes.iter_mut().for_each(|brush| Arc::make_mut(brush).transform(transform));
        self.patches.iter_mut().for_each(|patch| Arc::make_mut(patch).transform(transform));
    }

    /// The texture and line of each face and patch.
    pub fn textures(&self) -> impl Iterator<Item = (&TextureName, u32)> {
        let faces = self.brushes.iter().flat_map(|brush| &brush.faces).map(|face| (&face.texture, face.line));
        faces.chain(self.patches.iter().map(|patch| (&patch.texture, patch.line)))
    }

    pub(crate) fn for_each_part_state(&mut self, mut change: impl FnMut(&mut State)) {
        self.brushes.iter_mut().for_each(|brush| change(&mut Arc::make_mut(brush).state));
        self.patches.iter_mut().for_each(|patch| change(&mut Arc::make_mut(patch).state));
    }
}

impl Document {
    /// Puts what a reader found in order: one worldspawn, first, and groups that form a tree.
    pub(crate) fn assemble(
        found: Vec<Entity>,
        mut groups: Vec<Group>,
        file: &str,
        warnings: &mut Warnings,
    ) -> Result<Self, Message> {
        let known = link_groups(&mut groups, file, warnings)?;
        let mut world: Option<Entity> = None;
        let mut entities = Vec::with_capacity(found.len() + 1);
        for mut entity in found {
            let mut lost = false;
            let mut check = |state: &mut State| lost |= state.group.take_if(|id| !known.contains(id)).is_some();
            check(&mut entity.state);
            entity.for_each_part_state(check);
            if lost {
                warnings.push(entity.message(entity.line, "names a group or layer that the file does not have"));
            }
            if entity.classname().is_empty() {
                warnings.push(entity.message(entity.line, "has no classname"));
            }
            if let Some(text) =
                entity.properties.get("origin").filter(|t| !t.trim().is_empty() && entity.origin().is_none())
            {
                let text =
                    format!("origin {} is not three numbers within {}", Message::quote(text), limits::COORDINATE);
                warnings.push(entity.message(entity.line, text));
            }
            match &mut world {
                _ if !entity.is("worldspawn") => entities.push(Arc::new(entity)),
                None => world = Some(entity),
                Some(world) => {
                    warnings.push(entity.message(
                        entity.line,
                        "is the second one; its brushes join the first, and its keys are dropped",
                    ));
                    world.brushes.append(&mut entity.brushes);
                    world.patches.append(&mut entity.patches);
                }
            }
        }
        let world = world.unwrap_or_else(|| Entity { file: file.into(), ..Entity::new("worldspawn") });
        entities.insert(0, Arc::new(world));
        Ok(Self { entities, groups, ..Self::default() })
    }
}

/// Cuts parents that are missing or circular, and answers with the ids in use.
fn link_groups(groups: &mut [Group], file: &str, warnings: &mut Warnings) -> Result<FxHashSet<GroupId>, Message> {
    let places: FxHashMap<GroupId, usize> = groups.iter().enumerate().map(|(place, group)| (group.id, place)).collect();
    for place in 0..groups.len() {
        let (mut at, mut depth) = (place, 1);
        while let Some(parent) = groups[at].state.group {
            let problem = match places.get(&parent) {
                None => "is in a group or layer that the file does not have",
                Some(&parent) if parent == place => "is inside itself",
                Some(_) if depth >= limits::NESTING && in_ring(groups, &places, at) => "is inside itself",
                Some(&parent) => {
                    (at, depth) = (parent, depth + 1);
                    limits::check(depth, limits::NESTING, "groups within groups")
                        .map_err(|e| Message::new(file, groups[place].line, e))?;
                    continue;
                }
            };
            warnings.add(file, groups[at].line, format!("group {} {problem}", Message::quote(&groups[at].name)));
            groups[at].state.group = None;
            (at, depth) = (place, 1);
        }
    }
    Ok(places.into_keys().collect())
}

fn in_ring(groups: &[Group], places: &FxHashMap<GroupId, usize>, start: usize) -> bool {
    let parent = |&at: &usize| places.get(&groups[at].state.group?).copied();
    std::iter::successors(parent(&start), parent).take(limits::NESTING).any(|at| at == start)
}

/// What each group passes down to all that is in it, however deep.
#[derive(Clone, Debug, Default)]
pub struct GroupStates {
    inherited: FxHashMap<GroupId, State>,
    default_layer: State,
}

impl GroupStates {
    pub fn new(document: &Document) -> Self {
        let flag = |key| document.entities.first().is_some_and(|world| world.properties.flag(key));
        let default_layer = State { group: None, omit: flag(OMIT_LAYER_KEY), hidden: flag(HIDE_LAYER_KEY) };
        let by_id: FxHashMap<GroupId, &Group> = document.groups.iter().map(|group| (group.id, group)).collect();
        let inherit = |group: &Group| {
            let chain = std::iter::successors(Some(group), |group| by_id.get(&group.state.group?).copied());
            let mut state = State { group: Some(group.id), ..State::default() };
            for link in chain.take(limits::NESTING) {
                state = state.within(link.state);
                if link.kind == GroupKind::Group && link.state.group.is_none() {
                    state = state.within(default_layer);
                }
            }
            (group.id, state)
        };
        Self { inherited: document.groups.iter().map(inherit).collect(), default_layer }
    }

    fn resolve(&self, state: State) -> State {
        let inherited = state.group.and_then(|id| self.inherited.get(&id)).unwrap_or(&self.default_layer);
        State { group: inherited.group, ..state.within(*inherited) }
    }

    /// An entity's state with all that it inherits. Worldspawn is on every layer, so inherits nothing.
    pub fn of_entity(&self, entity: &Entity) -> State {
        if entity.is("worldspawn") { entity.state } else { self.resolve(entity.state) }
    }

    /// The state of a brush or a patch, with all that it inherits from its owner's own state.
    pub fn of_part(&self, owner: State, part: State) -> State {
        self.resolve(part.within(owner))
    }
}

impl State {
    fn within(self, outer: State) -> State {
        State { group: self.group.or(outer.group), omit: self.omit || outer.omit, hidden: self.hidden || outer.hidden }
    }
}
