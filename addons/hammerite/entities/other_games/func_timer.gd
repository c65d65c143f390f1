class_name HammeriteFuncTimer
extends HammeriteTargetDelay
## The timer of Quake 2 and Quake 3. A trigger starts or stops it.

const _START_ON := 1

@export_flags("Start On:1") var spawnflags := 0


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.describe(&"wait", "The time between firings, in seconds.")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _trigger(_impulse: Variant) -> void:
	_activator = HammeriteKeys.activator(self)
	time_left = -1.0 if time_left >= 0.0 else 0.0


func _elapsed() -> void:
	_start_waiting()
	super()


func _reset_runtime_properties() -> void:
	super()
	if spawnflags & _START_ON:
		time_left = 0.0
