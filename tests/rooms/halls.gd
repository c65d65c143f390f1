extends RefCounted
## A map for the tests of rooms: two halls, with a doorway at one end of the wall between them.

const MapCase := preload("res://tests/map_case.gd")

## Points in global space: the middle of each hall, and one on each side of the doorway.
const NEAR := Vector3(0, 2, -4)
const FAR := Vector3(0, 2, 4)
const NEAR_DOORWAY := Vector3(5, 2, -4)
const FAR_DOORWAY := Vector3(5, 2, 4)


## `filling` is the texture of a door in the doorway, if there is to be one.
static func text(filling := "", more := "") -> String:
	var brushes := "".join(MapCase.room(Vector3(-256, -256, 0), Vector3(256, 256, 128)))
	brushes += MapCase.box(Vector3(-8, -256, 0), Vector3(8, 128, 128))
	brushes += MapCase.box(Vector3(-8, 192, 0), Vector3(8, 256, 128))
	brushes += MapCase.box(Vector3(176, 144, 0), Vector3(208, 176, 128), "pillar")
	# A world of several chunks has a node for each surface.
	brushes += MapCase.cube(Vector3(100, 0, 0))
	var start := MapCase.entity_text("info_player_start", {"origin": "-128 0 32"})
	var door := MapCase.box(Vector3(-4, 128, 0), Vector3(4, 192, 128), filling)
	door = MapCase.entity_text("func_door", {"targetname": "door", "angle": -1}, door)
	return MapCase.world(brushes) + start + (door if filling else "") + more
