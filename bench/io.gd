extends "res://bench/benchmark.gd"
## A connection against a plain signal, and a frame with many calls waiting against one with none.

const Relay := preload("res://bench/io/relay.gd")

const HOPS := 50
const EMITS := 2000
const ROUNDS := 5
const WAITING := 100_000
const FRAMES := 600


func _measure() -> void:
	var type := HammeriteEntityType.from_script(Relay)
	type.classname = "relay"
	HammeriteEntityTypes.register(type)
	var map_3d := _build()
	var wired: Array[Node] = map_3d.find_entity_nodes("r*")
	var plain: Array[Node] = []
	for index in HOPS + 1:
		plain.append(Relay.new())
		root.add_child(plain[index])
		if index > 0:
			plain[index - 1].connect(&"fired", Callable(plain[index], &"pass_on"))
	var ours := INF
	var theirs := INF
	for _round in ROUNDS:
		theirs = minf(theirs, _nanoseconds_a_hop(plain))
		ours = minf(ours, _nanoseconds_a_hop(wired))
	if wired[HOPS].get(&"count") != plain[HOPS].get(&"count"):
		push_error("the two chains did not do the same work")
	report("A hop by a plain signal (ns)", theirs)
	report("A hop by a connection (ns)", ours)
	report("Connection over signal (times)", ours / theirs, {"at_most": 10})

	report("A frame with no call waiting (µs)", await _frame_microseconds())
	map_3d.fire_input("r0", "pass_on", null, null, 1000.0)
	var one := await _frame_microseconds()
	for index in WAITING - 1:
		map_3d.fire_input("r0", "pass_on", null, null, 1000.0 + index)
	var many := await _frame_microseconds()
	report("A frame with one waiting (µs)", one)
	report("A frame with 100,000 waiting (µs)", many)
	report("100,000 over one (times)", many / one, {"at_most": 1.2})


func _build() -> HammeriteMap3D:
	var text := '{ "classname" "worldspawn" }\n'
	for index in HOPS + 1:
		var wire := '"out.fired" "r%d,pass_on"' % (index + 1) if index < HOPS else ""
		text += '{ "classname" "relay" "targetname" "r%d" %s }\n' % [index, wire]
	var file := FileAccess.open("user://io.map", FileAccess.WRITE)
	file.store_string(text)
	file.close()
	var map_3d := HammeriteMap3D.new()
	root.add_child(map_3d)
	# The hops of a round all fall in one frame.
	map_3d.settings.max_io_calls = 1 << 40
	map_3d.load_map("user://io.map")
	return map_3d


func _nanoseconds_a_hop(chain: Array[Node]) -> float:
	var first: Relay = chain[0]
	var began := Time.get_ticks_usec()
	for _emit in EMITS:
		first.fired.emit(root)
	return (Time.get_ticks_usec() - began) * 1e3 / (EMITS * HOPS)


## The median, which a stray pause of the machine does not move.
func _frame_microseconds() -> float:
	var times: Array[int] = []
	for _batch in FRAMES / 20.0:
		await physics_frame
		var began := Time.get_ticks_usec()
		for _frame in 20:
			await physics_frame
		times.append(Time.get_ticks_usec() - began)
	times.sort()
	return times[times.size() >> 1] / 20.0
