"""How AdaBoost is made, fitted and asked: with a scripted learner (see probes.py), or with real stumps."""

from grader.authoring import Model

ROWS, FIRST_ROWS = (f"np.arange(len({labels}), dtype=float)[:, None]" for labels in ("y", "first_y"))
QUERIES = "np.arange(len(says[0]), dtype=float)[:, None] + len(y)"
MODEL = Model(
    "AdaBoost(learner, len(script))",
    setup="learner, given = scripted(script)",
    fit=f"fit({ROWS}, y)",
    attributes={
        "calls_kept": "[getattr(h, 'call', h) for h in model.hypotheses_]",
        "alphas_": "model.alphas_",
        "weights_given": "given",
    },
    other_constructor="AdaBoost(scripted(first_script)[0], 1)",
    other_fit=f"fit({FIRST_ROWS}, first_y)",
)
VOTING = MODEL.but(
    setup="learner = voting(script, says)", methods=[f"predict({QUERIES})", f"margins({QUERIES}, truth)"]
)
STUMPS = Model("AdaBoost(rounds=rounds)", methods=["predict(queries)", "margins(queries, truth)"])
