class_name DemoCoop
extends Node
## Hosts or joins a game, and shows the other players. Each peer moves its own player, and the
## synchronizer does all that concerns the level.

## Something has happened that the player should read.
signal noticed(text: String)

const FRIEND := preload("res://player/friend.tscn")
## The player's place is sent in one physics frame of so many.
const FRAMES_PER_SEND := 3

@export var player: DemoPlayer
@export var synchronizer: HammeriteMapSynchronizer

var _friends: Dictionary[int, DemoFriend] = {}
## The clients that are yet to follow a level change, and send their places in the old level.
var _left_behind: Array[int] = []


func _ready() -> void:
	multiplayer.peer_connected.connect(_add_friend)
	multiplayer.peer_disconnected.connect(_remove_friend)
	multiplayer.connection_failed.connect(_leave.bind("No host answers."), CONNECT_DEFERRED)
	multiplayer.server_disconnected.connect(_leave.bind("The host has left."), CONNECT_DEFERRED)
	synchronizer.refused.connect(_on_refused)
	synchronizer.map_3d.level_changed.connect(_on_level_changed)
	synchronizer.peer_joined.connect(func(peer_id: int) -> void: _left_behind.erase(peer_id))


func _physics_process(_delta: float) -> void:
	if _friends and Engine.get_physics_frames() % FRAMES_PER_SEND == 0:
		_move_friend.rpc(player.global_position, player.camera.rotation.y)


func start(options: DemoOptions) -> void:
	if not options.hosts and not options.host_address:
		return
	var peer := ENetMultiplayerPeer.new()
	var error := OK
	if options.hosts:
		peer.set_bind_ip(options.bind_address)
		error = peer.create_server(options.port)
	else:
		error = peer.create_client(options.host_address, options.port)
	if error != OK:
		_tell("The network could not be opened: %s." % error_string(error))
		return
	multiplayer.multiplayer_peer = peer
	player.set_multiplayer_authority(peer.get_unique_id())
	_tell("Hosting on port %d." % peer.host.get_local_port() if options.hosts else "Joining...")


func is_online() -> bool:
	return multiplayer.multiplayer_peer is ENetMultiplayerPeer


func _tell(text: String) -> void:
	print(text)
	noticed.emit(text)


func _on_refused(reason: String) -> void:
	_leave("You cannot join, as %s." % reason)


func _on_level_changed() -> void:
	for friend: DemoFriend in _friends.values():
		friend.move_to(friend.global_position, friend.rotation.y)
	if multiplayer.is_server():
		_left_behind.assign(_friends.keys())


func _leave(reason: String) -> void:
	if not is_online():
		return
	multiplayer.multiplayer_peer.close()
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	player.set_multiplayer_authority(multiplayer.get_unique_id())
	for peer_id: int in _friends.keys():
		_remove_friend(peer_id)
	_tell(reason)


func _add_friend(peer_id: int) -> void:
	var friend: DemoFriend = FRIEND.instantiate()
	friend.name = "Friend%d" % peer_id
	friend.set_multiplayer_authority(peer_id)
	friend.hurt.connect(_pass_on_damage.bind(peer_id))
	friend.reached_checkpoint.connect(_pass_on_checkpoint.bind(peer_id))
	add_child(friend)
	player.add_collision_exception_with(friend)
	player.use_ray.add_exception(friend)
	_friends[peer_id] = friend
	_tell("Another player is here.")


func _remove_friend(peer_id: int) -> void:
	if peer_id in _friends:
		player.remove_collision_exception_with(_friends[peer_id])
		player.use_ray.remove_exception(_friends[peer_id])
		_friends[peer_id].queue_free()
		_friends.erase(peer_id)


func _pass_on_damage(amount: float, peer_id: int) -> void:
	if multiplayer.is_server() and peer_id in _friends:
		_take_damage.rpc_id(peer_id, amount)


func _pass_on_checkpoint(peer_id: int) -> void:
	if multiplayer.is_server() and peer_id in _friends:
		_set_checkpoint.rpc_id(peer_id)


@rpc("any_peer", "unreliable_ordered")
func _move_friend(feet: Vector3, yaw: float) -> void:
	var peer_id := multiplayer.get_remote_sender_id()
	var friend: DemoFriend = _friends.get(peer_id)
	if friend and peer_id not in _left_behind and feet.is_finite() and is_finite(yaw):
		friend.move_to(feet.clampf(-HammeriteKeys.MAX_DISTANCE, HammeriteKeys.MAX_DISTANCE), yaw)


@rpc("authority", "reliable")
func _take_damage(amount: float) -> void:
	player.take_damage(amount)


@rpc("authority", "reliable")
func _set_checkpoint() -> void:
	player.set_checkpoint()
