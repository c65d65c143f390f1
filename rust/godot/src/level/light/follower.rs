//! Knows whether a level's light is out of date, and decides when to work it out again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use hammerite_light::Bake;
use hammerite_map::Message;

use super::announce_change;
use super::display::Display;
use super::relight::{Control, Relight, Request};
use super::shown::ShownLight;
use super::survey::Survey;
use crate::document::Subscription;
use crate::engine::script::name;
use crate::level::{Builder, Nodes};

/// How often the Godot editor looks whether the author has moved a mesh under the level.
const PROP_INTERVAL: Duration = Duration::from_millis(300);

/// How far the follower has got since the level last changed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    /// The level does not have all of its nodes yet.
    Building,
    Changed,
    /// The lights and the props have been looked for.
    Surveyed,
    /// A relight has been started, or is not needed.
    Decided,
}

pub struct Follower {
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    survey: Rc<Survey>,
    shown: Rc<ShownLight>,
    stage: Cell<Stage>,
    /// Whether the map has been edited since the last survey, and whether it was before that.
    is_edited: Subscription<bool>,
    was_edited: Cell<bool>,
    /// Whether a relight is needed whatever has been edited, as when a steady light waits for a switch.
    is_requested: Cell<bool>,
    /// The fingerprint of the level as it was loaded. It stands in for that of a bake of version 1.
    first_fingerprint: Cell<Option<u64>>,
    next_prop_check: Cell<Option<Instant>>,
    /// It is taken out while it runs, but its control is not.
    relight: RefCell<Option<Relight>>,
    control: RefCell<Option<Control>>,
    /// Each full bake that is under way has a copy.
    pauses: Rc<()>,
}

impl Follower {
    pub fn new(nodes: Rc<Nodes>, builder: Rc<Builder>, survey: Rc<Survey>, shown: Rc<ShownLight>) -> Self {
        let (is_edited, stage) =
            (nodes.context.store.subscribe(|is_edited, _, _| *is_edited = true), Cell::new(Stage::Building));
        let (was_edited, is_requested, first_fingerprint, next_prop_check, relight, control, pauses) =
            Default::default();
        Self {
            nodes,
            builder,
            survey,
            shown,
            stage,
            is_edited,
            was_edited,
            is_requested,
            first_fingerprint,
            next_prop_check,
            relight,
            control,
            pauses,
        }
    }

    pub fn is_built(&self) -> bool {
        self.stage.get() > Stage::Building
    }

    pub fn has_seen_edits(&self) -> bool {
        self.was_edited.get() || *self.is_edited.lock()
    }

    /// A map that is not trusted cannot start a bake just by being loaded.
    pub fn follows_edits(&self) -> bool {
        let context = &self.nodes.context;
        let is_as_loaded = !self.has_seen_edits() && context.map.bind().baked_light.is_from_file();
        !(is_as_loaded && context.store.trust().is_from_untrusted_file()) && context.light_follows_edits()
    }

    /// The level has been built, or has caught up with edits.
    pub fn note_update(&self) {
        if self.stage.replace(Stage::Changed) != Stage::Building {
            self.survey.forget();
            self.shown.forget_movers();
        }
    }

    fn go_back_to(&self, stage: Stage) {
        if self.stage.get() > stage {
            self.stage.set(stage);
        }
    }

    pub fn request_relight(&self) {
        self.is_requested.set(true);
        self.go_back_to(Stage::Changed);
    }

    /// Cancels the relight, and starts no other while the result is kept.
    pub fn pause(&self) -> Rc<()> {
        drop((self.control.take(), self.relight.take()));
        self.go_back_to(Stage::Changed);
        self.pauses.clone()
    }

    /// Looks for the lights and the props, unless that has been done since the level last changed.
    pub fn survey(&self) {
        if std::mem::take(&mut *self.is_edited.lock()) {
            self.was_edited.set(true);
            self.survey.forget();
            self.shown.forget_movers();
            self.go_back_to(Stage::Changed);
        }
        let is_due = self.stage.get() == Stage::Changed && !self.builder.pending.has_work();
        let Some(bake) = self.shown.bake().filter(|_| is_due) else { return };
        self.stage.set(Stage::Surveyed);
        self.survey.find_props(bake.options.clamped().luxel_size);
        self.shown.with_display(|display| self.survey.props.borrow_mut().show(display));
        if bake.is_version_1() && !self.was_edited.get() {
            self.first_fingerprint.set(Some(self.survey.fingerprint()));
        }
        self.match_lights();
    }

    fn match_lights(&self) {
        for entity in self.shown.match_lights(&self.survey.lights(), self.follows_edits()) {
            self.nodes.host(entity).inspect(|host| announce_change(host));
        }
    }

    /// Whether the bake is not that of the level as it is now.
    fn is_stale(&self) -> bool {
        self.survey();
        let Some(bake) = self.shown.bake() else { return false };
        let of_version_1 =
            self.first_fingerprint.get().filter(|_| bake.is_version_1() && self.shown.switches.borrow().are_all_baked);
        // What the author has hidden lays bare faces that no player sees.
        let has_all_faces =
            || self.builder.hides_hidden() || self.shown.with_display(Display::covers_all) == Some(true);
        bake.fingerprint.or(of_version_1).is_none_or(|it| it != self.survey.fingerprint() || !has_all_faces())
    }

    pub fn is_out_of_date(&self) -> bool {
        let is_waiting = self.is_requested.get() && self.shown.bake().is_some();
        self.control.borrow().is_some() || is_waiting || self.is_stale()
    }

    /// How much of the work of following the last edit is done, or `None` if there is no such work.
    pub fn progress(&self) -> Option<f64> {
        Some(self.control.borrow().as_ref()?.progress.fraction().min(0.99))
    }

    /// Call it once in each frame.
    pub fn advance(&self) {
        let Some(bake) = self.shown.bake().filter(|_| self.is_built() && Rc::strong_count(&self.pauses) == 1) else {
            return;
        };
        if godot::init::is_editor_hint() {
            self.watch_props(&bake);
        }
        let running = self.control.borrow().clone();
        match running {
            Some(control) if self.stage.get() < Stage::Decided || *self.is_edited.lock() => control.stop(),
            Some(_) => {}
            None => self.decide(),
        }
        let Some(mut relight) = self.relight.take() else { return };
        let state = relight.advance();
        // A script that it reached may have cancelled it.
        if self.control.borrow().is_none() {
            return;
        }
        match state {
            Poll::Pending => drop(self.relight.replace(Some(relight))),
            Poll::Ready(_) => drop(self.control.take()),
        }
        if self.shown.bake().is_some_and(|now| !Arc::ptr_eq(&now, &bake)) {
            self.nodes.context.announce(name!(c"light_changed"));
        }
        if let Poll::Ready(result) = state {
            self.conclude(result);
        }
    }

    fn watch_props(&self, bake: &Bake) {
        if self.stage.get() >= Stage::Surveyed && self.next_prop_check.get().is_none_or(|next| Instant::now() >= next) {
            self.next_prop_check.set(Some(Instant::now() + PROP_INTERVAL));
            if self.survey.find_props(bake.options.clamped().luxel_size) {
                self.stage.set(Stage::Changed);
            }
        }
    }

    /// Starts a relight if one is needed.
    fn decide(&self) {
        self.survey();
        let follows = self.stage.get() == Stage::Surveyed && self.follows_edits();
        if self.stage.get() != Stage::Surveyed || !(follows || self.is_requested.get()) {
            return;
        }

        self.stage.set(Stage::Decided);
        let Some(mixer) = self.shown.with_display(|display| display.lightmap.mixer.clone()) else { return };
        let is_unfinished = mixer.bake().fingerprint.is_none() && !mixer.bake().is_version_1();
        let (is_stale, is_requested) = (self.is_stale(), self.is_requested.take());
        if is_stale && !follows && !is_unfinished {
            return self.warn("a steady light cannot be modulated until the light is baked again");
        }
        if is_stale || is_requested {
            let (context, lights) =
                (self.nodes.context.clone(), self.shown.switches.borrow().next_lights(&self.survey.lights()));
            let (survey, shown, eye) = (self.survey.clone(), self.shown.clone(), context.eye());
            let (relight, control) = Relight::start(Request { context, survey, shown, lights, mixer, eye });
            self.relight.replace(Some(relight));
            self.control.replace(Some(control));
        }
    }

    fn conclude(&self, result: Result<(), String>) {
        if let Err(why) = result {
            return self.warn(&format!("the light cannot follow the edit: {why}"));
        }
        if self.stage.get() == Stage::Decided && !*self.is_edited.lock() {
            self.match_lights();
            if !self.is_out_of_date() {
                self.nodes.context.announce(name!(c"light_updated"));
            }
        } else if self.shown.bake().is_some_and(|bake| bake.fingerprint.is_none()) {
            // It was stopped, and must be finished even if the edit needs no new light.
            self.request_relight();
        }
    }

    fn warn(&self, text: &str) {
        let context = &self.nodes.context;
        context.add_warning(&Message::new(&context.store.trust().path, 0, text).to_string());
    }
}
