extends "res://bench/benchmark.gd"
## Scripted entities, against a loop that makes the same nodes with no map.

const Lamp := preload("res://bench/entities/lamp.gd")

const COUNT := 10_000
const ROUNDS := 5
const IDLE_FRAMES := 300

var _rows: Array[Dictionary] = []


func _measure() -> void:
	var type := HammeriteEntityType.from_script(Lamp)
	type.classname = "lamp"
	HammeriteEntityTypes.register(type)
	var map := _read_map()
	var loops: Array[float] = []
	var builds: Array[float] = []
	var idle := 0.0
	var plain := 0.0
	for _round in ROUNDS:
		var holder := Node3D.new()
		root.add_child(holder)
		loops.append(milliseconds(_loop.bind(holder)))
		plain += await _frame_microseconds() / ROUNDS
		holder.free()

		var map_3d := HammeriteMap3D.new()
		root.add_child(map_3d)
		map_3d.map = map
		builds.append(milliseconds(map_3d.build))
		var last: Lamp = map_3d.get_entity_node(map.entities[COUNT])
		if last.count != COUNT - 1 or last.applied != 7 or map_3d.warnings:
			push_error("the build did not do the loop's work")
		idle += await _frame_microseconds() / ROUNDS
		var busy := map_3d.find_children("*", "", true, false).filter(_is_processing).size()
		map_3d.free()
		if _round == 0:
			report("Nodes that process while idle (count)", busy, {"at_most": 0})
	loops.sort()
	builds.sort()
	report("GDScript loop (ms)", loops[ROUNDS >> 1])
	report("build() (ms)", builds[ROUNDS >> 1])
	report(
		"build() over the loop (times)", builds[ROUNDS >> 1] / loops[ROUNDS >> 1], {"at_most": 4}
	)
	report("Idle frame, the loop's nodes (µs)", plain)
	report("Idle frame, the map's nodes (µs)", idle)


func _read_map() -> HammeriteMap:
	var text := PackedStringArray(['{\n"classname" "worldspawn"\n}'])
	for index in COUNT:
		var row := {"origin": Vector3(index % 100, 0, index / 100.0), "energy": index * 0.25}
		row.merge({"count": index, "lit": true, "title": "Lamp %d" % index, "tint": Color.ORANGE})
		_rows.append(row)
		var at: Vector3 = row.origin * 32
		text.append('{\n"classname" "lamp"\n"origin" "%.2f %.2f %.2f"' % [at.z, at.x, at.y])
		text.append('"energy" "{energy}"\n"count" "{count}"\n"title" "{title}"'.format(row))
		text.append('"lit" "1"\n"tint" "255 165 0"\n}')
	var file := FileAccess.open("user://entities.map", FileAccess.WRITE)
	file.store_string("\n".join(text))
	file.close()
	var map: HammeriteMap = HammeriteMapFile.read("user://entities.map").resource
	map.trusted = true
	return map


func _loop(holder: Node3D) -> void:
	for row in _rows:
		var lamp := Lamp.new()
		lamp.position = row.origin
		lamp._apply_entity_property(&"origin", lamp.position)
		lamp.energy = row.energy
		lamp._apply_entity_property(&"energy", lamp.energy)
		lamp.count = row.count
		lamp._apply_entity_property(&"count", lamp.count)
		lamp.lit = row.lit
		lamp._apply_entity_property(&"lit", lamp.lit)
		lamp.title = row.title
		lamp._apply_entity_property(&"title", lamp.title)
		lamp.tint = row.tint
		lamp._apply_entity_property(&"tint", lamp.tint)
		holder.add_child(lamp)
		lamp._set_editor_active(false)


func _frame_microseconds() -> float:
	await process_frame
	await process_frame
	var began := Time.get_ticks_usec()
	for _frame in IDLE_FRAMES:
		await process_frame
	return float(Time.get_ticks_usec() - began) / IDLE_FRAMES


func _is_processing(node: Node) -> bool:
	var is_internal := node.is_processing_internal() or node.is_physics_processing_internal()
	return node.is_processing() or node.is_physics_processing() or is_internal
