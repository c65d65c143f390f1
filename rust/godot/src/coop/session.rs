//! What a peer does in each physics frame, by its role.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use hammerite_state::messages::ToClient;

use super::client::Client;
use super::host::Host;
use super::{Action, KnownLevel, reach};
use crate::engine::convert::{active, alive};
use crate::entity::motion::Velocity;
use crate::level::state::players::to_place;
use crate::level::{BuiltEntity, Level, players};
use crate::map_3d::HammeriteMap3D;

#[derive(Default)]
pub enum Role {
    #[default]
    Offline,
    Host(Host),
    Client(Client),
}

/// Scripts only add to its lists. Those are worked through in the next physics frame, when the role is taken out.
#[derive(Default)]
pub struct Session {
    pub role: RefCell<Role>,
    /// The multiplayer peer that the role is for.
    pub peer: Cell<Option<InstanceId>>,
    pub known: RefCell<Option<KnownLevel>>,
    pub has_joined: Cell<bool>,
    pub inbox: RefCell<Vec<(i32, PackedByteArray)>>,
    pub uses: RefCell<Vec<InstanceId>>,
    /// The bodies that the level has moved, each with its destination and its velocity.
    pub teleports: RefCell<Vec<(InstanceId, Transform3D, Vector3)>>,
    /// The texts that the level has shown, each with its activator.
    pub messages: RefCell<Vec<(String, Option<InstanceId>)>>,
    /// What `set_player` was given, by peer.
    pub players: RefCell<HashMap<i32, InstanceId>>,
}

impl Session {
    fn player_of(&self, level: &Level, peer: i32) -> Option<Gd<Node3D>> {
        match self.players.borrow().get(&peer) {
            Some(&id) => active(&Gd::try_from_instance_id(id).ok()?),
            None => {
                players::all_3d(&level.context).into_iter().find(|player| player.get_multiplayer_authority() == peer)
            }
        }
    }

    pub fn know(&self, level: Option<&Rc<Level>>) -> Option<KnownLevel> {
        let (level, former) = (level?, self.known.take());
        self.known
            .replace(former.filter(|known| known.is(&Rc::downgrade(level))).or_else(|| Some(KnownLevel::new(level))));
        self.known.borrow().clone()
    }
}

/// What one physics frame works with.
pub struct Frame<'a> {
    pub session: &'a Session,
    pub map_3d: Gd<HammeriteMap3D>,
    pub level: Option<Rc<Level>>,
    pub known: Option<KnownLevel>,
    pub own_id: i32,
    pub seconds: f64,
    pub use_distance: f32,
}

impl Frame<'_> {
    fn try_to_use(&self, peer: i32, entity: &BuiltEntity) {
        if let Some((level, player)) =
            self.level.as_ref().and_then(|level| Some((level, self.session.player_of(level, peer)?)))
        {
            reach::try_to_use(level, entity, &player, self.use_distance);
        }
    }

    /// The entities that this peer's own game has asked to use. A ray may have hit a body under the entity's node.
    fn requested_uses(&self) -> Vec<Rc<BuiltEntity>> {
        let entity_of = |id: InstanceId| {
            let mut ancestors =
                std::iter::successors(Gd::<Node>::try_from_instance_id(id).ok(), |node| node.get_parent());
            ancestors.find_map(|node| self.level.as_ref()?.nodes.of_node(&node))
        };
        self.session.uses.take().into_iter().filter_map(entity_of).collect()
    }

    pub fn run_alone(&self) {
        drop((self.session.inbox.take(), self.session.teleports.take(), self.session.messages.take()));
        for entity in self.requested_uses() {
            self.try_to_use(self.own_id, &entity);
        }
    }

    fn send_messages(&self, host: &mut Host, connected: &[i32]) {
        for (text, activator) in self.session.messages.take() {
            for &peer in connected {
                let player = self.level.as_ref().and_then(|level| self.session.player_of(level, peer));
                if host.has_joined(peer) && (activator.is_none() || activator == player.map(|it| it.instance_id())) {
                    host.send(peer, &ToClient::Message(text.clone(), activator.is_some()));
                }
            }
        }
    }

    pub fn run_host(&self, host: &mut Host, connected: &[i32]) -> Vec<Action> {
        for (peer, bytes) in self.session.inbox.take() {
            let message = hammerite_state::decode(bytes.as_slice()).ok();
            if let Some(entity) = message.and_then(|message| host.receive(peer, message, self.level.as_ref())) {
                self.try_to_use(peer, &entity);
            }
        }
        host.keep_only(connected);
        self.send_messages(host, connected);
        let teleports = self.session.teleports.take();
        self.run_alone();
        for (body, destination, linear) in teleports {
            let peer = Gd::<Node>::try_from_instance_id(body).map(|body| body.get_multiplayer_authority());
            let is_player = |peer: &i32| {
                self.level
                    .as_ref()
                    .and_then(|it| self.session.player_of(it, *peer))
                    .is_some_and(|it| it.instance_id() == body)
            };
            if let Some((level, peer)) =
                self.level.as_ref().zip(peer.ok().filter(|peer| host.has_joined(*peer) && is_player(peer)))
            {
                host.send(
                    peer,
                    &ToClient::Teleport(to_place(level, destination, Velocity { linear, angular: Vector3::ZERO })),
                );
            }
        }
        host.advance(self.seconds, self.known.as_ref(), || {
            alive(&self.map_3d).as_ref().map(HammeriteMap3D::visited).unwrap_or_default()
        });
        std::mem::take(&mut host.actions)
    }

    pub fn run_client(&self, client: &mut Client) -> Vec<Action> {
        drop((self.session.teleports.take(), self.session.messages.take()));
        client.follow_level(self.known.as_ref());
        for (_, bytes) in self.session.inbox.take() {
            if let Some((map_3d, message)) = alive(&self.map_3d).zip(hammerite_state::decode(bytes.as_slice()).ok()) {
                client.receive(message, &map_3d, || self.session.player_of(self.level.as_ref()?, self.own_id));
            }
        }
        for entity in self.requested_uses() {
            client.request_use(&entity);
        }
        client.advance(self.seconds);
        if let Some(level) = &self.level {
            level.simulation.hold_replicas();
        }
        std::mem::take(&mut client.actions)
    }
}
