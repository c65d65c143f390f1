class_name DemoMain
extends Node3D
## Builds the map that the command line names, bakes its light, and puts the player in it.

## Emitted when a load or a bake ends.
signal work_ended(succeeded: bool)
## Emitted when the player has been placed, or the load has failed.
signal started

const DAYLIGHT := preload("res://daylight.tscn")
const DUSK := preload("res://level/dusk.tscn")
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


func _ready() -> void:
	_hud.watch(_player)
	_player.use_ray.map_3d = _map_3d
	_map_3d.build_progress.connect(_hud.show_progress)
	for result_signal: Signal in [_map_3d.built, _map_3d.baked]:
		result_signal.connect(work_ended.emit.bind(true))
	for result_signal: Signal in [_map_3d.build_failed, _map_3d.bake_failed]:
		result_signal.connect(work_ended.emit.bind(false).unbind(1))
	# Behind the progress bar, drawing would only slow the work, and the level's opening text would
	# be missed.
	get_viewport().disable_3d = true
	_map_3d.process_mode = Node.PROCESS_MODE_DISABLED
	var error := options.error
	if not error:
		error = await _prepare_level()
	_map_3d.process_mode = Node.PROCESS_MODE_INHERIT
	get_viewport().disable_3d = false
	_light_the_scene()
	if error:
		printerr(error)
		_hud.show_error(error)
	else:
		await _start_player()
		_enable_editor()
	_hud.hide_progress()
	started.emit()
	if options.screenshot:
		var saved := await _save_screenshot()
		get_tree().quit(0 if saved and not error else 1)
	elif DisplayServer.get_name() == "headless":
		# A test that instantiates this scene goes on to play it.
		if get_tree().current_scene == self:
			get_tree().quit(1 if error else 0)
	elif not error:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _physics_process(_delta: float) -> void:
	if not _player.flying and _player.global_position.y < _kill_height:
		_player.respawn()


## A map with no baked light gets daylight and the headlamp.
func _light_the_scene() -> void:
	var scene := PLAIN_SKY if _map_3d.has_baked_light() else DAYLIGHT
	scene = DUSK if options.is_demo_level() else scene
	add_child(scene.instantiate())
	_player.lamp.visible = scene == DAYLIGHT


## Loads the level and bakes it if needed. Returns the error, or "".
func _prepare_level() -> String:
	_choose_settings(_map_3d.settings)
	var cache_path := (
		DemoBakeCache.cache_path(options) if options.bakes and options.is_demo_level() else ""
	)
	var is_loaded := FileAccess.file_exists(cache_path) and await _load(cache_path)
	if not is_loaded and not await _load(options.map):
		return _map_3d.error
	var is_lit := _map_3d.has_baked_light() and not _map_3d.is_light_out_of_date()
	if options.bakes and not is_lit and DemoBakeCache.has_lights(_map_3d.map):
		if await _bake() and cache_path:
			DemoBakeCache.store(_map_3d, cache_path)
	return ""


func _choose_settings(settings: HammeriteMapSettings) -> void:
	settings.texture_dirs = options.texture_dirs
	if options.unreachable:
		settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	if options.is_demo_level():
		settings.luxel_size = options.luxel_size
		settings.light_bounces = DemoBakeCache.DEMO_BOUNCES


func _load(path: String) -> bool:
	var start_usec := Time.get_ticks_usec()
	_map_3d.load_map_async(path)
	var succeeded: bool = await work_ended
	if succeeded:
		_report(path, (Time.get_ticks_usec() - start_usec) / 1e6)
	return succeeded


func _bake() -> bool:
	var start_usec := Time.get_ticks_usec()
	_map_3d.bake_lighting_async()
	var succeeded: bool = await work_ended
	var seconds := (Time.get_ticks_usec() - start_usec) / 1e6
	print("Baked the light in %.3f s" % seconds if succeeded else _map_3d.error)
	return succeeded


func _report(path: String, seconds: float) -> void:
	print("Built %s in %.3f s" % [path, seconds])
	print(DemoLevelStats.describe(_map_3d))
	if _map_3d.get_leak_path():
		_map_3d.add_child(DemoLeakLine.new(_map_3d.get_leak_path()))


func _start_player() -> void:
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


func _enable_editor() -> void:
	_editor.opens_with_key = true
	# The bake can be made again, so it does not count as the player's unsaved work.
	_editor.mark_saved()
	# The level may have been loaded from the bake cache, where the player's work must not be saved.
	if options.is_demo_level():
		_editor.opened.connect(_editor.set_map_path.bind(""), CONNECT_ONE_SHOT)
	# An edit may extend the level downward.
	_editor.closed.connect(_update_kill_height)


func _update_kill_height() -> void:
	_kill_height = DemoLevelStats.bounds(_map_3d).position.y - FALL_DEPTH


func _save_screenshot() -> bool:
	for _frame in FRAMES_BEFORE_SCREENSHOT:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().save_png(options.screenshot) == OK
