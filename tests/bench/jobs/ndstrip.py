"""ndstrip against simdjson and zlib, and its options against its plain path."""

from row import KEEP_GOOD_RECORDS, KERNELS, LINE_FOR_LINE, ODD_SHAPES, SHAPES, Row, simdjson

PLAIN = "ndstrip in.json"
ITSELF = {"plain ndstrip": PLAIN}
ZLIB = {"zlib inflate": "inflate_peer in.json.gz"}

ROWS = [
    *(
        Row("ndstrip", shape, PLAIN, simdjson("strip", shape), LINE_FOR_LINE, headline=True)
        for shape in (*SHAPES, *ODD_SHAPES, "small")
    ),
    *(
        Row("ndstrip", shape, PLAIN, simdjson("strip", shape), LINE_FOR_LINE, kernel=kernel)
        for kernel in KERNELS
        for shape in SHAPES
    ),
    *(
        Row(f"ndstrip {flag}", shape, f"ndstrip {flag} in.json", ITSELF, LINE_FOR_LINE)
        for flag in ("-e", "-a")
        for shape in SHAPES
    ),
    *(Row("ndstrip, gzip", shape, "ndstrip in.json.gz", ZLIB) for shape in SHAPES),
    Row("ndstrip, pipe", "people", "cat in.json | ndstrip", ITSELF, LINE_FOR_LINE, cores=2),
    Row(
        "ndstrip --skip-invalid",
        "dirty",
        "ndstrip --skip-invalid in.json",
        {"ndstrip on the good records": "ndstrip good.json"},
        setup=KEEP_GOOD_RECORDS,
    ),
]
