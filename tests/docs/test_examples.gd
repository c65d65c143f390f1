extends "res://tests/test_case.gd"
## The scripts that the manual prints in full.


func test_each_compiles() -> void:
	var whole_script := RegEx.create_from_string("(?ms)^```gdscript\n([^\n]*\n)*?^```")
	var count := 0
	for folder: String in ["res://docs", "res://docs/guides"]:
		for page in DirAccess.get_files_at(folder):
			var text := FileAccess.get_file_as_string(folder.path_join(page))
			for found in whole_script.search_all(text if page.ends_with(".md") else ""):
				var script := GDScript.new()
				script.source_code = found.get_string().trim_prefix("```gdscript").trim_suffix(
					"```"
				)
				# The benchmarks are no part of this project.
				if "\nextends " in script.source_code and "res://bench" not in script.source_code:
					check_eq(script.reload(), OK, page + script.source_code.left(40))
					count += 1
	check(count >= 20, "only %d scripts" % count)
