class_name DataTestBase
extends Resource
## Never allowed itself. Godot leaks a script that has a collection of its own type.
