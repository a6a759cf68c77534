"""Random paths on random records, against a plain model on top of Python's parser."""

import json
import random
import shlex

from scratch import ScratchCase

# Few keys, so that paths match and objects have duplicates. The last two differ only in the middle.
KEYS = ["a", "b", "", "é", "a long key, 1 of two", "a long key, 2 of two"]
ELEMENTS, MEMBERS, GAP = object(), object(), object()


class Members(tuple):
    """An object, with its duplicate keys."""


def random_value(rng, depth):
    kind = rng.randrange(6) if depth else 0
    size = rng.randrange(5)
    if kind < 2:
        return rng.choice([None, 1, 2, "x", "},"])
    if kind < 4:
        return Members((rng.choice(KEYS), random_value(rng, depth - 1)) for _ in range(size))
    return [random_value(rng, depth - 1) for _ in range(size)]


def dump(value, escape):
    if isinstance(value, Members):
        return "{" + ",".join(f"{dump(k, escape)}:{dump(v, escape)}" for k, v in value) + "}"
    if isinstance(value, list):
        return "[" + ",".join(dump(item, escape) for item in value) + "]"
    return json.dumps(value, ensure_ascii=escape)


def spell(path):
    def step_text(step):
        if isinstance(step, str):
            return "." + json.dumps(step)
        return "[]" if step is ELEMENTS else ".*" if step is MEMBERS else f"[{step}]"

    return "".join(map(step_text, path))


def items(value):
    """Each member or element, with the steps that lead to it."""
    if isinstance(value, Members):
        return [((key, MEMBERS), child) for key, child in value]
    if isinstance(value, list):
        return [((index, ELEMENTS), child) for index, child in enumerate(value)]
    return []


def matches(value, path):
    """All that the path matches, with GAP wherever it breaks off."""
    if not path:
        return [value]
    found = [child for steps, child in items(value) if path[0] in steps]
    if not isinstance(value, {ELEMENTS: list, MEMBERS: Members}.get(path[0], ())):
        found = found[-1:] or [GAP]
    return [match for child in found for match in matches(child, path[1:])]


def column(record, path):
    found = [match for match in matches(record, path) if match is not GAP]
    return found if ELEMENTS in path or MEMBERS in path else next(iter(found), None)


def without(value, paths):
    kept = []
    for steps, child in items(value):
        rests = [path[1:] for path in paths if path[0] in steps]
        if [] not in rests:
            kept.append((steps[0], without(child, rests)))
    if isinstance(value, Members):
        return Members(kept)
    return [child for _, child in kept] if isinstance(value, list) else value


class AgainstModel(ScratchCase):
    def check(self, words, expected):
        done = self.attempt(shlex.join([*words, "in"]))
        self.assertIn(done.returncode, (0, int(words[0] == "ndvalidate")), done.stderr)
        found = [json.loads(line, object_pairs_hook=Members) for line in done.stdout.splitlines()]
        self.assertEqual(found, expected, words)

    def test_random_paths(self):
        steps = [*KEYS, 0, 2, ELEMENTS, ELEMENTS, MEMBERS]
        for seed in range(120):
            rng = random.Random(seed)
            records = [
                Members((rng.choice(KEYS), random_value(rng, 3)) for _ in range(6))
                for _ in range(40)
            ]
            lines = (dump(record, escape=seed % 3 == 0) + "\n" for record in records)
            (self.folder / "in").write_text("".join(lines))
            paths = [
                [rng.choice([*KEYS, MEMBERS]), *rng.choices(steps, k=rng.randrange(4))]
                for _ in range(rng.randint(1, 12))
            ]
            self.check(
                ["ndpick", "-f", ",".join(f"{n}={spell(path)}" for n, path in enumerate(paths))],
                [tuple((str(n), column(r, p)) for n, p in enumerate(paths)) for r in records],
            )
            self.check(
                ["ndpick", "-x", ",".join(map(spell, paths[1:] or paths))],
                [without(record, paths[1:] or paths) for record in records],
            )
            self.check(
                ["ndpick", "-w", spell(paths[0]) + "=1"],
                [record for record in records if 1 in matches(record, paths[0])],
            )
            self.check(
                ["ndvalidate", "--pass", *(f"--require={spell(path)}" for path in paths[:2])],
                [
                    record
                    for record in records
                    if all(m not in (None, GAP) for p in paths[:2] for m in matches(record, p))
                ],
            )
