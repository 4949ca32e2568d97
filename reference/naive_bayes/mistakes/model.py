"""Mistakes in how NaiveBayes.fit orders, stores and forgets its model."""

from .fit import CLASSES, PRIORS, THEN, mistake

RESET = "self.likelihoods_: list[Array] = []"
RETURN = "        return self\n"


def ordered_by(order: str) -> dict[str, str]:
    moved = "classes, sizes, class_of_row = classes[order], sizes[order], np.argsort(order)[class_of_row]"
    return {CLASSES: THEN.join([f"order = {order}", moved, CLASSES])}


IN_MODEL = [
    mistake(
        "classes_in_order_of_appearance",
        "Your classes match the order in which the labels first appear. They should be sorted.",
        ordered_by("np.argsort(np.unique(y, return_index=True)[1])"),
    ),
    mistake(
        "classes_sorted_as_text",
        "Your classes match sorting the labels as text, which puts 10 before 9.",
        ordered_by("np.argsort(classes.astype(str))"),
    ),
    mistake(
        "classes_in_any_order",
        "Your estimates are right, but your classes are not always sorted. A set, for one, has no order.",
        # Every pick is a tie, so the diagnosis tries every order.
        ordered_by("[*range(len(sizes))]; order = [order.pop(~np.argmax([0] * len(order))) for _ in sizes]"),
    ),
    mistake(
        "classes_are_indices",
        "Your `classes_` holds 0, 1, 2 and so on, whatever the labels are. It should hold the labels.",
        {CLASSES: "self.classes_ = np.arange(len(classes))"},
    ),
    mistake(
        "tables_pile_up",
        "After a second `fit`, `likelihoods_` still starts with the tables of the first. Where is the list "
        "made?",
        {RESET: "", "self.m = m": f"self.m = m{THEN}self.likelihoods_ = []"},
    ),
    mistake(
        "second_fit_ignored",
        "After a second `fit`, your model is still the one that the first made.",
        {CLASSES: f"if hasattr(self, 'classes_'): return self{THEN}{CLASSES}"},
    ),
    mistake(
        "counts_carried_over",
        "After a second `fit`, your model matches one learnt from both sets of rows together. Where are the "
        "counts reset?",
        {
            "self.m = m": f"self.m = m{THEN}self.rows, self.labels = [], []",
            "classes, class_of_row, sizes =": f"self.rows += list(X); self.labels += list(y){THEN}"
            f"X, y = np.array(self.rows), np.array(self.labels){THEN}classes, class_of_row, sizes =",
        },
    ),
    # Whoever stores the model in another form also reads it in that form, so these edit the reading too.
    mistake(
        "tables_transposed",
        "Your tables hold the right likelihoods, but as codes by classes. Each class should have a row.",
        {"append(table)": "append(table.T)", ".T[codes]": "[codes]"},
    ),
    mistake(
        "log_likelihoods_stored",
        "Your tables hold the logs of the right likelihoods. Logs belong in a private attribute.",
        {"append(table)": "append(np.log(table))", "np.log(likelihoods)": "likelihoods"},
    ),
    mistake(
        "logs_stored",
        "Your priors and tables hold the logs of the right values. Logs belong in private attributes.",
        {
            PRIORS: f"np.log({PRIORS})",
            "append(table)": "append(np.log(table))",
            "np.log(self.priors_)": "self.priors_",
            "np.log(likelihoods)": "likelihoods",
        },
    ),
    mistake(
        "priors_in_a_dict",
        "Your priors are right, but in a dict by label. `priors_` is a sequence in the order of `classes_`.",
        {
            PRIORS: f"dict(zip(classes.tolist(), {PRIORS}))",
            "np.log(self.priors_)": "np.log(list(self.priors_.values()))",
        },
    ),
    mistake(
        "nothing_returned",
        "Your model is right, but `fit` does not return it, so `NaiveBayes(...).fit(X, y).predict(X)` fails.",
        {RETURN: ""},
    ),
]
