extends VBoxContainer
## Counts and lists the map's problems, whether it is visible or not. A click on one moves the views
## to it.

signal counted(count: int)

const Lists := preload("lists.gd")

## Finding the problems takes a pass over the map, so it waits this many seconds after an edit.
const DELAY := 0.4
const COLORS: Dictionary[String, Color] = {
	"wiring": Color(1.0, 0.8, 0.45),
	"brush": Color(1.0, 0.55, 0.5),
	"texture": Color(0.8, 0.7, 1.0),
	"leak": Color(1.0, 0.55, 0.5),
}

var _state: HammeriteEditorState
var _problems: Array[Dictionary] = []
var _leak := PackedVector3Array()
var _countdown := INF

@onready var _list: ItemList = %List


func _process(delta: float) -> void:
	_countdown -= delta
	if _countdown <= 0.0 and _state.editor.is_open() and _state.map and not _state.is_dragging:
		_countdown = INF
		_problems = _state.editor.get_problems()
		_fill()
		_state.editor.find_leak_async()


func attach(state: HammeriteEditorState) -> void:
	_state = state
	Lists.on_left_click(_list, _go_to)
	for change: Signal in [state.editor.edited, state.editor.opened]:
		change.connect(func() -> void: _countdown = DELAY)
	state.editor.leak_searched.connect(_on_leak_searched)
	visibility_changed.connect(_show_trail)


func _on_leak_searched(path: PackedVector3Array) -> void:
	_leak = path
	_fill()
	_show_trail()


## A map that is open to the sky leaks by design. So the trail is drawn only while this panel is
## visible, unless the settings need a sealed map.
func _show_trail() -> void:
	var level := _state.editor.map_3d
	var needs_seal := (
		level and level.settings.hidden_faces == HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	)
	_state.leak = _leak if needs_seal or is_visible_in_tree() else PackedVector3Array()


func _fill() -> void:
	var problems := _problems.duplicate()
	if _leak:
		var text := (
			"The map leaks: the pink trail leads out from %s" % _state.format_point(_leak[0])
		)
		problems.push_front({"kind": "leak", "text": text, "object": null})
	_list.clear()
	for problem: Dictionary in problems:
		var index := _list.add_item(problem.text as String)
		_list.set_item_custom_fg_color(index, COLORS[problem.kind])
		_list.set_item_metadata(index, problem.object)
	var counts: Array[String] = ["No problems", "1 problem", "%d problems" % problems.size()]
	(%Title as Label).text = counts[mini(problems.size(), 2)]
	counted.emit(problems.size())


func _go_to(index: int) -> void:
	var object: Object = _list.get_item_metadata(index)
	if object:
		_state.select_and_focus(object)
	elif _leak:
		_state.focus_requested.emit(AABB(_leak[0], Vector3.ZERO).grow(1.0))
	# An invalid brush has no bounding box, but its planes pass near where it was meant to be.
	if object is HammeriteBrush and not _state.bounds.has_surface():
		var planes := (object as HammeriteBrush).planes
		var point := Vector3.ZERO
		for step in planes.size() * 8:
			point = planes[step % planes.size()].project(point)
		_state.focus_requested.emit(AABB(point, Vector3.ZERO).grow(1.0))
