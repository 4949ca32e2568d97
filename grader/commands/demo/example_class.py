from grader.term.demo.example_class import believable_work, example_work, is_mistaken, with_body

__all__ = ["believable_work", "example_work", "is_mistaken", "with_body"]
