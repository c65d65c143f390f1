class_name DemoUseRay
extends RayCast3D
## Calls the input `use` on what the player is looking at.

signal usable_changed(is_usable: bool)

var map_3d: HammeriteMap3D
## If there is one, the host is asked to do the using.
var synchronizer: HammeriteMapSynchronizer

var _was_usable := false


## Call this in each physics frame.
func update(player: DemoPlayer, is_using: bool) -> void:
	force_raycast_update()
	var collider := get_collider()
	# Without a method of that name, the input `use` means `trigger`, which would smash a crate.
	var is_usable := map_3d != null and collider != null and collider.has_method(&"use")
	if is_usable and collider.has_method(&"_is_usable"):
		is_usable = collider.call(&"_is_usable")
	if is_usable != _was_usable:
		_was_usable = is_usable
		usable_changed.emit(is_usable)
	if is_usable and is_using and synchronizer:
		synchronizer.request_use(collider)
	elif is_usable and is_using:
		map_3d.fire_input(collider, "use", null, player)
