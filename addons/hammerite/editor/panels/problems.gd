extends "panel.gd"
## Lists the map's problems. A click on one moves the views to it.

const COLORS: Dictionary[String, Color] = {
	"wiring": Color(1.0, 0.8, 0.45),
	"brush": Color(1.0, 0.55, 0.5),
	"texture": Color(0.8, 0.7, 1.0),
	"leak": Color(1.0, 0.55, 0.5),
}

var _is_changed := true

@onready var _list: ItemList = %List


func _setup() -> void:
	_list.item_clicked.connect(_go_to.unbind(2))
	(%FindLeak as Button).pressed.connect(_find_leak)
	for change: Signal in [editor.edited, editor.opened]:
		change.connect(func() -> void: _is_changed = true)


func _refresh() -> void:
	if not _is_changed:
		return
	_is_changed = false
	var is_sealed := (
		editor.map_3d.settings.hidden_faces == HammeriteMapSettings.HIDDEN_FACES_UNREACHABLE
	)
	if is_sealed or state.leak:
		state.leak = editor.find_leak()
	_fill()


func _fill() -> void:
	var problems := editor.get_problems()
	if state.leak:
		var text := (
			"The map leaks: the pink trail leads out from %s" % state.format_point(state.leak[0])
		)
		problems.push_front({"kind": "leak", "text": text, "object": null})
	_list.clear()
	for problem in problems:
		var index := _list.add_item(problem.text as String)
		_list.set_item_custom_fg_color(index, COLORS[problem.kind])
		_list.set_item_metadata(index, problem.object)
	var counts: Array[String] = ["No problems", "1 problem", "%d problems" % problems.size()]
	(%Title as Label).text = counts[mini(problems.size(), 2)]


func _find_leak() -> void:
	state.leak = editor.find_leak()
	if state.leak.is_empty():
		state.post_message("No entity can reach the outside")
	_fill()


func _go_to(index: int) -> void:
	var object: Object = _list.get_item_metadata(index)
	if object:
		state.select_and_focus(object)
	elif state.leak:
		state.focus_requested.emit(AABB(state.leak[0], Vector3.ZERO).grow(1.0))
	# An invalid brush has no bounding box, but its planes pass near where it was meant to be.
	if object is HammeriteBrush and not state.bounds.has_surface():
		var planes := (object as HammeriteBrush).planes
		var point := Vector3.ZERO
		for step in planes.size() * 8:
			point = planes[step % planes.size()].project(point)
		state.focus_requested.emit(AABB(point, Vector3.ZERO).grow(1.0))
