"""ndexplode and ndfetch on random documents, against a model that stands on Python's parser."""

import json
import random
import re
import subprocess
import tempfile
import unittest
import zlib
from dataclasses import dataclass
from pathlib import Path

SPELLINGS = {"a": ['"a"', '"\\u0061"'], "b": ['"b"'], "c,": ['"c,"'], "é": ['"é"', '"\\u00e9"']}
SCALARS = ["null", "true", "false", "0", "-1.10", "1e3", '""', '"], \\"{"', '"東🙂\\\\"', "9" * 30]
SPACE = re.compile(r"[ \t\r\n]*")
STRING_OR_SPACE = re.compile(r'("(?:[^"\\]+|\\.)*")|[ \t\r\n]+')
ELEMENTS, MEMBERS = "[]", "*"


def random_value(rng, depth, spaces):
    def spaced(text):
        return rng.choice(spaces) + text + rng.choice(spaces)

    kind = rng.random() if depth else 0
    if kind < 0.25:
        long = rng.random() < 0.002
        return '"' + "x " * rng.randrange(200_000) + '"' if long else rng.choice(SCALARS)
    values = [spaced(random_value(rng, depth - 1, spaces)) for _ in range(rng.randrange(6))]
    if kind < 0.6:
        return "[" + ",".join(values) + rng.choice(spaces) + "]"
    keys = [spaced(rng.choice(rng.choice(list(SPELLINGS.values())))) for _ in values]
    return "{" + ",".join(map(":".join, zip(keys, values, strict=True))) + rng.choice(spaces) + "}"


@dataclass
class Node:
    """A value, from text[start] to text[end]."""

    route: tuple
    start: int
    end: int


def parse(text, at, route, nodes):
    """Adds the values at and within text[at] as each ends, and returns where that one ends."""

    def scan(start):
        start = SPACE.match(text, start).end()
        return (start, *json.JSONDecoder().raw_decode(text, start))

    start, value, end = scan(at)
    at, index = start, 0
    while value and isinstance(value, list | dict) and at < end - 1:
        step = index
        if isinstance(value, dict):
            _, step, at = scan(at + 1)
            step = step if step in SPELLINGS else step.encode("latin-1").decode()
            at = text.index(":", at)
        at = SPACE.match(text, parse(text, at + 1, (*route, step), nodes)).end()
        index += 1
    nodes.append(Node(route, start, end))
    return end


def meet(a, b):
    in_array = [step == ELEMENTS or isinstance(step, int) for step in (a, b)]
    return in_array[0] == in_array[1] and (a == b or bool({a, b} & {ELEMENTS, MEMBERS}))


def matches(path, route):
    return len(path) == len(route) and all(map(meet, path, route))


def spell(path):
    def spell_step(step):
        if step in (ELEMENTS, MEMBERS):
            return "." + step
        return f"[{step}]" if isinstance(step, int) else f'."{step}"'

    return "".join(map(spell_step, path)) or "."


def scope_depth(keep, paths):
    depths = [i + 1 for i, step in enumerate(keep) if step in (ELEMENTS, MEMBERS)]
    depths += [n for n in range(len(keep)) for path in paths if matches(keep[:n], path[:n])]
    return max(depths)


class Model:
    def __init__(self, data):
        self.text = data.decode("latin-1")  # so that an index into it is a byte offset
        self.nodes = []
        at = 3 if data.startswith(b"\xef\xbb\xbf") else 0
        while SPACE.match(self.text, at).end() < len(self.text):
            at = parse(self.text, at, (), self.nodes)

    def compact(self, node):
        text = STRING_OR_SPACE.sub(r"\1", self.text[node.start : node.end])
        return text.encode("latin-1").decode()

    def random_path(self, rng):
        def blur(step):
            return step if rng.random() < 0.4 else ELEMENTS if isinstance(step, int) else MEMBERS

        return tuple(map(blur, rng.choice(self.nodes).route[: rng.randint(0, 4)]))

    def kept(self, keep, depth):
        """A function from an item to the text of its kept field."""
        scopes = [node for node in self.nodes if matches(keep[:depth], node.route)]
        fields = [node for node in self.nodes if matches(keep, node.route)]

        def within(inner, outer):
            return outer.start <= inner.start and inner.end <= outer.end

        def field_for(item):
            around = [scope for scope in scopes if within(item, scope)]
            found = [field for scope in around for field in fields if within(field, scope)]
            return self.compact(found[0]) if found else "null"

        return field_for

    def items(self, paths):
        return [(node, path) for node in self.nodes for path in paths if matches(path, node.route)]

    def lines(self, paths, keeps, offsets):
        kept = [self.kept(keep, scope_depth(keep, paths)) for keep in keeps]
        for node, path in self.items(paths):
            head = f'"path":{json.dumps(spell(path), ensure_ascii=False)},' * (len(paths) > 1)
            head += f'"offset":{node.start},"length":{node.end - node.start},' * offsets
            head += "".join(f'"k{i}":{field_for(node)},' for i, field_for in enumerate(kept))
            yield f'{{{head}"value":{self.compact(node)}}}\n' if head else self.compact(node) + "\n"


def random_input(rng):
    spaces = rng.choice([[""], ["", " "], ["", "\r\n", "\n\t\t", " " * 70]])
    documents = [random_value(rng, rng.randint(0, 5), spaces) for _ in range(rng.randint(1, 4))]
    text = rng.choice(["", "\ufeff"]) + rng.choice(" \n").join(documents) + rng.choice(spaces)
    return text.encode()


def gzip_member(rng, data):
    """Flushes end blocks at any bit, and some of the blocks are empty."""
    packer = zlib.compressobj(rng.choice([0, 1, 9]), wbits=31)
    flushes = [zlib.Z_BLOCK, zlib.Z_PARTIAL_FLUSH, zlib.Z_SYNC_FLUSH]
    parts = [
        packer.compress(part) + packer.flush(rng.choice(flushes)) for part in cut(rng, data, 20)
    ]
    return b"".join(parts) + packer.flush()


def cut(rng, data, most):
    cuts = [0, *sorted(rng.choices(range(len(data) + 1), k=rng.randrange(most))), len(data)]
    return [data[a:b] for a, b in zip(cuts, cuts[1:], strict=False)]


def in_members(rng, data):
    return b"".join(gzip_member(rng, part) for part in cut(rng, data, 4))


class RandomDocuments(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def explode(self, rng, data, options):
        (self.folder / "in").write_bytes(data)
        size = max(rng.choice([1, 7, 64, 700, 65536]), len(data) // 200)
        reader = rng.choice(['ndexplode "$@" in', f'drip {size} <in | ndexplode "$@"'])
        return self.run_tool("sh", "-c", reader, "sh", *options)

    def run_tool(self, *command, given=""):
        result = subprocess.run(
            command, input=given.encode(), cwd=self.folder, capture_output=True, check=False
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def test_items_offsets_and_kept_fields_equal_the_models(self):
        for seed in range(250):
            rng = random.Random(seed)
            data = random_input(rng)
            model = Model(data)
            paths = [model.random_path(rng) for _ in range(rng.choice([1, 1, 2, 3]))]
            keeps = [(*model.random_path(rng)[:2], rng.choice([*SPELLINGS, 0])) for _ in range(3)]
            keeps = keeps[: rng.randrange(4)]
            offsets = rng.random() < 0.5
            options = ["--offsets"] * offsets + [f"-p{spell(path)}" for path in paths]
            options += [f"--keep=k{i}={spell(keep)}" for i, keep in enumerate(keeps)]
            expected = "".join(model.lines(paths, keeps, offsets))
            self.assertTrue(self.explode(rng, data, options) == expected, (seed, options))

    def test_every_range_fetches_its_item_from_plain_text_and_from_gzip_members(self):
        for seed in range(1000, 1080):
            rng = random.Random(seed)
            data = random_input(rng)
            model = Model(data)
            paths = [model.random_path(rng) for _ in range(2)]
            points = rng.choice([[], ["--checkpoints", "points"]])
            options = ["--offsets", *points, *(f"-p{spell(path)}" for path in paths)]
            index = self.explode(rng, in_members(rng, data) if points else data, options)
            self.assertTrue(index == "".join(model.lines(paths, [], True)), seed)
            lines = index.splitlines(keepends=True)
            shuffled = "".join(rng.sample(lines, len(lines)))
            fetched = self.run_tool("ndfetch", "--envelope", *points, "in", given=shuffled)
            self.assertTrue(fetched == shuffled, seed)


class HugeDocument(unittest.TestCase):
    def test_offsets_pass_four_gibibytes_on_a_pipe(self):
        block = (b'"' + b"x" * 1021 + b'",') * 1024
        count = 5000
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(["ndexplode", "--offsets", "-p", "b[]"], **pipes) as explode:
            explode.stdin.write(b'{"a":[')
            for _ in range(count):
                explode.stdin.write(block)
            output, _ = explode.communicate(b'0],"b":[ {"c": 1}]}')
        offset = 6 + count * len(block) + 9
        self.assertEqual(output, b'{"offset":%d,"length":8,"value":{"c":1}}\n' % offset)
        self.assertEqual(explode.returncode, 0)
