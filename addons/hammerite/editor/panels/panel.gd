class_name HammeriteEditorPanel
extends Container
## The base of the in-game editor's panels. A panel is refreshed only while it is visible, and never
## during a drag.
##
## Override [method _setup] and [method _refresh], and give the panel to
## [method HammeriteWorkspace.add_panel].

const DIM_COLOR := Color(0.6, 0.63, 0.69)

## How long after the last change the panel is refreshed, in seconds. Set it for a panel that reads
## the whole map.
@export var refresh_delay := 0.0

var state: HammeriteEditorState
var editor: HammeriteEditor

## The seconds until the next refresh.
var _refresh_countdown := 0.0


func _process(delta: float) -> void:
	_refresh_countdown -= delta
	if (
		state
		and _refresh_countdown <= 0.0
		and not state.is_dragging
		and is_visible_in_tree()
		and state.map
	):
		_refresh_countdown = INF
		_refresh()


func _notification(what: int) -> void:
	# Without this, a panel that is no particular kind of container would not place its children.
	if what == NOTIFICATION_SORT_CHILDREN and get_class() == "Container":
		for child in get_children():
			if child is Control:
				fit_child_in_rect(child as Control, Rect2(Vector2.ZERO, size))


func attach(to: HammeriteEditorState) -> void:
	state = to
	editor = state.editor
	for change: Signal in [editor.edited, editor.selection_changed, editor.opened]:
		change.connect(mark_stale)
	_setup()


## Has the panel refreshed, as an edit or a new selection does.
func mark_stale() -> void:
	_refresh_countdown = refresh_delay


## Called once, when [member state] and [member editor] have been set.
func _setup() -> void:
	pass


## Called when the map or the selection has changed.
func _refresh() -> void:
	pass
