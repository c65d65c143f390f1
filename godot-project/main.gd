class_name DemoMain
extends Node3D
## Builds the map that the command line names, bakes its light, and puts the player in it.

## A load or a bake has ended.
signal work_ended(is_done: bool)
## The player is in place, or the load has failed.
signal started

const DAYLIGHT := preload("res://daylight.tscn")
const DUSK := preload("res://level/dusk.tscn")
const PLAIN_SKY := preload("res://plain_sky.tscn")
## Shadows and the sky take a few frames to be drawn in full.
const FRAMES_BEFORE_SCREENSHOT := 4
## Metres under the level from which a fallen player is brought back.
const FALL_DEPTH := 30.0

var options := DemoOptions.new(OS.get_cmdline_user_args())

var _lowest := -INF

@onready var _map_3d: HammeriteMap3D = $Map
@onready var _player: DemoPlayer = $Player
@onready var _hud: DemoHud = $Hud
@onready var _editor: HammeriteEditor = $Editor


func _ready() -> void:
	_hud.watch(_player)
	_player.hand.map_3d = _map_3d
	_map_3d.build_progress.connect(_hud.show_progress)
	for ending: Signal in [_map_3d.built, _map_3d.baked]:
		ending.connect(work_ended.emit.bind(true))
	for ending: Signal in [_map_3d.build_failed, _map_3d.bake_failed]:
		ending.connect(work_ended.emit.bind(false).unbind(1))
	# Behind the bar, drawing would only slow the work, and the opening text would go unread.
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
		_offer_editor()
	_hud.hide_progress()
	started.emit()
	if options.screenshot:
		var saved := await _save_screenshot()
		get_tree().quit(0 if saved and not error else 1)
	elif DisplayServer.get_name() == "headless":
		# A test that holds this scene goes on to play it.
		if get_tree().current_scene == self:
			get_tree().quit(1 if error else 0)
	elif not error:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _physics_process(_delta: float) -> void:
	if not _player.flying and _player.global_position.y < _lowest:
		_player.respawn()


## A map with no baked light gets daylight and the headlamp.
func _light_the_scene() -> void:
	var scene := PLAIN_SKY if _map_3d.has_baked_light() else DAYLIGHT
	scene = DUSK if options.is_own_level() else scene
	add_child(scene.instantiate())
	_player.lamp.visible = scene == DAYLIGHT


## Answers with what went wrong, or "".
func _prepare_level() -> String:
	_choose_settings(_map_3d.settings)
	var kept := DemoBakery.kept_path(options) if options.bakes and options.is_own_level() else ""
	var is_loaded := FileAccess.file_exists(kept) and await _load(kept)
	if not is_loaded and not await _load(options.map):
		return _map_3d.error
	var is_lit := _map_3d.has_baked_light() and not _map_3d.is_light_out_of_date()
	if options.bakes and not is_lit and DemoBakery.has_lights(_map_3d.map):
		if await _bake() and kept:
			DemoBakery.keep(_map_3d, kept)
	return ""


func _choose_settings(settings: HammeriteMapSettings) -> void:
	settings.texture_dirs = options.texture_dirs
	if options.unreachable:
		settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	if options.is_own_level():
		settings.luxel_size = options.luxel_size
		settings.light_bounces = DemoBakery.OWN_BOUNCES


func _load(path: String) -> bool:
	var began := Time.get_ticks_usec()
	_map_3d.load_map_async(path)
	var is_done: bool = await work_ended
	if is_done:
		_report(path, (Time.get_ticks_usec() - began) / 1e6)
	return is_done


func _bake() -> bool:
	var began := Time.get_ticks_usec()
	_map_3d.bake_lighting_async()
	var is_done: bool = await work_ended
	var seconds := (Time.get_ticks_usec() - began) / 1e6
	print("Baked the light in %.3f s" % seconds if is_done else _map_3d.error)
	return is_done


func _report(path: String, seconds: float) -> void:
	print("Built %s in %.3f s" % [path, seconds])
	print(DemoSurvey.describe(_map_3d))
	if _map_3d.get_leak_path():
		_map_3d.add_child(DemoLeakLine.new(_map_3d.get_leak_path()))


func _start_player() -> void:
	# Queries find the level only after a physics step.
	await get_tree().physics_frame
	await get_tree().physics_frame
	_player.process_mode = Node.PROCESS_MODE_INHERIT
	_find_lowest()
	print("The player starts at ", DemoSpawn.place(_player, _map_3d))
	_player.set_checkpoint()
	if options.eye:
		var eye := Vector3(options.eye[1], options.eye[2], options.eye[0])
		_player.flying = true
		_player.teleport(eye / _map_3d.map.units_per_meter + Vector3.DOWN * DemoPlayer.EYE_HEIGHT)
	if options.angles:
		# A map's yaw of 0 faces its +X, which is Godot's +Z.
		_player.look(deg_to_rad(options.angles[1]) + PI, -deg_to_rad(options.angles[0]))


func _offer_editor() -> void:
	_editor.opens_with_key = true
	# The bake is made again at each start, and is no work of the player's.
	_editor.mark_saved()
	# The level may have come from the kept bake, which is no place for a player's work.
	if options.is_own_level():
		_editor.opened.connect(_editor.set_map_path.bind(""), CONNECT_ONE_SHOT)
	# An edited level may reach lower.
	_editor.closed.connect(_find_lowest)


func _find_lowest() -> void:
	_lowest = DemoSurvey.bounds(_map_3d).position.y - FALL_DEPTH


func _save_screenshot() -> bool:
	for _frame in FRAMES_BEFORE_SCREENSHOT:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image().save_png(options.screenshot) == OK
