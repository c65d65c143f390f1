extends "res://tests/io/io_case.gd"
## What the tests of a running game share.

const GRUNT := "res://tests/game/probes/grunt.tscn"
const BALL := "res://tests/io/shared/ball.tscn"


## Returns the level's state as it is after a trip through a file.
func saved() -> Dictionary:
	return bytes_to_var(var_to_bytes(map_3d.save_state()))


## Frees the level, builds `entities` as a new one, and loads `state` into that.
func load_into(entities: Array, state: Dictionary, trusted := false) -> void:
	map_3d.free()
	play(entities, trusted)
	check_eq(map_3d.load_state(state), OK, map_3d.error)


func count(title: String) -> int:
	return map_3d.find_entity_nodes(title).size()


## Returns `state` with a text in its data replaced by one as long, and with a true checksum.
static func forged(state: Dictionary, from: String, to: String) -> Dictionary:
	var data: PackedByteArray = state.data
	var hex := data.slice(0, -4).hex_encode()
	var old := from.to_utf8_buffer().hex_encode()
	data = hex.replace(old, to.to_utf8_buffer().hex_encode()).hex_decode()
	# A gzip stream ends with the CRC-32 of its contents, and then their length.
	var checksum := data.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
	return state.merged({"data": data + checksum}, true)


static func door(title: String, corner: Vector3, keys := {}) -> String:
	var all := keys.merged({"travel": "0 0 64", "speed": 64, "wait": -1})
	return named("func_door", title, [], all, cube(corner))
