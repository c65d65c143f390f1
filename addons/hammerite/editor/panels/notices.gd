extends HammeriteEditorPanel
## Says when the views do not show the map as it is: something is hidden, or the world has been
## played. A click puts that right.

@onready var _hidden: Button = $ShowHidden
@onready var _played: Button = $ResetPlayed


func _setup() -> void:
	_hidden.pressed.connect(state.perform.bind(&"show_all"))
	_played.pressed.connect(state.perform.bind(&"reset_world"))
	state.changed.connect(mark_stale)


func _refresh() -> void:
	var count := editor.get_hidden_count()
	_hidden.visible = count > 0
	_hidden.text = "%d hidden: show all" % count
	_played.visible = editor.is_world_played()
