extends RefCounted
## Seeded random Variants of every type that a data file can hold.

const UNSAVED := [TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]
const FLOATS := [0.0, 1.0, -1.0, 0.1, INF, -INF, NAN, 1e300, 9007199254740992.0, 1e19]
const INTEGERS := [0, 1, -1, 1 << 53, (1 << 53) + 1, 0x7FFFFFFFFFFFFFFF, -0x7FFFFFFFFFFFFFFF - 1]
const WORDS := ["", "$ref", "$class", "$res", "faces", "points", "inf", "res://a.gd", '"\\\r\n']

var _random := RandomNumberGenerator.new()
var _collections := []
var _key_depth := 0


func _init(seed_value: int) -> void:
	_random.seed = seed_value


func any(depth := 3) -> Variant:
	if _key_depth == 0 and not _collections.is_empty() and _random.randf() < 0.1:
		return _pick(_collections)
	var nests := depth > 0 and _random.randf() < 0.4
	return of_type(_pick([TYPE_ARRAY, TYPE_DICTIONARY]) if nests else _type(depth), depth)


func of_type(type: int, depth := 3) -> Variant:
	match type:
		TYPE_NIL:
			return null
		TYPE_OBJECT:
			var note := DataTestNote.new()
			note.anything = any(depth - 1)
			return note
		TYPE_ARRAY, TYPE_DICTIONARY:
			var made: Variant = _array(depth) if type == TYPE_ARRAY else _dictionary(depth)
			if _key_depth == 0:
				_collections.append(made)
			return made
	return _plain(type) if type < TYPE_OBJECT else _packed(type)


func _pick(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]


func _type(depth: int) -> int:
	var barred := UNSAVED + ([] if depth > 0 else [TYPE_ARRAY, TYPE_DICTIONARY, TYPE_OBJECT])
	return _pick(range(TYPE_MAX).filter(func(type: int) -> bool: return type not in barred))


func _item_type(depth: int) -> int:
	return _type(depth - 1) if _random.randf() < 0.4 else TYPE_NIL


func _item(type: int, depth: int) -> Variant:
	return any(depth - 1) if type == TYPE_NIL else of_type(type, depth - 1)


## The arguments that give a collection's constructor a type.
func _typing(type: int) -> Array:
	return (
		[type, &"Resource", _pick([null, DataTestNote])]
		if type == TYPE_OBJECT
		else [type, &"", null]
	)


func _array(depth: int) -> Array:
	var of := _typing(_item_type(depth))
	var array := Array([], of[0], of[1], of[2]) if of[0] else []
	for _place in _random.randi() % 5:
		array.append(_item(of[0], depth))
	return array


func _dictionary(depth: int) -> Dictionary:
	var keys := _typing(_item_type(depth))
	var values := _typing(_item_type(depth))
	var dictionary := Dictionary({}, keys[0], keys[1], keys[2], values[0], values[1], values[2])
	var has_text_keys: bool = _random.randf() < 0.5 and keys[0] == TYPE_NIL
	for _place in _random.randi() % 5:
		_key_depth += 1
		var key: Variant = _text() if has_text_keys else _item(keys[0], depth)
		_key_depth -= 1
		dictionary[key] = _item(values[0], depth)
	return dictionary


func _bytes(count: int) -> PackedByteArray:
	return PackedByteArray(range(count).map(func(_at: int) -> int: return _random.randi() % 256))


func _integer() -> int:
	return _pick([_pick(INTEGERS), _bytes(8).decode_s64(0) >> _random.randi() % 64])


func _float() -> float:
	var minus_zero := PackedByteArray([0, 0, 0, 128]).decode_float(0)
	return _pick([_pick(FLOATS), minus_zero, _bytes(4).decode_float(0), _bytes(8).decode_double(0)])


func _text() -> String:
	var text: String = _pick(["", "", char(0xFEFF)]) + _pick(WORDS)
	for _place in _random.randi() % 3:
		text += char(_pick([_random.randi_range(1, 0xD7FF), _random.randi_range(1, 127), 0x1F528]))
	return text


func _plain(type: int) -> Variant:
	var space := func() -> Vector3: return Vector3(_float(), _float(), _float())
	var flat := func() -> Vector2: return Vector2(_float(), _float())
	var four := func() -> Vector4: return Vector4(_float(), _float(), _float(), _float())
	var basis := Basis(space.call(), space.call(), space.call())
	var all := [
		_random.randf() < 0.5,
		_integer(),
		_float(),
		_text(),
		flat.call(),
		Vector2i(_integer(), _integer()),
		Rect2(flat.call(), flat.call()),
		Rect2i(_integer(), _integer(), _integer(), _integer()),
		space.call(),
		Vector3i(_integer(), _integer(), _integer()),
		Transform2D(flat.call(), flat.call(), flat.call()),
		four.call(),
		Vector4i(_integer(), _integer(), _integer(), _integer()),
		Plane(_float(), _float(), _float(), _float()),
		Quaternion(_float(), _float(), _float(), _float()),
		AABB(space.call(), space.call()),
		basis,
		Transform3D(basis, space.call()),
		Projection(four.call(), four.call(), four.call(), four.call()),
		Color(_float(), _float(), _float(), _float()),
		StringName(_text()),
		NodePath(_pick(["", "a/b", "/root/é:position:x", "../%Unique", ":x"])),
	]
	return all[type - TYPE_BOOL]


func _packed(type: int) -> Variant:
	var items := [TYPE_INT, TYPE_INT, TYPE_INT, TYPE_FLOAT, TYPE_FLOAT, TYPE_STRING]
	items += [TYPE_VECTOR2, TYPE_VECTOR3, TYPE_COLOR, TYPE_VECTOR4]
	var item := func(_at: int) -> Variant: return _plain(items[type - TYPE_PACKED_BYTE_ARRAY])
	return type_convert(range(_random.randi() % 20).map(item), type)
