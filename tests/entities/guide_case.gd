extends "res://tests/entities/entity_case.gd"
## Takes code out of a page of the manual.

var page := ""


func blocks(language: String) -> Array:
	var guide := FileAccess.get_file_as_string("res://docs/" + page)
	var starts := Array(guide.split("```%s\n" % language)).slice(1)
	return starts.map(func(start): return start.get_slice("```", 0))


## Joins the blocks whose first line is a comment with the name of `file`.
func guide_script(file: String) -> GDScript:
	var own := blocks("gdscript").filter(func(block): return block.begins_with("# " + file))
	return compile("\n".join(own))
