//! The brushes, patches and connections of an entity, which are all called its parts.

use std::sync::Arc;

use glam::DAffine3;
use hammerite_map::{Brush, Connection, Entity, Patch, State};

#[derive(Clone, Debug)]
pub enum Part {
    Brush(Arc<Brush>),
    Patch(Arc<Patch>),
    Connection(Arc<Connection>),
}

/// Which of an entity's three lists a part is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PartKind {
    Brush,
    Patch,
    Connection,
}

impl PartKind {
    pub const ALL: [Self; 3] = [Self::Brush, Self::Patch, Self::Connection];
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        // Comparing pointers first is quick, and makes a brush that holds a NaN equal to itself.
        match (self, other) {
            (Self::Brush(a), Self::Brush(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Patch(a), Self::Patch(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Connection(a), Self::Connection(b)) => a == b,
            _ => false,
        }
    }
}

impl Part {
    /// The part at `index` in one of the entity's lists.
    pub fn at(entity: &Entity, kind: PartKind, index: usize) -> Option<Self> {
        match kind {
            PartKind::Brush => entity.brushes.get(index).cloned().map(PartData::into_part),
            PartKind::Patch => entity.patches.get(index).cloned().map(PartData::into_part),
            PartKind::Connection => entity.connections.get(index).cloned().map(PartData::into_part),
        }
    }

    pub fn kind(&self) -> PartKind {
        match self {
            Self::Brush(_) => PartKind::Brush,
            Self::Patch(_) => PartKind::Patch,
            Self::Connection(_) => PartKind::Connection,
        }
    }

    /// A connection has no state of its own, so it gives the default one.
    pub fn state(&self) -> State {
        match self {
            Self::Brush(brush) => brush.state,
            Self::Patch(patch) => patch.state,
            Self::Connection(_) => State::default(),
        }
    }

    pub fn with_state(mut self, state: State) -> Self {
        match &mut self {
            Self::Brush(brush) if brush.state != state => Arc::make_mut(brush).state = state,
            Self::Patch(patch) if patch.state != state => Arc::make_mut(patch).state = state,
            _ => {}
        }
        self
    }

    pub fn without_group(self) -> Self {
        let state = State { group: None, ..self.state() };
        self.with_state(state)
    }

    /// Moves or resizes a brush or a patch, with its textures locked.
    pub fn transformed(mut self, transform: &DAffine3) -> Self {
        match &mut self {
            Self::Brush(brush) => Arc::make_mut(brush).transform(transform),
            Self::Patch(patch) => Arc::make_mut(patch).transform(transform),
            Self::Connection(_) => {}
        }
        self
    }

    pub(crate) fn append_to(self, entity: &mut Entity) {
        match self {
            Self::Brush(brush) => entity.brushes.push(brush),
            Self::Patch(patch) => entity.patches.push(patch),
            Self::Connection(connection) => entity.connections.push(Arc::unwrap_or_clone(connection)),
        }
    }

    /// An estimate of the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Brush(brush) => {
                let displacements = brush.faces.iter().filter_map(|face| face.displacement.as_deref());
                let terrain = displacements.map(|it| size_of_val(&it.offsets[..]) + size_of_val(&it.alphas[..]));
                size_of::<Brush>() + size_of_val(&brush.faces[..]) + terrain.sum::<usize>()
            }
            Self::Patch(patch) => size_of::<Patch>() + size_of_val(&patch.points[..]),
            Self::Connection(connection) => {
                let Connection { output, target, input, parameter, .. } = &**connection;
                size_of::<Connection>() + output.len() + target.len() + input.len() + parameter.len()
            }
        }
    }
}

/// The type of the items in one of an entity's lists.
pub trait PartData: Clone {
    const KIND: PartKind;

    fn from_part(part: Part) -> Option<Self>;
    fn into_part(self) -> Part;
    fn list_mut(entity: &mut Entity) -> &mut Vec<Self>;
}

impl PartData for Arc<Brush> {
    const KIND: PartKind = PartKind::Brush;

    fn from_part(part: Part) -> Option<Self> {
        if let Part::Brush(brush) = part { Some(brush) } else { None }
    }

    fn into_part(self) -> Part {
        Part::Brush(self)
    }

    fn list_mut(entity: &mut Entity) -> &mut Vec<Self> {
        &mut entity.brushes
    }
}

impl PartData for Arc<Patch> {
    const KIND: PartKind = PartKind::Patch;

    fn from_part(part: Part) -> Option<Self> {
        if let Part::Patch(patch) = part { Some(patch) } else { None }
    }

    fn into_part(self) -> Part {
        Part::Patch(self)
    }

    fn list_mut(entity: &mut Entity) -> &mut Vec<Self> {
        &mut entity.patches
    }
}

impl PartData for Connection {
    const KIND: PartKind = PartKind::Connection;

    fn from_part(part: Part) -> Option<Self> {
        if let Part::Connection(connection) = part { Some(Arc::unwrap_or_clone(connection)) } else { None }
    }

    fn into_part(self) -> Part {
        Part::Connection(Arc::new(self))
    }

    fn list_mut(entity: &mut Entity) -> &mut Vec<Self> {
        &mut entity.connections
    }
}
