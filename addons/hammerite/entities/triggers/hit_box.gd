class_name HammeriteHitBox
extends StaticBody3D
## A solid box that passes the damage which it takes to its parent. A shot would pass through
## that, as it is an area.


## Makes this a child of [param area] that fills the box of its entity.
func attach_to(area: HammeriteBrushEntityArea3D) -> void:
	var box := HammeriteKeys.aabb(area.entity)
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	(shape.shape as BoxShape3D).size = box.size
	name = "HitBox"
	position = box.get_center() - area.position
	if area.get_map_3d():
		collision_layer = area.get_map_3d().settings.collision_layer
	add_child(shape)
	area.add_child(self)


func take_damage(amount := 0.0, source: Node = null) -> void:
	get_parent().call(&"take_damage", amount, source)
