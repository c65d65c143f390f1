class_name HammeriteKeyDataSpinner
extends HammeriteItemKey
## Quake 2's data spinner.


static func _define_type(type: HammeriteEntityType) -> void:
	type.in_fgd = false
	type.set_default(&"key_name", "key_data_spinner")
	type.set_default(&"message", "You have the data spinner.")
