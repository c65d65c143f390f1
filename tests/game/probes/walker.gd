class_name ProbeWalker
extends CharacterBody3D
## It has the name of a classname, but extends no entity base.
