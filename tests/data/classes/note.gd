class_name DataTestNote
extends DataTestBase
## A game's own resource, which the tests allow.

@export var anything: Variant
@export var count := 0
@export var ratio := 0.5
@export var title := ""
@export var other: DataTestNote
@export var others: Array[DataTestBase] = []
@export var numbers: Array[int] = []
@export var by_name: Dictionary[StringName, DataTestBase] = {}
@export var material: Material

var unsaved := "as made"
