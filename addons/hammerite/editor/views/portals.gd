extends RefCounted
## Draws the portals of the room that the camera is in, and those of the rooms around it.

const ROOM_COLOR := Color(0.3, 1.0, 0.9)
const NEIGHBOUR_COLOR := Color(0.3, 0.6, 1.0, 0.5)
const DOOR_COLOR := Color(1.0, 0.6, 0.15)
## For a side of a wall that is not drawn, through which nothing is culled.
const WINDOW_COLOR := Color(1.0, 0.25, 0.25)
const MAX_ROOMS := 24

## Each has the corners of a portal in the map's space, a colour and a width.
var outlines: Array[Array] = []

var _room := -1
var _room_count := 0


## [param eye] is in the map's space.
func follow(level: HammeriteMap3D, eye: Vector3) -> void:
	var room := level.get_room_at(level.to_global(eye))
	if room == _room and level.get_room_count() == _room_count:
		return
	_room = room
	_room_count = level.get_room_count()
	outlines.clear()
	var rooms: Array[int] = [room]
	for index in MAX_ROOMS:
		if index == rooms.size():
			break
		for portal in level.get_room_portals(rooms[index]):
			var next: int = portal.room
			if next >= 0 and next not in rooms:
				rooms.append(next)
			# The way back has been drawn already, unless a door closes it.
			if next < 0 or rooms.find(next) > index or portal.door:
				var corners: PackedVector3Array = (
					level.global_transform.affine_inverse() * portal.corners
				)
				outlines.push_front(
					[corners, _get_color(portal, index), 3.0 if index == 0 else 1.0]
				)


func draw(view: HammeriteEditorView) -> void:
	for outline in outlines:
		var corners: PackedVector3Array = outline[0]
		for index in corners.size():
			view.draw_segment(
				corners[index - 1], corners[index], outline[1] as Color, outline[2] as float
			)
	if not view.is_orthogonal:
		view.draw_label(Vector2(view.size.x / 2, 16), _get_caption(), ROOM_COLOR)


func _get_color(portal: Dictionary, order: int) -> Color:
	if portal.room < 0:
		return WINDOW_COLOR
	if portal.door:
		return DOOR_COLOR
	return ROOM_COLOR if order == 0 else NEIGHBOUR_COLOR


func _get_caption() -> String:
	if _room_count == 0:
		return "No rooms yet"
	return "In no room" if _room < 0 else "Room %d of %d" % [_room, _room_count]
