extends Node
## Gives a scene a script.
