"""Logistic regression by AdaGrad. A sample that must be asked about needs only one risky stretch of talk."""

from collections import Counter, defaultdict
from math import exp, sqrt
from random import Random

_ROUNDS, _RATE, _DECAY = 12, 0.1, 0.3
# A feature of fewer samples, or a smaller weight, is left out.
_RAREST, _SLIGHTEST = 2, 0.03


def score(weights, stretch):
    return sum(weights.get(feature, 0) for feature in stretch)


def learnt(examples):
    """Each example is whether to ask, and its stretches. The same examples always give the same weights."""
    counts = Counter(feature for _, stretches in examples for feature in set().union(*stretches))
    examples = [
        (must_ask, [sorted(feature for feature in each if counts[feature] >= _RAREST) for each in stretches])
        for must_ask, stretches in examples
    ]
    weights, squares, random = defaultdict(float), defaultdict(lambda: 0.1), Random(0)
    for done in range(_ROUNDS):
        random.shuffle(examples)
        for must_ask, stretches in examples:
            riskiest = [max(stretches, key=lambda each: score(weights, each))] if must_ask else stretches
            for stretch in riskiest:
                error = 1 / (1 + exp(-score(weights, stretch))) - must_ask
                for feature in stretch:
                    slope = error + _DECAY * weights[feature] / counts[feature]
                    squares[feature] += slope * slope
                    weights[feature] -= _RATE * (1 - done / _ROUNDS) * slope / sqrt(squares[feature])
    return {feature: round(weight, 2) for feature, weight in weights.items() if abs(weight) >= _SLIGHTEST}
