class_name HammeriteLogicCase
extends HammeriteLogic
## Compares a value with up to eight cases, and fires the output of the first that matches. Numbers
## are compared by value, and text without regard to letter case.

signal on_case_1
signal on_case_2
signal on_case_3
signal on_case_4
signal on_case_5
signal on_case_6
signal on_case_7
signal on_case_8
## No case matched the value.
signal on_default

@export var case_1 := ""
@export var case_2 := ""
@export var case_3 := ""
@export var case_4 := ""
@export var case_5 := ""
@export var case_6 := ""
@export var case_7 := ""
@export var case_8 := ""

## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()


static func _define_type(type: HammeriteEntityType) -> void:
	for number in range(1, 9):
		type.alias_output("OnCase%02d" % number, "on_case_%d" % number)
	type.needs_world_meshes = false
	type.redraws_gizmos = false


func in_value(value: String) -> void:
	var given := value.strip_edges()
	for number in range(1, 9):
		var case := _get_case(number)
		var are_numbers := case.is_valid_float() and given.is_valid_float()
		var is_same := case.nocasecmp_to(given) == 0
		if case and (case.to_float() == given.to_float() if are_numbers else is_same):
			emit_signal("on_case_%d" % number)
			return
	on_default.emit()


## Fires a random one of the cases that have a connection.
func pick_random() -> void:
	var outputs: Array[String] = []
	for number in range(1, 9):
		if has_connections("on_case_%d" % number):
			outputs.append("on_case_%d" % number)
	if outputs:
		emit_signal(outputs[_random.randi_range(0, outputs.size() - 1)])


func _get_case(number: int) -> String:
	var text: String = get("case_%d" % number)
	return (text if text else HammeriteKeys.text(entity, "Case%02d" % number)).strip_edges()


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	in_value("" if impulse == null else str(impulse))


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_random"])


func _reset_runtime_properties() -> void:
	_random.seed = randi()
