"""Seeded records that each press on one weak spot of a JSON tool."""

from records import Record, category, maybe, person, post, rng, words

CJK = [chr(code) for code in range(0x4E00, 0x5600)] + list("、。のはを🙂🎉🚀") * 20
ESCAPED = ['"', "\\", "\n", "\t", "é", "東", "🙂", "C:\\tmp\\"]


def tiny() -> Record:
    """About 50 bytes."""
    return {"id": rng.getrandbits(32), "text": words(1), "note": maybe(0.5, lambda: category(9))}


def huge() -> Record:
    """About 10 MB."""
    return {"id": rng.getrandbits(32), "posts": [post() for _ in range(8000)], "text": words(3)}


def cjk() -> Record:
    """Long strings of three- and four-byte characters."""
    text = "".join(rng.choices(CJK, k=rng.randint(200, 3000)))
    return {"id": rng.getrandbits(32), "text": text, "note": None}


def escapes() -> Record:
    """Strings in which every few bytes need an escape."""
    text = "".join(words(1) + rng.choice(ESCAPED) for _ in range(rng.randint(10, 200)))
    return {"id": rng.getrandbits(32), "text": text, "note": None}


def deep() -> Record:
    """Up to 200 levels of objects and arrays."""
    value: object = words(1)
    for level in range(rng.randint(20, 200), 0, -1):
        value = [value] if level % 3 == 0 else {"a": value, "b": maybe(0.5, rng.random)}
    return {"id": rng.getrandbits(32), "tree": value, "text": words(1)}


def shuffled() -> Record:
    """A person whose keys come in a new order each time."""
    members = list(person().items())
    rng.shuffle(members)
    return dict(members)


def sparse() -> Record:
    """About 20 of 5,000 possible columns."""
    record: Record = {"id": rng.getrandbits(32)}
    for column in sorted(rng.sample(range(5000), 20)):
        record[f"c{column}"] = category(50) if column % 2 else rng.randrange(1000)
    return record


def distinct() -> Record:
    """About 100 bytes, with an id that never repeats."""
    return {"id": f"{rng.getrandbits(96):024x}", "n": rng.getrandbits(40), "text": words(6)}
