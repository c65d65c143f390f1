extends "res://bench/benchmark.gd"
## A binary `.hmap` against the `.map` that it was saved from, and against one ten times its size.

const READER := "res://bench/data/read.gd"
const MAPS := [
	"standard/id_dm4",
	"standard/id_e3m5",
	"valve220/lq_e1m1",
	"quake3/unv_chasm",
	"doom3_brushdef3/weaver_avewind_b1",
	"quake3/nexuiz_ons-reborn",
]
## The smaller of the two made-up maps.
const BRUSHES := 10_000
## Ten, and room for the noise of a shared machine.
const LINEAR := 13


func _measure() -> void:
	for map_name: String in MAPS if corpus() else []:
		_compare(map_name.get_file(), corpus().path_join("maps/%s.map" % map_name))
	var sources := [BRUSHES, 10 * BRUSHES].map(_make_up)
	var small := _read("alone", _compare("%d random boxes" % BRUSHES, sources[0]))
	var large := _read("alone", _convert(sources[1]))
	report("Read %d boxes, ms" % BRUSHES, small.milliseconds)
	report(
		"Ten times the boxes, times the time",
		large.milliseconds / small.milliseconds,
		{"at_most": LINEAR}
	)
	report("Read %d boxes, MB" % BRUSHES, small.megabytes)
	report(
		"Ten times the boxes, times the memory",
		large.megabytes / small.megabytes,
		{"at_most": LINEAR}
	)


## Answers with the path of the `.hmap`.
func _compare(label: String, source: String) -> String:
	var path := _convert(source)
	var size := func(file: String) -> float:
		return FileAccess.open(file, FileAccess.READ).get_length()
	report(label + ", size over the .map's", size.call(path) / size.call(source), {"at_most": 0.25})
	var before: float = _read("stage", source).milliseconds
	var after: float = _read("stage", path).milliseconds
	var whole: float = _read("alone", path).milliseconds
	var theirs: float = _read("alone", source).milliseconds
	report(label + ", read(), ms", whole)
	report(label + ", read() over the .map's", whole / theirs, {"at_most": 1})
	report(label + ", a load's read stage over the .map's", after / before)
	return path


func _convert(source: String) -> String:
	var path := "user://%s.hmap" % source.get_file().get_basename()
	HammeriteDataFile.write(HammeriteMapFile.read(source).resource, path)
	return path


## In a fresh process, so that no read finds memory that another has warmed.
func _read(how: String, path: String) -> Dictionary:
	var output := []
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--path", project, "--script", READER, "--", how, path]
	OS.execute(OS.get_executable_path(), arguments, output)
	return JSON.parse_string(output[0].get_slice("@@read ", 1).get_slice("\n", 0))


## Boxes at random, with an entity for every twenty.
func _make_up(count: int) -> String:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var map := HammeriteMap.new()
	for number in count:
		var corner := Vector3(random.randi() % 900, random.randi() % 900, random.randi() % 900)
		var size := (
			Vector3(random.randi() % 9, random.randi() % 9, random.randi() % 9) + Vector3.ONE
		)
		var texture := "wall_%d" % (random.randi() % 100)
		map.entities[0].add_brush(HammeriteBrush.box(AABB(corner / 4, size / 4), texture))
		if number % 20 == 0:
			var entity := HammeriteEntity.new()
			entity.classname = "info_null"
			entity.set_property("origin", corner / 4)
			entity.set_property("targetname", "place_%d" % number)
			map.add_entity(entity)
	var path := "user://boxes_%d.map" % count
	HammeriteMapFile.write(map, path)
	return path
