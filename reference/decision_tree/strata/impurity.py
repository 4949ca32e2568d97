"""The checks of entropy and information_gain."""

from grader.authoring import Task

from .. import examples
from ..judges import inputs, splits
from ..judges.inputs import AXES
from ..strategies import (
    ODD_LABELS,
    label_sets,
    parted,
)
from .common import (
    EDGE,
)

TWO_CLASSES = label_sets()
MANY_CLASSES = label_sets((4, 24), (3, 6))
ANY_NAMES = label_sets(classes=(2, 4), names=ODD_LABELS)
SHARES = label_sets(classes=(2, 3), totals=(1,))
ANY_TOTAL = label_sets(classes=(2, 3), totals=(None, inputs.SMALLEST_TOTAL, 2000))

entropy = Task(
    "entropy",
    legal=inputs.legal_labels,
    axes=AXES,
    explain=splits.explain_entropy,
    traits=inputs.label_traits,
)
entropy.check("textbook", "Textbook examples, PlayTennis among them, in bits.", examples.ENTROPY_TEXTBOOK)
entropy.check(
    "zero", "An empty y, or one with a single class, has entropy 0.", examples.ENTROPY_ZERO, weak=True
)
entropy.check(
    "every_class", "Every class counts, however many or rare.", examples.ENTROPY_CLASSES, weight=EDGE
)
entropy.check(
    "label_examples", "Labels may be strings, negative or far apart.", examples.ENTROPY_LABELS, weight=EDGE
)
entropy.check(
    "weight_examples", "A label's share is its share of the weight.", examples.ENTROPY_WEIGHTS, weight=EDGE
)
entropy.check("two_classes", "The entropy of two classes.", TWO_CLASSES)
entropy.check("many_classes", "The entropy of three or more classes.", MANY_CLASSES)
entropy.check("any_labels", "Labels may be any integers or strings.", ANY_NAMES)
entropy.check("weighted", "The entropy under weights that sum to 1.", SHARES)
entropy.check("any_total", "Weights may have any total.", ANY_TOTAL)

gain = Task(
    "information_gain",
    legal=inputs.legal_sides,
    axes=AXES,
    explain=splits.explain_gain,
    traits=inputs.side_traits,
)
gain.check("textbook", "Textbook examples, PlayTennis among them.", examples.GAIN_TEXTBOOK)
gain.check("zero", "The gain is 0 if a side is empty or the sides are alike.", examples.GAIN_ZERO, weak=True)
gain.check(
    "weight_examples", "Weights count in each entropy and each share.", examples.GAIN_WEIGHTS, weight=EDGE
)
gain.check("two_classes", "Each side counts by its share of the rows.", parted(TWO_CLASSES))
gain.check("many_classes", "The gain with three or more classes.", parted(MANY_CLASSES))
gain.check("any_labels", "Labels may be any integers or strings.", parted(ANY_NAMES))
gain.check("weighted", "The gain under weights that sum to 1.", parted(SHARES))
gain.check("any_total", "Weights may have any total.", parted(ANY_TOTAL))
