class_name DemoHand
extends RayCast3D
## Uses what the player looks at.

signal usable_changed(is_usable: bool)

var map_3d: HammeriteMap3D

var _was_usable := false


## Call it each physics frame.
func reach(player: DemoPlayer, is_using: bool) -> void:
	force_raycast_update()
	var collider := get_collider()
	# With no method of that name, the input `use` is `trigger`, which would smash a crate.
	var is_usable := map_3d != null and collider != null and collider.has_method(&"use")
	if is_usable != _was_usable:
		_was_usable = is_usable
		usable_changed.emit(is_usable)
	if is_usable and is_using:
		map_3d.fire_input(collider, "use", null, player)
