"""`make talk` learns the weights afresh. With --check it scores each file by weights learnt from the others."""

import argparse
from collections import defaultdict
from pathlib import Path

from pbem.engine.parsing.doubts import risk
from pbem.engine.parsing.doubts.relevance import HARMLESS
from tools.talk import samples
from tools.talk.learning import learnt, score

# These have been tried on the reader, and count for more.
_PINNED, _TIMES = "tests", 6


def _examples(path):
    return [(sample.must_ask, found) for sample in samples.read(path) if (found := samples.stretches(sample))]


def _weights(files):
    return learnt([each for name, examples in files.items() for each in examples * (_TIMES if name == _PINNED else 1)])


def _write(weights):
    rows = defaultdict(list)
    for feature, weight in sorted(weights.items()):
        rows[weight].append(feature)
    lines = ("\t".join([str(weight), *rows[weight]]) + "\n" for weight in sorted(rows))
    Path(risk.__file__).with_name("weights.tsv").write_text("".join(lines), "utf-8")
    print(f"{len(weights):,} weights")


def _check(files):
    print(f"{'':16}{'samples':>8}{'missed':>8}{'held up':>8}")
    for name in sorted(files.keys() - {_PINNED}):
        weights, wrong = _weights({other: files[other] for other in files if other != name}), {True: [], False: []}
        for must_ask, stretches in files[name]:
            wrong[must_ask].append(any(score(weights, each) >= HARMLESS for each in stretches) != must_ask)
        print(f"{name:16}{len(files[name]):8}" + "".join(f"{sum(each) / len(each):8.1%}" for each in wrong.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    is_checking = parser.parse_args().check
    files = {path.stem: _examples(path) for path in sorted(samples.FOLDER.glob("*.tsv"))}
    if is_checking:
        _check(files)
    else:
        _write(_weights(files))
