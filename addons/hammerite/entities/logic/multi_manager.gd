class_name HammeriteMultiManager
extends HammeriteClocked
## Half-Life's sequence. Each further key is the name of a target, and its value is the delay in
## seconds. To name a target twice, add `#1` to the key.

## In seconds. Even a target with no delay fires only in the next frame.
const _MIN_DELAY := 0.001
const _OTHER_KEYS := ["targetname", "spawnflags", "wait", "angle", "id", "hammerid"]

## Whether it can be triggered again before its last target has fired.
@export var overlaps := false


static func _define_type(type: HammeriteEntityType) -> void:
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


## Returns the name and the delay of each target of [param manager].
static func _get_targets(manager: HammeriteEntity) -> Array[Array]:
	var targets: Array[Array] = []
	var own_keys := manager.get_type().get_property_keys()
	for key in manager.get_property_keys():
		var delay := HammeriteKeys.number(manager, key, NAN)
		var is_own := key in own_keys or key.to_lower() in _OTHER_KEYS
		# Only a plain name is a target, as the checks of trust look at values and not at keys.
		if not is_own and key.strip_edges().left(1) not in "_!@/" and not is_nan(delay):
			targets.append([key.get_slice("#", 0), delay])
	return targets


func _trigger(_impulse: Variant) -> void:
	if get_map_3d() == null or entity == null or (time_left >= 0.0 and not overlaps):
		return
	var activator := HammeriteKeys.activator(self)
	var last := 0.0
	for target in _get_targets(entity):
		last = maxf(last, target[1])
		get_map_3d().fire_input(
			target[0], "trigger", null, activator, maxf(target[1], _MIN_DELAY), self
		)
	# A manager that names itself last runs in a loop, so it has to be ready by then.
	var busy_seconds := last - 2 * get_physics_process_delta_time()
	time_left = busy_seconds if busy_seconds > 0.0 else -1.0


func _reset_runtime_properties() -> void:
	time_left = -1.0
