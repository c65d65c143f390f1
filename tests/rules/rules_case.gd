extends "res://tests/io/io_case.gd"
## What the tests of each game's rules share. Entities are in map units, and positions in metres.

const RULE_CASES := "res://tests/rules/cases/"
## The middle of `cube()`.
const INSIDE := Vector3(0.5, 0.5, 0.5)
const FAR_AWAY := Vector3(0, 100, 0)

var rules := "hammerite"
var messages := []


func play(entities: Array, trusted := false) -> void:
	map_3d = new_map_3d()
	map_3d.message_shown.connect(func(text, activator): messages.append([text, activator]))
	map_3d.map = read_text(world("", {"_game_rules": rules}) + "".join(entities))
	map_3d.map.trusted = trusted
	map_3d.build()


func play_case(file: String) -> void:
	map_3d = new_map_3d()
	check_eq(map_3d.load_map(RULE_CASES + file), OK, map_3d.error)


## An entity whose brush is `cube(corner)`.
static func brush(classname: String, title: String, keys := {}, corner := Vector3.ZERO) -> String:
	return named(classname, title, [], keys, cube(corner))


static func counter(title := "n") -> String:
	return named("logic_counter", title, [], {"max": 1000})


func count(title := "n") -> int:
	return node(title).value


func monster(at: Vector3) -> Visitor:
	var body := visitor(at)
	body.remove_from_group(&"player")
	return body


func trigger(title: String, activator: Node = null) -> void:
	map_3d.fire_input(title, "trigger", null, activator)


## How far the entity is from where it is drawn, in map units and Godot's axes.
func moved(title: String) -> Vector3:
	return (node(title).position - node(title).entity.get_aabb().get_center()) * 32


func texts() -> Array:
	return messages.map(func(it): return it[0])
