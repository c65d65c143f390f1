//! The class that scripts use. It alone knows the network.

use std::rc::Rc;

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use hammerite_state::messages::MAX_CLIENT_BYTES;

use super::Action;
use super::client::Client;
use super::host::Host;
use super::session::{Frame, Role, Session};
use crate::engine::convert::{active, alive, object_of};
use crate::engine::optional::OptionalValue;
use crate::engine::script::name;
use crate::engine::{check_main_thread, document_lock};
use crate::map_3d::HammeriteMap3D;

/// How many messages of one client are read in a physics frame. The rest are dropped.
const MAX_MESSAGES_PER_CLIENT: usize = 8;
/// Movers take their poses before any player that stands on them moves.
const PHYSICS_PRIORITY: i32 = -1000;

/// Plays a level in co-op, over Godot's multiplayer API. Add one at the same path on every peer, and have every peer
/// build the same map.
///
/// The node's multiplayer authority, which is the server by default, is the host and runs the level's logic. The other
/// peers see its movers, lights, sounds and texts, and what is killed and spawned. They follow it to the next level too.
/// Your game spawns and moves the players.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HammeriteMapSynchronizer {
    /// The level to play.
    #[export]
    #[var(get, set = via_set_map_3d)]
    map_3d: PhantomVar<Option<Gd<HammeriteMap3D>>>,
    /// How near a player's origin has to be to an entity's box for `request_use`, in metres.
    #[export]
    use_distance: f32,
    /// How many bytes of messages this node has sent, to all peers together.
    #[var(no_set)]
    bytes_sent: i64,

    map_id: Option<InstanceId>,
    session: Rc<Session>,
    base: Base<Node>,
}

crate::engine::unbound::accessors_via! {
    HammeriteMapSynchronizer, __godot_HammeriteMapSynchronizer_Funcs,
    get: [],
    set: [via_set_map_3d]
}

#[godot_api]
impl INode for HammeriteMapSynchronizer {
    fn init(base: Base<Node>) -> Self {
        let mut node = base.to_init_gd();
        for (method, transfer) in
            [("_receive", TransferMode::RELIABLE), ("_receive_unreliably", TransferMode::UNRELIABLE)]
        {
            let config: VarDictionary =
                vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => transfer.ord() };
            node.rpc_config(method, &config.to_variant());
        }
        // A client can join while the host's game is paused.
        node.set_process_mode(ProcessMode::ALWAYS);
        node.set_physics_process_priority(PHYSICS_PRIORITY);
        Self {
            map_3d: PhantomVar::default(),
            use_distance: 4.0,
            bytes_sent: 0,
            map_id: None,
            session: Rc::default(),
            base,
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if !godot::init::is_editor_hint() {
            let _lock = document_lock::hold_on_main_thread();
            Self::advance(&this, delta);
        }
    }

    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        Self::end_session(&this);
    }
}

impl HammeriteMapSynchronizer {
    fn end_session(this: &Gd<Self>) {
        let (session, map_3d) = (this.bind().session.clone(), this.bind().get_map_3d());
        drop((session.role.take(), session.peer.take(), session.has_joined.take(), session.inbox.take()));
        if let Some(map_3d) = map_3d.as_ref().and_then(active).filter(|map_3d| map_3d.is_inside_tree()) {
            HammeriteMap3D::set_replica(&map_3d, false);
        }
    }

    fn advance(this: &Gd<Self>, seconds: f64) {
        let (session, use_distance, authority) =
            (this.bind().session.clone(), this.bind().use_distance, this.get_multiplayer_authority());
        let (Some(map_3d), Some(multiplayer)) = (this.bind().get_map_3d(), this.get_multiplayer()) else { return };
        let peer = multiplayer.get_multiplayer_peer().filter(|peer| !peer.is_class("OfflineMultiplayerPeer"));
        let peer = peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED);
        let own_id = peer.as_ref().map_or(authority, |peer| peer.get_unique_id());
        let connected = if peer.is_some() { multiplayer.get_peers().to_vec() } else { Vec::new() };
        let mut role = session.role.take();
        let peer_id = peer.as_ref().map(Gd::instance_id);
        if session.peer.replace(peer_id) != peer_id {
            role = match peer {
                None => Role::Offline,
                Some(_) if own_id == authority => Role::Host(Host::default()),
                Some(_) => Role::Client(Client::new(authority)),
            };
        }
        HammeriteMap3D::set_replica(&map_3d, matches!(role, Role::Client(_)));
        let Some(map_3d) = alive(&map_3d) else { return };
        let level = HammeriteMap3D::settled_level(&map_3d);
        let frame = Frame {
            known: session.know(level.as_ref()),
            session: &session,
            map_3d,
            level,
            own_id,
            seconds,
            use_distance,
        };
        let actions = match &mut role {
            Role::Host(host) => frame.run_host(host, &connected),
            Role::Client(client) if connected.contains(&authority) => frame.run_client(client),
            Role::Client(_) => {
                session.uses.take();
                Vec::new()
            }
            Role::Offline => {
                frame.run_alone();
                Vec::new()
            }
        };
        session.has_joined.set(matches!(&role, Role::Client(client) if client.has_joined()));
        // A script may have taken the node out of the tree.
        if session.peer.get() == peer_id {
            session.role.replace(role);
        }
        for action in actions {
            Self::act(this, action);
        }
    }

    fn act(this: &Gd<Self>, action: Action) {
        let Some(mut this) = alive(this).filter(|this| this.is_inside_tree()) else { return };
        match action {
            Action::Send { peer, bytes, is_reliable } => {
                // A handler of an earlier action may have disconnected the peer.
                let multiplayer = this.get_multiplayer().filter(|multiplayer| multiplayer.has_multiplayer_peer());
                if multiplayer.is_some_and(|multiplayer| multiplayer.get_peers().as_slice().contains(&peer)) {
                    this.bind_mut().bytes_sent += bytes.len() as i64;
                    let method = if is_reliable { name!(c"_receive") } else { name!(c"_receive_unreliably") };
                    _ = this.try_rpc_id(peer.into(), method, &[bytes.to_variant()]);
                }
            }
            Action::Emit(signal, arguments) if signal == name!(c"refused") && !this.has_connections(signal) => {
                godot_error!("Hammerite: this client cannot join: {}", arguments[0]);
            }
            Action::Emit(signal, arguments) => _ = this.emit_signal(signal, &arguments),
        }
    }

    /// A host takes a few short messages from any peer, and a client takes messages only from its host.
    fn accept(&self, message: &Variant) {
        let Some(multiplayer) =
            self.base().get_multiplayer().filter(|_| message.get_type() == VariantType::PACKED_BYTE_ARRAY)
        else {
            return;
        };
        let (sender, authority) = (multiplayer.get_remote_sender_id(), self.base().get_multiplayer_authority());
        let (bytes, mut inbox) =
            (message.try_to::<PackedByteArray>().unwrap_or_default(), self.session.inbox.borrow_mut());
        let has_room = || inbox.iter().filter(|(peer, _)| *peer == sender).count() < MAX_MESSAGES_PER_CLIENT;
        let is_host = sender > 0 && multiplayer.get_unique_id() == authority;
        if sender == authority || (is_host && bytes.len() <= MAX_CLIENT_BYTES && has_room()) {
            inbox.push((sender, bytes));
        }
    }
}

#[godot_api]
impl HammeriteMapSynchronizer {
    /// Emitted on a client when it has the host's state of a level.
    #[signal]
    fn joined();

    /// Emitted on a client that cannot play with the host, such as when it has another version of the map. `reason` is
    /// plain text for the player. If nothing is connected to this signal, the reason is logged.
    #[signal]
    fn refused(reason: GString);

    /// Emitted on the host when it has sent a client the whole level. That happens again after a reset, a load or a
    /// level change.
    #[signal]
    fn peer_joined(peer_id: i64);

    /// Emitted on the host when it has refused a client. The client stays connected, and is sent nothing more.
    #[signal]
    fn peer_refused(peer_id: i64, reason: GString);

    /// Asks the host to call the input `use` on the entity that `node` belongs to, with this peer's player as the
    /// activator. The host does so if the entity's script has a method `use`, and the player is within `use_distance`.
    ///
    /// It works on the host and with no network too, so a game needs only this one way to use things.
    #[func]
    fn request_use(&self, node: Variant) {
        if let Some(node) = object_of::<Node>(&node).filter(|_| check_main_thread()) {
            self.session.uses.borrow_mut().push(node.instance_id());
        }
    }

    /// Says which node is the player of a peer. Without this call, that is the node in the group `player` whose
    /// multiplayer authority is the peer. Null takes the call back.
    #[func]
    fn set_player(&self, peer_id: i32, player: Option<Gd<Node3D>>) {
        if check_main_thread() {
            let mut players = self.session.players.borrow_mut();
            players.retain(|&peer, id| peer != peer_id && id.lookup_validity());
            players.extend(player.map(|player| (peer_id, player.instance_id())));
        }
    }

    /// Returns whether this peer is a client that shows the host's state of its level.
    #[func]
    fn has_joined(&self) -> bool {
        check_main_thread() && self.session.has_joined.get()
    }

    /// See `map_3d`.
    #[func]
    fn get_map_3d(&self) -> Option<Gd<HammeriteMap3D>> {
        Gd::try_from_instance_id(self.map_id?).ok()
    }

    /// See `map_3d`.
    #[func(gd_self)]
    fn set_map_3d(mut this: Gd<Self>, map_3d: Option<Gd<HammeriteMap3D>>) {
        let handlers =
            ["body_teleported", "message_shown"].map(|signal| (signal, this.callable(&format!("_on_{signal}"))));
        let former = this.bind().get_map_3d();
        if former == map_3d || !check_main_thread() {
            return;
        }
        if let Some(mut former) = former {
            for (signal, handler) in &handlers {
                former.disconnect(*signal, handler);
            }
            Self::end_session(&this);
        }
        if let Some(mut map_3d) = map_3d.as_ref().and_then(alive).filter(|_| this.is_instance_valid()) {
            for (signal, handler) in &handlers {
                map_3d.connect(*signal, handler);
            }
        }
        if this.is_instance_valid() {
            this.bind_mut().map_id = map_3d.map(|map_3d| map_3d.instance_id_unchecked());
        }
    }

    #[func]
    fn _on_body_teleported(&self, body: Gd<Node3D>, destination: Transform3D, velocity: Vector3) {
        if self.session.peer.get().is_some() {
            self.session.teleports.borrow_mut().push((body.instance_id(), destination, velocity));
        }
    }

    #[func]
    fn _on_message_shown(&self, text: GString, activator: Option<Gd<Node>>) {
        if self.session.peer.get().is_some() {
            self.session.messages.borrow_mut().push((text.to_string(), activator.map(|it| it.instance_id_unchecked())));
        }
    }

    // Godot delivers an empty message as a call with no argument.
    #[func]
    fn _receive(&self, #[opt(default = OptionalValue::default())] message: OptionalValue) {
        self.accept(&message.0);
    }

    #[func]
    fn _receive_unreliably(&self, #[opt(default = OptionalValue::default())] message: OptionalValue) {
        self.accept(&message.0);
    }
}
