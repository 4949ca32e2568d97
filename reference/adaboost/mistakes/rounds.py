"""Mistakes in the rounds of fit, and in what it keeps."""

from grader.authoring import Mistake

LINE, INNER = "\n" + " " * 8, "\n" + " " * 12
FRESH = f"self.hypotheses_: list[Any] = []{LINE}self.alphas_: list[float] = []"
KEEP_ROUNDS = "self.rounds = rounds"
UNIFORM = "weights = np.full(len(y), 1 / len(y))"
LOOP = "for _ in range(self.rounds):"
LEARN = "hypothesis = self.learner(X, y, weights)"
ERROR = "error = weighted_error(y, predicted, weights)"
ALPHA = "alpha = vote_weight(error)"
KEEP_ALPHA = "self.alphas_.append(alpha)"
UPDATE = "weights = reweight(weights, predicted == y, alpha)"
FINISH = f"self.weights_ = weights{LINE}return self"


def mistake(id: str, explanation: str, edits: dict[str, str]) -> Mistake:
    return Mistake("fit", id, explanation, edits)


MISTAKES = [
    mistake(
        "round_short",
        "Your results match one round fewer than asked for. Check the bounds of your loop.",
        {LOOP: "for _ in range(self.rounds - 1):"},
    ),
    mistake(
        "round_extra",
        "Your results match one round more than asked for. Check the bounds of your loop.",
        {LOOP: "for _ in range(self.rounds + 1):"},
    ),
    mistake(
        "rounds_ignored", "Your results match 50 rounds, whatever `rounds` is.", {LOOP: "for _ in range(50):"}
    ),
    mistake(
        "other_default",
        "Your model does not run 50 rounds when `rounds` is not given, but 10. Keep the template's default.",
        {"rounds: int = 50": "rounds: int = 10"},
    ),
    mistake(
        "learner_called_twice",
        "Your results match calling the learner twice in each round. Call it once, and keep what it returns.",
        {LEARN: f"self.learner(X, y, weights){INNER}{LEARN}"},
    ),
    mistake(
        "learner_ignored",
        "The learner that your model is given is never called, yet with fit_stump your results are right. "
        "Call the one kept by __init__.",
        {LEARN: "hypothesis = fit_stump(X, y, weights)"},
    ),
    mistake(
        "learner_gets_uniform",
        "Your alphas are right for these hypotheses, "
        "but the learner is given uniform weights in every round. Pass it the current ones.",
        {LEARN: "hypothesis = self.learner(X, y, np.full(len(y), 1 / len(y)))"},
    ),
    mistake(
        "starts_from_ones",
        "Your results match starting with a weight of 1 on every row. The first weights sum to 1.",
        {UNIFORM: "weights = np.ones(len(y))"},
    ),
    mistake(
        "never_reweights",
        "Your results match weights that stay uniform. "
        "reweight returns a new array; is it kept for the next round?",
        {UPDATE: "pass"},
    ),
    mistake(
        "reweights_from_uniform",
        "Your results match reweighting the uniform weights in every round. "
        "Each round builds on the weights of the one before.",
        {UPDATE: "weights = reweight(np.ones(len(y)), predicted == y, alpha)"},
    ),
    mistake(
        "mask_inverted",
        "Your results match lowering the weights of the wrong rows and raising the others. "
        "The mask for reweight is true where the hypothesis is correct.",
        {UPDATE: "weights = reweight(weights, predicted != y, alpha)"},
    ),
    mistake(
        "error_for_alpha",
        "Your results match reweighting by the error where alpha belongs.",
        {UPDATE: "weights = reweight(weights, predicted == y, error)"},
    ),
    mistake(
        "update_by_signs",
        "Your results match reweighting by label times prediction, which works only for +1 and -1. "
        "Ask whether the two are equal.",
        {
            UPDATE: f"weights = weights * np.exp(np.clip(-alpha * y * predicted, -30, 30)){INNER}"
            "weights = weights / weights.sum()"
        },
    ),
    mistake(
        "not_normalised",
        "Your results match weights that are not normalised after each round. They must sum to 1 again.",
        {UPDATE: "weights = weights * np.exp(np.where(predicted == y, -alpha, alpha))"},
    ),
    mistake(
        "one_side_only",
        "Your results match reweighting only one group of rows, or both by half of alpha. "
        "Wrong rows take e^alpha and correct rows e^-alpha.",
        {UPDATE: "weights = reweight(weights, predicted == y, alpha / 2)"},
    ),
    mistake(
        "unweighted_error",
        "Your alphas match the plain fraction of wrong rows. Each round's error uses the current weights.",
        {ERROR: "error = float(np.mean(predicted != y))"},
    ),
    mistake(
        "no_half",
        "Your results match an alpha without its 1/2, used for the reweighting too.",
        {ALPHA: "alpha = 2 * vote_weight(error)"},
    ),
    mistake(
        "alphas_doubled",
        "Your weights are right, but alphas_ holds twice each vote weight. The formula has a factor of 1/2.",
        {KEEP_ALPHA: "self.alphas_.append(2 * alpha)"},
    ),
    mistake(
        "errors_for_alphas",
        "Your alphas_ holds each round's error. It should hold the vote weights.",
        {KEEP_ALPHA: "self.alphas_.append(error)"},
    ),
    mistake(
        "alphas_normalised",
        "Your alphas_ matches the vote weights scaled to sum to 1. Keep them as they are.",
        {FINISH: f"self.alphas_ = [alpha / sum(self.alphas_) for alpha in self.alphas_]{LINE}{FINISH}"},
    ),
    mistake(
        "samme",
        "Your results match adding a term for the number of classes to alpha, as SAMME does. "
        "Here alpha depends on the error alone.",
        {ALPHA: f"{ALPHA} + 0.5 * np.log(len(np.unique(y)) - 1)"},
    ),
    mistake(
        "one_hypothesis_object",
        "Every entry of your hypotheses_ is the last round's hypothesis. "
        "That matches one object that is shared and overwritten by all rounds.",
        {FINISH: f"self.hypotheses_ = self.hypotheses_[-1:] * len(self.hypotheses_){LINE}{FINISH}"},
    ),
    mistake(
        "state_kept",
        "Your results match a second fit that adds to the hypotheses and alphas of the first. "
        "Start both afresh in fit, not only in __init__.",
        {FRESH: "", KEEP_ROUNDS: f"{KEEP_ROUNDS}{LINE}{FRESH}"},
    ),
    mistake(
        "weights_kept",
        "Your results match a second fit that starts from the weights that the first one left. "
        "Every fit starts from uniform weights.",
        {UNIFORM: f"{UNIFORM}{LINE}if len(getattr(self, 'weights_', ())) == len(y): weights = self.weights_"},
    ),
    mistake(
        "rounds_overwritten",
        "Your results match a fit that, on stopping early, "
        "lowers the number of rounds for the next fit too. Leave the model's settings as they are.",
        {FINISH: f"self.rounds = len(self.alphas_){LINE}{FINISH}"},
    ),
    mistake(
        "lists_shared",
        "Fitting one model changes another's hypotheses_ and alphas_. "
        "That matches lists that belong to the class or to a default argument; make new ones in fit.",
        {
            FRESH: f"self.hypotheses_, self.alphas_ = vars(reweight).setdefault('lists', ([], [])){LINE}"
            "self.hypotheses_.clear(); self.alphas_.clear()"
        },
    ),
    mistake(
        "weights_one_behind",
        "Your weights_ matches the distribution that the last round began with. "
        "It is the one made by that round's reweighting.",
        {LEARN: f"self.weights_ = weights{INNER}{LEARN}", FINISH: "return self"},
    ),
    mistake(
        "weights_stay_uniform",
        "Your weights_ is still uniform after training. It should be the last distribution made.",
        {FINISH: f"self.weights_ = np.full(len(y), 1 / len(y)){LINE}return self"},
    ),
    mistake(
        "weights_unset_on_stop",
        "Your results match setting weights_ only after a reweighting, "
        "so that it is missing when the first round ends training. It is uniform then.",
        {UPDATE: f"self.weights_ = {UPDATE}", FINISH: "return self"},
    ),
    mistake(
        "returns_nothing",
        "Your fit builds the right model but does not return it. It ends by returning self.",
        {FINISH: "self.weights_ = weights"},
    ),
]
