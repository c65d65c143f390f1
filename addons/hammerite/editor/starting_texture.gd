## Chooses the texture that new brushes have until the mapper picks one.

## A texture whose name holds one of these is tried before the others.
const WALL_WORDS: Array[String] = ["wall", "brick", "stone", "plaster", "concrete"]
## Each try reads an image.
const MAX_TRIES := 24


## Returns an opaque texture: that of the floor under [param eye], or one that the map uses, or any
## other. Failing that, it returns one that has no image yet.
static func find(editor: HammeriteEditor, eye: Vector3) -> String:
	var floor_face: HammeriteFace = editor.pick(eye, Vector3.DOWN).get("face")
	var names := PackedStringArray([floor_face.texture] if floor_face else [])
	for only_used: bool in [true, false]:
		names += _walls_first(editor.get_texture_names(only_used)).slice(0, MAX_TRIES)
	var missing := ""
	for texture in names:
		for description in editor.describe_textures([texture]):
			if description.kind == "opaque":
				return texture
			if description.kind == "missing" and missing.is_empty():
				missing = texture
	return missing if missing else "wall"


static func _walls_first(names: PackedStringArray) -> PackedStringArray:
	var walls := PackedStringArray()
	var others := PackedStringArray()
	for texture in names:
		if WALL_WORDS.any(texture.get_file().containsn):
			walls.append(texture)
		else:
			others.append(texture)
	return walls + others
