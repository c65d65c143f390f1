extends "res://tests/level/level_case.gd"
## What tests of the editor share: an editor over a level, with a folder of its own.

const METRE := AABB(Vector3.ZERO, Vector3.ONE)

var editor: HammeriteEditor
var level: HammeriteMap3D


func edit(text := world()) -> void:
	level = build_text(text)
	editor = new_editor()


func new_editor() -> HammeriteEditor:
	var made := HammeriteEditor.new()
	made.map_3d = level
	made.maps_dir = write_file("maps/.keep", "").get_base_dir()
	add_child(made)
	return made


func document() -> String:
	return HammeriteDataFile.to_text(level.map)


func brushes() -> Array[HammeriteBrush]:
	return level.map.entities[0].brushes


func named(targetname: String) -> HammeriteEntity:
	for entity in level.map.entities:
		if entity.get_property_text(&"targetname") == targetname:
			return entity
	return null


func of_class(classname: String) -> Array:
	return level.map.entities.filter(func(entity): return entity.classname == classname)


## Returns the face of [param brush] that looks along [param normal].
static func face_of(brush: HammeriteBrush, normal: Vector3) -> HammeriteFace:
	return brush.faces.filter(func(face): return face.plane.normal.dot(normal) > 0.99)[0]


func selected_box() -> AABB:
	return editor.get_bounds(editor.get_selection())


## Returns the total volume in cubic metres.
static func volume(all: Array) -> float:
	var sum := 0.0
	for brush: HammeriteBrush in all:
		for face in brush.faces:
			var corners := face.vertices
			for index in range(2, corners.size()):
				var area := (corners[index - 1] - corners[0]).cross(corners[index] - corners[0])
				sum += area.length() / 2 * face.plane.d / 3
	return sum


## Checks that the command is refused with `reason`, and leaves the map, the selection and the
## history unchanged.
func check_refused(command: Callable, reason: String) -> void:
	var state := func(): return [document(), editor.get_selection(), editor.get_undo_title()]
	var before: Array = state.call()
	check(not command.call(), reason)
	check(editor.error and (reason.is_empty() or reason in editor.error), editor.error)
	check_eq(state.call(), before, reason)


## Returns a map with a lamp, and a button that is wired to a door.
static func wired_text() -> String:
	var door := entity_text("func_door", {"targetname": "door"}, cube(Vector3(2, 0, 0)))
	var keys := {"targetname": "button", "out.pressed": "door,open"}
	var button := entity_text("func_button", keys, cube(Vector3(4, 0, 0)))
	var lamp := entity_text("light", {"targetname": "lamp", "origin": "0 -64 64"})
	return (
		world(box(Vector3(-256, -256, -32), Vector3(256, 256, 0), "floor")) + door + button + lamp
	)
