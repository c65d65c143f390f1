extends "res://tests/test_case.gd"
## The manual's reference of stock entities matches their scripts.

const StockPage := preload("res://tests/docs/stock_page.gd")


func test_the_page_is_current() -> void:
	var page := FileAccess.get_file_as_string("res://docs/stock-entities.md")
	var fresh := StockPage.refresh(page)
	var new_lines := Array(fresh.split("\n")).filter(func(line): return not page.contains(line))
	check(
		fresh == page, "it is stale; run `cargo xtask stock-entities`. New lines: %s" % [new_lines]
	)
	for type in StockPage.stock_types():
		check(page.contains("### `%s`\n" % type.classname), type.classname + " is in no block")


func test_a_block_is_written_from_the_scripts() -> void:
	var page := StockPage.refresh("Before.\n<!-- generated: movers -->\nOld.\n<!-- end -->\nAfter.")
	check(page.begins_with("Before.\n") and page.ends_with("\nAfter."))
	check(not page.contains("Old.") and not page.contains("logic_relay"))
	for part in [
		"### `func_door`\n\nA door that slides.",
		"| `lip` | `8` | How much of the door still shows",
		"`open(activator)`",
		"`opened`: The door is fully open.",
		"`OnFullyOpen` for `opened`",
	]:
		check_has(page, part)
