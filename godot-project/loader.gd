class_name DemoLoader
extends RefCounted
## Builds the first level, and bakes its light or takes that from the cache.

## Emitted when a load or a bake ends.
signal work_ended(succeeded: bool)

var _map_3d: HammeriteMap3D
var _options: DemoOptions


func _init(map_3d: HammeriteMap3D, options: DemoOptions) -> void:
	_map_3d = map_3d
	_options = options
	for result_signal: Signal in [map_3d.built, map_3d.baked]:
		result_signal.connect(work_ended.emit.bind(true))
	for result_signal: Signal in [map_3d.build_failed, map_3d.bake_failed]:
		result_signal.connect(work_ended.emit.bind(false).unbind(1))


## Returns the error, or "".
func prepare_level() -> String:
	_choose_settings(_map_3d.settings)
	if _options.bakes and _options.is_demo_level():
		var cached := DemoBakeCache.cache_path(_options, _options.map)
		if DemoBakeCache.is_current(_options) and await _load(cached) and _is_lit():
			return ""
		if await _fill_cache() and await _load(cached):
			return ""
	if not await _load(_options.map):
		return _map_3d.error
	if _options.bakes and not _is_lit() and DemoBakeCache.may_have_lights(_map_3d):
		await _bake()
	return ""


func _choose_settings(settings: HammeriteMapSettings) -> void:
	settings.texture_dirs = _options.texture_dirs
	settings.sound_dirs = ["res://level/sounds"]
	if _options.unreachable:
		settings.hidden_faces = HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	if _options.is_demo_level():
		settings.luxel_size = _options.luxel_size
		settings.light_bounces = DemoBakeCache.DEMO_BOUNCES
		settings.navigation_mesh = DemoGuard.new_navigation_mesh()
	else:
		# The demo's own clip brushes stay on the first layer, where they also stop the guard.
		settings.player_clip_layer = DemoPlayer.CLIP_LAYER


func _is_lit() -> bool:
	return _map_3d.has_baked_light() and not _map_3d.is_light_out_of_date()


func _fill_cache() -> bool:
	DemoBakeCache.clear(_options)
	for level in DemoOptions.DEMO_LEVELS:
		if not await _load(level) or not await _bake():
			return false
		if _map_3d.save_map(DemoBakeCache.cache_path(_options, level)) != OK:
			return false
	DemoBakeCache.mark_current(_options)
	return true


func _load(path: String) -> bool:
	var start_usec := Time.get_ticks_usec()
	_map_3d.load_map_async(path)
	var succeeded: bool = await work_ended
	if succeeded:
		print("Built %s in %.3f s" % [path, (Time.get_ticks_usec() - start_usec) / 1e6])
		print(DemoLevelStats.describe(_map_3d))
	return succeeded


func _bake() -> bool:
	var start_usec := Time.get_ticks_usec()
	_map_3d.bake_lighting_async()
	var succeeded: bool = await work_ended
	var seconds := (Time.get_ticks_usec() - start_usec) / 1e6
	print("Baked the light in %.3f s" % seconds if succeeded else _map_3d.error)
	return succeeded
