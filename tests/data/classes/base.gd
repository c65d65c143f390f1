class_name DataTestBase
extends Resource
## This class is never allowed itself. It exists because Godot leaks a script that has a collection
## of its own type.
