class_name DemoMain
extends Node3D
## Builds the map that the command line names, bakes its light, and puts the player in it.

## Emitted when the player has been placed, or the load has failed.
signal started

const DAYLIGHT := preload("res://daylight.tscn")
const PLAIN_SKY := preload("res://plain_sky.tscn")
## Shadows and the sky take a few frames to be drawn in full.
const FRAMES_BEFORE_SCREENSHOT := 4
## A player who falls this many metres below the level respawns.
const FALL_DEPTH := 30.0

var options := DemoOptions.new(OS.get_cmdline_user_args())

var _kill_height := -INF

@onready var _map_3d: HammeriteMap3D = $Map
@onready var _player: DemoPlayer = $Player
@onready var _hud: DemoHud = $Hud
@onready var _editor: HammeriteEditor = $Editor
@onready var _coop: DemoCoop = $Coop
@onready var _quick_save: DemoQuickSave = $QuickSave


## The scene's map is for the Godot editor. The game loads one in the background instead.
func _enter_tree() -> void:
	($Map as HammeriteMap3D).map = null


func _ready() -> void:
	_hud.watch(_player)
	_player.map_3d = _map_3d
	_player.use_ray.synchronizer = _coop.synchronizer
	_map_3d.build_progress.connect(_hud.show_progress)
	# Behind the progress bar, drawing would only slow the work, and the level's opening text would
	# be missed.
	get_viewport().disable_3d = true
	_map_3d.process_mode = Node.PROCESS_MODE_DISABLED
	var error := options.error
	if not error:
		error = await DemoLoader.new(_map_3d, options).prepare_level()
	_map_3d.process_mode = Node.PROCESS_MODE_INHERIT
	get_viewport().disable_3d = false
	_light_the_scene()
	if error:
		printerr(error)
		_hud.show_error(error)
	else:
		await _start_player()
		_start_game()
	_hud.hide_progress()
	started.emit()
	if options.screenshot:
		var saved := await _save_screenshot()
		_quit(0 if saved and not error else 1)
	elif DisplayServer.get_name() == "headless":
		# A test that instantiates this scene goes on to play it.
		if get_tree().current_scene == self and (error or not _coop.is_online()):
			_quit(1 if error else 0)
	elif not error:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _physics_process(_delta: float) -> void:
	if not _player.flying and _player.global_position.y < _kill_height:
		_player.respawn()


## A map with no baked light gets daylight and the headlamp.
func _light_the_scene() -> void:
	_player.lamp.visible = not (options.is_demo_level() or _map_3d.has_baked_light())
	if not options.is_demo_level():
		$Dusk.free()
		$GateLink.free()
		add_child((DAYLIGHT if _player.lamp.visible else PLAIN_SKY).instantiate())


func _start_player() -> void:
	if _map_3d.get_leak_path():
		_map_3d.add_child(DemoLeakLine.new(_map_3d.get_leak_path()))
	# Queries find the level only after a physics step.
	await get_tree().physics_frame
	await get_tree().physics_frame
	_player.process_mode = Node.PROCESS_MODE_INHERIT
	_update_kill_height()
	print("The player starts at ", DemoSpawn.place_player(_player, _map_3d))
	_player.set_checkpoint()
	if options.eye:
		var eye := Vector3(options.eye[1], options.eye[2], options.eye[0])
		_player.flying = true
		_player.teleport(eye / _map_3d.map.units_per_meter + Vector3.DOWN * DemoPlayer.EYE_HEIGHT)
	if options.angles:
		# A map's yaw of 0 faces its +X, which is Godot's +Z.
		_player.look(deg_to_rad(options.angles[1]) + PI, -deg_to_rad(options.angles[0]))


func _start_game() -> void:
	_editor.opens_with_key = not options.host_address
	# An edit may extend the level downward.
	_editor.closed.connect(_update_kill_height)
	_on_level_built()
	_map_3d.built.connect(_on_level_built)
	_map_3d.build_failed.connect(_hud.show_notice)
	_map_3d.level_changed.connect(_player.arrive)
	_map_3d.message_shown.connect(_on_message_shown)
	_quick_save.path = options.save_path
	_quick_save.noticed.connect(_hud.show_notice)
	_coop.noticed.connect(_hud.show_notice)
	_coop.start(options)


func _on_level_built() -> void:
	_update_kill_height()
	if _editor.is_open:
		return
	# The bake can be made again, so it does not count as the player's unsaved work.
	_editor.mark_saved()
	# The level may have been loaded from the bake cache, where the player's work must not be saved.
	if options.is_demo_level() and not _editor.opened.is_connected(_forget_map_path):
		_editor.opened.connect(_forget_map_path, CONNECT_ONE_SHOT)


## In co-op, the host also hears of the messages for other players.
func _on_message_shown(text: String, activator: Node) -> void:
	if activator == null or activator == _player:
		_hud.show_message(text)


func _forget_map_path() -> void:
	_editor.set_map_path("")


func _update_kill_height() -> void:
	_kill_height = DemoLevelStats.bounds(_map_3d).position.y - FALL_DEPTH


func _save_screenshot() -> bool:
	for _frame in FRAMES_BEFORE_SCREENSHOT:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().save_png(options.screenshot) == OK


## Godot reports a sound as a leak unless its mixer has had time to let go of it.
func _quit(exit_code: int) -> void:
	process_mode = Node.PROCESS_MODE_DISABLED
	_map_3d.clear()
	await get_tree().process_frame
	OS.delay_msec(300)
	await get_tree().process_frame
	get_tree().quit(exit_code)
