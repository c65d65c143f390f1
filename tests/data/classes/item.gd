class_name DataTestItem
extends DataTestForbidden
## A class that is never allowed, and that a key and an allowed class both declare.
