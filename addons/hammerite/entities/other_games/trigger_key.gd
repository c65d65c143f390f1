class_name HammeriteTriggerKey
extends HammeriteClocked
## Quake 2's lock. When a player triggers it, it uses up a key and fires its targets, once.

## The seconds until a player is told again that the key is missing.
const _REMINDER_SECONDS := 5.0

## The `key_name` of the key that it needs.
@export var item := ""

## Whether it has had its key.
var is_unlocked := false


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	HammeriteKeys.declare_targets(type)
	HammeriteKeys.declare_keys(type, HammeriteKeys.MESSAGE_KEY)
	HammeriteEntitySounds.declare_message(type, "")
	HammeriteEntitySounds.declare(
		type, &"locked_sound", "door_locked", "The sound of trying it without the key."
	)
	HammeriteEntitySounds.declare(type, &"unlock_sound", "door_unlock", "The sound of its key.")
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func _trigger(_impulse: Variant) -> void:
	var player := HammeriteKeys.activator(self)
	if is_unlocked or item.is_empty() or player == null or not player.is_in_group(&"player"):
		return
	if HammeriteKeys.spend_key(self, item, player):
		is_unlocked = true
		var activator := player if is_instance_valid(player) else null
		HammeriteEntitySounds.play(self, &"unlock_sound", activator)
		HammeriteKeys.show_own_message(self, activator)
		HammeriteKeys.fire_targets(self, activator)
	elif time_left < 0.0 and is_instance_valid(player):
		time_left = _REMINDER_SECONDS
		HammeriteEntitySounds.play(self, &"locked_sound", player)
		var title := item.trim_prefix("key_").replace("_", " ")
		HammeriteKeys.show_message(self, "You need the %s." % title, player)


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_property(&"unlocked", &"is_unlocked")


func _reset_runtime_properties() -> void:
	time_left = -1.0
	is_unlocked = false
