//! Chooses the fog and the sky that a level shows.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use godot::classes::RenderingServer;
use godot::prelude::*;
use hammerite_world::Fog;

use super::environments::Environments;
use crate::engine::convert::active;
use crate::engine::frames::EachFrame;
use crate::engine::script::name;
use crate::level::{Builder, LevelContext};
use crate::materials::Skybox;

/// Fog that a script has set.
struct ScriptFog {
    source: Gd<Node>,
    /// `None` is clear air.
    fog: Option<Fog>,
    priority: i64,
}

pub struct SkyAndFog {
    this: Weak<Self>,
    context: Rc<LevelContext>,
    builder: Rc<Builder>,
    skybox: RefCell<Option<Skybox>>,
    world_fog: Cell<Option<Fog>>,
    script_fogs: RefCell<Vec<ScriptFog>>,
    /// The fog that the sky faces have been given, if that is still so.
    fog_on_sky: Cell<Option<Color>>,
    environments: RefCell<Environments>,
    /// It is `None` until the level first has fog or a sky.
    before_drawing: RefCell<Option<EachFrame>>,
}

impl SkyAndFog {
    pub(super) fn new(context: Rc<LevelContext>, builder: Rc<Builder>) -> Rc<Self> {
        let (skybox, world_fog, script_fogs, fog_on_sky, environments, before_drawing) = Default::default();
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            context,
            builder,
            skybox,
            world_fog,
            script_fogs,
            fog_on_sky,
            environments,
            before_drawing,
        })
    }

    /// Takes up the sky that the plan has loaded. Returns whether that is another than before.
    pub(super) fn follow_worldspawn(&self, fog: Option<Fog>) -> bool {
        let skybox = self.builder.library.borrow().skybox().cloned();
        self.world_fog.set(fog.filter(|_| self.context.settings.shows_fog));
        self.fog_on_sky.take();
        if self.world_fog.get().is_some() || skybox.is_some() {
            self.start();
        }
        self.skybox.replace(skybox.clone()) != skybox
    }

    pub fn set_fog(&self, source: Gd<Node>, fog: Option<Fog>, priority: i64) {
        let mut all = self.script_fogs.borrow_mut();
        all.retain(|it| it.source.is_instance_valid());
        match all.iter_mut().find(|it| it.source == source) {
            Some(known) => (known.fog, known.priority) = (fog, priority),
            None => all.push(ScriptFog { source, fog, priority }),
        }
        self.start();
    }

    pub fn clear_fog(&self, source: &Gd<Node>) {
        self.script_fogs.borrow_mut().retain(|it| it.source.is_instance_valid() && it.source != *source);
    }

    /// Takes the fog and the sky out of a level that has ended.
    pub(in crate::level) fn remove(&self) {
        drop((self.before_drawing.take(), self.environments.take()));
    }

    fn start(&self) {
        let Some(root) = self.context.root().filter(|_| self.before_drawing.borrow().is_none()) else { return };
        let (this, server) = (self.this.clone(), RenderingServer::singleton().upcast());
        let show = move || drop(this.upgrade().inspect(|this| this.show()));
        self.before_drawing.replace(Some(EachFrame::on(server, name!(c"frame_pre_draw"), &root.upcast(), show)));
    }

    fn fog(&self) -> Option<Fog> {
        let all = self.script_fogs.borrow();
        let present = all.iter().filter(|it| active(&it.source).is_some_and(|source| source.is_inside_tree()));
        // The first of those with the highest priority.
        present.rev().max_by_key(|it| it.priority).map_or(self.world_fog.get(), |it| it.fog)
    }

    fn show(&self) {
        let Some(root) = self.context.root() else { return };
        let (fog, sky) = (self.fog(), self.skybox.borrow().as_ref().map(|skybox| skybox.sky.clone()));
        let on_sky = fog.map_or(Color::TRANSPARENT_BLACK, |Fog { colour, sky_share, .. }| {
            Color::from_rgba(colour.x, colour.y, colour.z, sky_share)
        });
        if self.fog_on_sky.replace(Some(on_sky)) != Some(on_sky) {
            self.builder.library.borrow_mut().set_sky_fog(on_sky);
        }
        // Changing an environment emits signals, so nothing is borrowed meanwhile.
        let mut environments = self.environments.take();
        environments.show(&root, fog, sky.as_ref());
        if self.context.is_shown() {
            self.environments.replace(environments);
        }
    }
}
