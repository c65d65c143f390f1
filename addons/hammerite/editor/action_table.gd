extends RefCounted
## Holds every action of the editor, by topic.

signal changed

## The actions of each topic. A topic is a menu if any of its actions is in one.
var topics: Dictionary[String, Array] = {}

var _by_id: Dictionary[StringName, HammeriteEditorAction] = {}


## An action that has the same id is replaced.
func add(topic: String, action: HammeriteEditorAction) -> void:
	if action.id in _by_id:
		for actions: Array in topics.values():
			actions.erase(_by_id[action.id])
		_by_id[action.id].unbind_keys()
		_by_id.erase(action.id)
	_by_id[action.id] = action
	(topics.get_or_add(topic, []) as Array).append(action)
	action.bind_keys()
	changed.emit()


func clear() -> void:
	topics.clear()
	_by_id.clear()


func get_all() -> Array[HammeriteEditorAction]:
	return _by_id.values()


func get_action(id: StringName) -> HammeriteEditorAction:
	return _by_id.get(id)


func get_menu_actions(topic: String) -> Array:
	return topics[topic].filter(func(it: HammeriteEditorAction) -> bool: return it.is_in_menu)


## Returns the action that [param event] triggers, or null. Of several, the latest wins.
func find(event: InputEvent) -> HammeriteEditorAction:
	var found: HammeriteEditorAction = null
	for action: HammeriteEditorAction in _by_id.values():
		if action.is_triggered_by(event):
			found = action
	return found
