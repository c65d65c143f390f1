extends Node
## The base of every test file. Each `test_*` method runs on a fresh instance, inside the tree.

## Begins the lines that `cargo xtask test` reads in the log.
const MARKER := "@@test "

## How many characters of a value a failure shows.
const _MAX_VALUE_LENGTH := 600

var _checks := 0
var _failed := false
var _skipped := false
var _folder := ""


func check(condition: Variant, what := "") -> void:
	_record(true if condition else false, "the condition is false", what)


func check_eq(actual: Variant, expected: Variant, what := "") -> void:
	_compare(_equal(actual, expected), actual, expected, what)


## For numbers, vectors, colours, boxes, bases and transforms; the tolerance is for each component.
func check_near(actual: Variant, expected: Variant, tolerance := 0.001, what := "") -> void:
	var ours := _components(actual)
	var theirs := _components(expected)
	var near := not ours.is_empty() and ours.size() == theirs.size()
	near = near and _comparable(actual, expected)
	for index in ours.size():
		near = near and absf(ours[index] - theirs[index]) <= tolerance
	_compare(near, actual, expected, what)


## Passes if `part` is in the text, or in any element of an array of texts.
func check_has(texts: Variant, part: String, what := "") -> void:
	var lines: Array = Array(texts) if _is_array(texts) else [texts]
	var found := lines.any(
		func(line: Variant) -> bool: return _is_text(line) and str(line).contains(part)
	)
	_record(found, "" if found else "%s is not in %s" % [_show(part), _show(texts)], what)


func fail(what: String) -> void:
	_record(false, what, "")


## Marks the test as skipped. The test still has to return.
func skip(reason: String) -> void:
	_skipped = true
	mark("skip", reason)


## Allows, and requires, an error in Godot's log that contains `part` during this test.
func expect_error(part: String) -> void:
	_checks += 1
	mark("expect", part)


## The folder that holds `maps/` and `cases/`, or "" when the run has none.
func corpus() -> String:
	return OS.get_environment("HAMMERITE_CORPUS")


## Writes text or bytes into this test's own folder, and returns the absolute path.
func write_file(file_name: String, content: Variant) -> String:
	if _folder.is_empty():
		var unique := "test-%d-%d" % [OS.get_process_id(), Time.get_ticks_usec()]
		_folder = OS.get_user_data_dir().path_join(unique)
	var path := _folder.path_join(file_name)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var bytes: PackedByteArray = str(content).to_utf8_buffer() if _is_text(content) else content
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null or not file.store_buffer(bytes):
		fail("cannot write %s" % path)
	return path


func physics_frames(count := 2) -> void:
	for _frame in count:
		await get_tree().physics_frame


## Markers go to the error stream, so that they keep their order among Godot's errors.
static func mark(kind: String, text := "") -> void:
	printerr(MARKER, kind, " ", text.replace("\n", "\\n").replace("\r", "\\r"))


## For the runner: "passed", "failed" or "skipped", once the test has returned.
func conclude_test() -> String:
	if _checks == 0 and not _skipped:
		fail("the test made no check")
	if _failed:
		return "failed"
	return "skipped" if _skipped else "passed"


func _compare(passed: bool, actual: Variant, expected: Variant, what: String) -> void:
	var problem := "" if passed else "expected %s, got %s" % [_show(expected), _show(actual)]
	_record(passed, problem, what)


func _record(passed: bool, problem: String, what: String) -> void:
	_checks += 1
	if not passed:
		_failed = true
		mark("fail", _call_site() + (problem if what.is_empty() else what + ": " + problem))


static func _call_site() -> String:
	for frame: Dictionary in get_stack():
		var source: String = frame.source
		if source.get_file() not in ["test_case.gd", "runner.gd"]:
			return "%s:%d: " % [source.trim_prefix("res://"), frame.line]
	return ""


## As `==`, but false where that is an error; and any two kinds of array compare by element.
static func _equal(left: Variant, right: Variant) -> bool:
	if _is_array(left) and _is_array(right):
		if typeof(left) == typeof(right) and left == right:
			return true
		var same: bool = left.size() == right.size()
		for index: int in left.size():
			same = same and _equal(left[index], right[index])
		return same
	return _comparable(left, right) and left == right


static func _comparable(left: Variant, right: Variant) -> bool:
	var kinds := [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]]
	for kind: Array in kinds:
		if typeof(left) in kind and typeof(right) in kind:
			return true
	return typeof(left) == typeof(right)


static func _components(value: Variant) -> PackedFloat64Array:
	var parts := []
	match typeof(value):
		TYPE_INT, TYPE_FLOAT:
			return PackedFloat64Array([value])
		TYPE_VECTOR2:
			parts = [value.x, value.y]
		TYPE_VECTOR3, TYPE_BASIS:
			parts = [value.x, value.y, value.z]
		TYPE_VECTOR4:
			parts = [value.x, value.y, value.z, value.w]
		TYPE_COLOR:
			parts = [value.r, value.g, value.b, value.a]
		TYPE_PLANE:
			parts = [value.normal, value.d]
		TYPE_AABB:
			parts = [value.position, value.size]
		TYPE_TRANSFORM3D:
			parts = [value.basis, value.origin]
	var components := PackedFloat64Array()
	for part: Variant in parts:
		components.append_array(_components(part))
	return components


static func _is_array(value: Variant) -> bool:
	return typeof(value) >= TYPE_ARRAY


static func _is_text(value: Variant) -> bool:
	return typeof(value) in [TYPE_STRING, TYPE_STRING_NAME]


static func _show(value: Variant) -> String:
	var text := '"%s"' % value if _is_text(value) else str(value)
	return text if text.length() <= _MAX_VALUE_LENGTH else text.left(_MAX_VALUE_LENGTH) + "..."
