class_name HammeriteLogicCase
extends HammeriteLogic
## Compares a value with up to sixteen cases, and fires the output of the first that matches.
## Numbers are compared by value, and text without regard to letter case.

signal on_case_1
signal on_case_2
signal on_case_3
signal on_case_4
signal on_case_5
signal on_case_6
signal on_case_7
signal on_case_8
signal on_case_9
signal on_case_10
signal on_case_11
signal on_case_12
signal on_case_13
signal on_case_14
signal on_case_15
signal on_case_16
## No case matched the value.
signal on_default

const _CASES := 16

@export var case_1 := ""
@export var case_2 := ""
@export var case_3 := ""
@export var case_4 := ""
@export var case_5 := ""
@export var case_6 := ""
@export var case_7 := ""
@export var case_8 := ""
@export var case_9 := ""
@export var case_10 := ""
@export var case_11 := ""
@export var case_12 := ""
@export var case_13 := ""
@export var case_14 := ""
@export var case_15 := ""
@export var case_16 := ""

## It is seeded from Godot's global generator, whose own state cannot be saved.
var _random := RandomNumberGenerator.new()
## The outputs that [method pick_random_shuffle] has yet to fire.
var _unpicked := []


static func _define_type(type: HammeriteEntityType) -> void:
	for number in range(1, _CASES + 1):
		type.alias_output("OnCase%02d" % number, "on_case_%d" % number)
	HammeriteKeys.skip_unused_work(type)
	type.redraws_gizmos = false


func in_value(value: String) -> void:
	var given := value.strip_edges()
	for number in range(1, _CASES + 1):
		var case := (get("case_%d" % number) as String).strip_edges()
		var are_numbers := case.is_valid_float() and given.is_valid_float()
		var is_same := case.nocasecmp_to(given) == 0
		if case and (case.to_float() == given.to_float() if are_numbers else is_same):
			emit_signal("on_case_%d" % number)
			return
	on_default.emit()


## Fires a random one of the cases that have a connection.
func pick_random() -> void:
	var outputs := _connected_outputs()
	if outputs:
		emit_signal(outputs[_random.randi_range(0, outputs.size() - 1)])


## Like `pick_random`, but no case fires again until all have fired.
func pick_random_shuffle() -> void:
	var connected := _connected_outputs()
	_unpicked = _unpicked.filter(
		func(output: Variant) -> bool: return output is String and output in connected
	)
	if _unpicked.is_empty():
		_unpicked.assign(connected)
	if _unpicked:
		emit_signal(_unpicked.pop_at(_random.randi_range(0, _unpicked.size() - 1)))


func _connected_outputs() -> Array[String]:
	var outputs: Array[String] = []
	for number in range(1, _CASES + 1):
		if has_connections("on_case_%d" % number):
			outputs.append("on_case_%d" % number)
	return outputs


func _can_trigger() -> bool:
	return true


func _trigger(impulse: Variant) -> void:
	in_value("" if impulse == null else str(impulse))


func _define_state(state: HammeriteEntityState) -> void:
	super(state)
	state.add_saved([&"_random"])
	state.add_saved_if_set([&"_unpicked"])


func _reset_runtime_properties() -> void:
	_unpicked = []
	_random.seed = randi()
