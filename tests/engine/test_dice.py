import hashlib
import hmac
from collections import Counter

from pbem.engine.dice import Stream

SEED = bytes(range(32))


def test_a_stream_follows_the_published_recipe():
    key = hashlib.sha256(SEED + b"\xab" * 32).digest()
    numbers = [int.from_bytes(hmac.digest(key, f"7:{n}".encode(), "sha256")[:8], "big") for n in range(20)]
    stream = Stream(SEED, ["ab" * 32], 7)
    assert [stream.throw(20) for _ in numbers] == [number % 20 + 1 for number in numbers]


def test_seed_entropy_and_count_each_change_the_dice():
    streams = [Stream(SEED, [], 1), Stream(SEED, [], 2), Stream(SEED, ["00" * 32], 1), Stream(bytes(32), [], 1)]
    assert len({tuple(stream.shuffle(20)) for stream in streams}) == 4


def test_there_is_no_modulo_bias():
    # Plain modulo would put half of these throws in the lowest third.
    sides, stream = 3 * 2**62, Stream(SEED, [], 1)
    low = sum(stream.throw(sides) <= sides // 3 for _ in range(3000))
    assert 900 < low < 1100


def test_every_order_of_a_shuffle_is_as_likely():
    stream = Stream(SEED, [], 1)
    counts = Counter(tuple(stream.shuffle(3)) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())
