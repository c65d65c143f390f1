@tool
class_name HammeriteLibraryCheck
extends ResourceFormatSaver
## Tells you when the addon has no library for this computer. You never need to use this class.
##
## It saves nothing. It is a saver because Godot makes each of those at start-up, with no plugin to
## enable. It uses none of Hammerite's other classes, since those are missing without the library.

const _EXTENSION := "hammerite.gdextension"


func _init() -> void:
	if not OS.has_feature("editor"):
		return
	var platform := "%s on %s" % [OS.get_name(), Engine.get_architecture_name()]
	var problem := find_problem(OS.has_feature, platform)
	if problem:
		push_error(problem)


## Returns a message, or "" if there is a library for the platform whose feature tags
## [param has_feature] accepts.
func find_problem(has_feature: Callable, platform: String) -> String:
	var present := _get_libraries()
	for tags in present:
		if Array(tags.split(".")).all(func(tag: String) -> bool: return has_feature.call(tag)):
			return ""
	return (
		(
			"Hammerite has no library for %s, so its classes do not exist there and no map can load."
			% platform
		)
		+ " This copy has libraries for: %s." % (", ".join(present) if present else "none")
	)


## Returns the feature tags of each library whose file is there.
func _get_libraries() -> PackedStringArray:
	var own_script: Script = get_script()
	var path := own_script.resource_path.get_base_dir().path_join(_EXTENSION)
	var config := ConfigFile.new()
	var present := PackedStringArray()
	if config.load(path) == OK:
		for tags in config.get_section_keys("libraries"):
			var file: String = config.get_value("libraries", tags)
			if FileAccess.file_exists(path.get_base_dir().path_join(file)):
				present.append(tags)
	return present
