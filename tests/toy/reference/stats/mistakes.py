from grader.authoring import Mistake

MISTAKES = [
    Mistake("total", "skips_first", "The first value is left out.", {"_as_array(values)))": "values[1:]))"}),
    Mistake("largest", "smallest", "That is a smallest value.", {"np.argmax": "np.argmin"}),
]
