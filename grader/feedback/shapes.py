from grader.authoring.inputs.values import is_missing, is_number, is_table, items_of, leaves, size

__all__ = ["is_missing", "is_number", "is_table", "items_of", "leaves", "size"]
