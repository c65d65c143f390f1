extends "res://tests/level/level_case.gd"
## What tests of baked light share: a room of 4 metres each way, with a lamp in its middle.

const LAMP := {"origin": "64 64 64", "light_energy": 1, "range": 256}
## Just over the floor, under the lamp.
const SPOT := Vector3(2, 0.5, 2)


static func walls() -> String:
	return "".join(room(Vector3.ZERO, Vector3.ONE * 128))


static func lit_room(keys := {}, classname := "light") -> String:
	return world(walls()) + entity_text(classname, keys.merged(LAMP))


func unbaked(text: String) -> HammeriteMap3D:
	var map_3d := new_map_3d()
	map_3d.settings.light_quality = HammeriteMapSettings.LIGHT_QUALITY_DRAFT
	return build_text(text, map_3d)


func baked(text: String) -> HammeriteMap3D:
	var map_3d := unbaked(text)
	check_eq(map_3d.bake_lighting(), OK, map_3d.error)
	return map_3d


## Waits until the light has followed the edits.
func relit(map_3d: HammeriteMap3D) -> void:
	while map_3d.is_light_out_of_date():
		await slow_frame()


static func brightness(map_3d: HammeriteMap3D, at := SPOT) -> float:
	return map_3d.sample_light(at, Vector3.UP).g


static func lamp_of(map_3d: HammeriteMap3D, index := 1) -> Node3D:
	return map_3d.get_entity_node(map_3d.map.entities[index])
