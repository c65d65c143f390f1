## Places the nodes of the logic graph.

const LogicLinks := preload("logic_links.gd")

## Between columns, which leaves room for a delay, and between the nodes of a column. In pixels.
const GAP := Vector2(70, 14)


## Nodes that are wired together form a block. The blocks fill rows of [param width], so that an
## entity with no wires is beside the others and not far below them.
static func arrange(nodes: Dictionary, links: Array, width: float) -> void:
	var neighbours := LogicLinks.get_neighbours(links)
	var placed := {}
	var corner := Vector2.ZERO
	var bottom := 0.0
	var blocks: Array[Array] = []
	for member: Variant in nodes:
		if member not in placed:
			blocks.append(_find_block(member, neighbours, placed))
	# Large blocks would push the single nodes out of sight.
	var is_single := func(block: Array) -> bool: return block.size() == 1
	var is_wired := func(block: Array) -> bool: return block.size() > 1
	for block: Array in blocks.filter(is_single) + blocks.filter(is_wired):
		var size := _arrange_block(block, nodes, links)
		if corner.x > 0.0 and corner.x + size.x - GAP.x > width:
			corner = Vector2(0, bottom)
		for member: Variant in block:
			(nodes[member] as GraphNode).position_offset += corner
		corner.x += size.x
		bottom = maxf(bottom, corner.y + size.y)


static func _find_block(start: Variant, neighbours: Dictionary, placed: Dictionary) -> Array:
	var block := [start]
	placed[start] = true
	var index := 0
	while index < block.size():
		for other: Variant in neighbours.get(block[index], []):
			if other not in placed:
				placed[other] = true
				block.append(other)
		index += 1
	return block


## Lays the block out in columns from the origin, each node to the right of one that calls it.
## Returns its size.
static func _arrange_block(block: Array, nodes: Dictionary, links: Array) -> Vector2:
	var called := {}
	var next := {}
	for link: Dictionary in links:
		called[link.to] = true
		(next.get_or_add(link.from, []) as Array).append(link.to)
	var waiting := block.duplicate()
	var column := block.filter(func(it: Variant) -> bool: return it not in called)
	var size := Vector2.ZERO
	while waiting:
		var corner := Vector2(size.x, 0)
		var following := []
		# A loop has no node that nothing calls.
		for member: Variant in column if column.any(waiting.has) else waiting.slice(0, 1):
			if member in waiting:
				waiting.erase(member)
				var node: GraphNode = nodes[member]
				node.position_offset = corner
				size = size.max(corner + node.get_combined_minimum_size() + GAP)
				corner.y += node.get_combined_minimum_size().y + GAP.y
				following.append_array(next.get(member, []) as Array)
		column = following
	return size
