use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::{Brush, Comments, Connection, GameRules, Message, Patch, Properties, TextureName, limits};

/// A whole map. Its parts are shared, so a copy for a worker or for undo is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// The first entity is always worldspawn.
    pub entities: Vec<Arc<Entity>>,
    pub groups: Vec<Group>,
    pub dialect: Dialect,
    /// TrenchBroom's name for the game, from the file's first line.
    pub game: Option<String>,
    /// The rules that were detected when the map was first read, so that edits do not change them.
    pub detected_rules: Option<GameRules>,
}

impl Document {
    pub fn game_rules(&self) -> GameRules {
        self.entities.first().and_then(|world| GameRules::of_key(world)).unwrap_or_else(|| self.rules_without_key())
    }

    /// The rules that apply if worldspawn names none.
    pub fn rules_without_key(&self) -> GameRules {
        self.detected_rules.unwrap_or_else(|| {
            // A map that was wired and stored without its rules was played by Hammerite's, whatever its header said.
            let is_wired = self.entities.iter().any(|entity| !entity.connections.is_empty());
            let game = if is_wired { Some("Hammerite") } else { self.game.as_deref() };
            GameRules::detect(self.dialect, game, self.entities.iter().map(Arc::as_ref))
        })
    }
}

/// The family of formats that a file belongs to. It decides what the flags of a face mean, and how the file is saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Also covers Half-Life and Hexen 2.
    #[default]
    Quake,
    Quake2,
    /// Also covers Doom 3.
    Quake3,
    Source,
}

impl Dialect {
    /// The name of each dialect in files.
    pub const NAMES: [(&str, Self); 4] =
        [("quake", Self::Quake), ("quake2", Self::Quake2), ("quake3", Self::Quake3), ("source", Self::Source)];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub properties: Properties,
    /// Brushes are always in world space.
    pub brushes: Vec<Arc<Brush>>,
    pub patches: Vec<Arc<Patch>>,
    pub connections: Vec<Connection>,
    pub state: State,
    pub comments: Comments,
    /// The file that the entity was read from. It is empty for an entity made in code.
    pub file: Arc<str>,
    pub line: u32,
}

/// The group and the visibility of an entity, a brush, a patch or a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub group: Option<GroupId>,
    /// Whether it is left out of the build.
    pub omit: bool,
    /// Whether it is hidden in the editor. It is still built for the player.
    pub hidden: bool,
}

/// A group's id, which is unique within a document.
pub type GroupId = i64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub kind: GroupKind,
    pub id: GroupId,
    pub name: String,
    /// `state.group` is the parent group.
    pub state: State,
    /// Its other keys, such as `_phong` and TrenchBroom's link data.
    pub properties: Properties,
    pub comments: Comments,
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
pub(crate) const LOCK_LAYER_KEY: &str = "_tb_layer_locked";

impl Group {
    /// Whether an editor should prevent changes to the group's members.
    pub fn is_locked(&self) -> bool {
        self.properties.flag(LOCK_LAYER_KEY)
    }

    pub fn set_locked(&mut self, is_locked: bool) {
        self.properties.set_flag(LOCK_LAYER_KEY, is_locked);
    }
}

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

    /// Returns `None` if the key is absent, malformed or out of range.
    pub fn origin(&self) -> Option<DVec3> {
        self.properties.vector("origin").filter(|origin| origin.abs().max_element() <= limits::COORDINATE)
    }

    /// Returns a message about one of this entity's lines, prefixed with its label.
    pub fn message(&self, line: u32, text: impl std::fmt::Display) -> Message {
        Message::new(&self.file, line, format!("{}: {text}", self.label()))
    }

    /// Returns the classname and targetname in a form that is safe to display.
    pub fn label(&self) -> String {
        let name = self.properties.get("targetname").map(|name| format!(" {}", Message::quote(name)));
        let classname: String = self.classname().chars().take(80).filter(|c| !c.is_control()).collect();
        let classname = if classname.is_empty() { "entity" } else { &classname };
        format!("{classname}{}", name.unwrap_or_default())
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
