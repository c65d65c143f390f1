## Finds the links and the entities that the logic graph shows.

const MAX_NODES := 120
const MAX_HOPS := 2
## The input that each of Quake's keys calls. Any other key only names an entity.
const KEY_INPUTS: Dictionary[String, String] = {"target": "trigger", "killtarget": "kill"}


## Returns what [method HammeriteEditor.get_links] does, with each link's `output`, `input` and
## `delay`. A target that is not an entity is given as its text.
static func get_all(editor: HammeriteEditor) -> Array[Dictionary]:
	var links := editor.get_links()
	for link in links:
		var connection: HammeriteConnection = link.connection
		var from: HammeriteEntity = link.from
		var key: String = link.key
		if connection:
			link.merge({"output": connection.output, "input": connection.input})
			link.delay = connection.delay
		else:
			# Quake's mods add `target2` and so on.
			var stem := key.to_lower().rstrip("0123456789")
			link.merge({"output": key, "input": KEY_INPUTS.get(stem, "name")})
			link.delay = from.get_property_text(&"delay").to_float() if stem in KEY_INPUTS else 0.0
		if link.to == null:
			link.to = connection.target if connection else from.get_property_text(key)
	return links


## Returns everything within a few links of the selection, as the keys of a dictionary. With no
## selection, it returns everything that has a link.
static func find_neighborhood(selected: Array[HammeriteEntity], links: Array) -> Dictionary:
	var neighbours := get_neighbours(links)
	var members := {}
	if selected:
		_spread(selected, neighbours, MAX_HOPS, members)
	for start: Variant in [] if selected else neighbours.keys():
		_spread([start], neighbours, MAX_NODES, members)
	return members


## Returns the other ends of each entity's links.
static func get_neighbours(links: Array) -> Dictionary:
	var neighbours := {}
	for link: Dictionary in links:
		(neighbours.get_or_add(link.from, []) as Array).append(link.to)
		# Entities that only share a target such as `!player` have nothing to do with each other.
		if link.to is not String:
			(neighbours.get_or_add(link.to, []) as Array).append(link.from)
	return neighbours


static func _spread(
	frontier: Array, neighbours: Dictionary, hops: int, members: Dictionary
) -> void:
	while frontier and hops >= 0:
		var following := []
		for member: Variant in frontier:
			if member not in members and members.size() < MAX_NODES:
				members[member] = true
				following.append_array(neighbours.get(member, []) as Array)
		frontier = following
		hops -= 1
