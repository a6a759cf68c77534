"""ndvalidate against simdjson, RapidJSON and zlib, and its options against its plain path."""

from row import (
    KEEP_GOOD_RECORDS,
    KERNELS,
    LINE_FOR_LINE,
    ODD_SHAPES,
    SHAPES,
    STATUS_ONLY,
    Row,
    simdjson,
)

PLAIN = "ndvalidate in.json"
DOCUMENT = "ndvalidate --document in.json"
RAPIDJSON = {"RapidJSON": "rapidjson_peer in.json"}
ZLIB = {"zlib inflate": "inflate_peer in.json.gz"}

ROWS = [
    *(
        Row("ndvalidate", shape, PLAIN, simdjson("validate", shape), STATUS_ONLY, headline=True)
        for shape in (*SHAPES, *ODD_SHAPES, "small")
    ),
    *(
        Row("ndvalidate", shape, PLAIN, simdjson("validate", shape), STATUS_ONLY, kernel=kernel)
        for kernel in KERNELS
        for shape in (*SHAPES, "cjk")
    ),
    *(
        Row("ndvalidate, gzip", shape, "ndvalidate in.json.gz", ZLIB, STATUS_ONLY)
        for shape in SHAPES
    ),
    Row(
        "ndvalidate, pipe",
        "people",
        "cat in.json | ndvalidate",
        {"cat": "cat in.json | cat >/dev/null"},
        STATUS_ONLY,
        cores=2,
    ),
    Row(
        "ndvalidate --pass",
        "posts",
        "ndvalidate --pass in.json",
        {"ndstrip": "ndstrip in.json"},
        LINE_FOR_LINE,
    ),
    *(
        Row(
            "ndvalidate --strict",
            shape,
            "ndvalidate --strict in.json",
            simdjson("validate", shape),
            STATUS_ONLY,
        )
        for shape in SHAPES
    ),
    Row(
        "ndvalidate, 1% bad",
        "dirty",
        "ndvalidate --max-errors 0 in.json",
        {"ndvalidate on the good records": "ndvalidate good.json"},
        STATUS_ONLY,
        status=1,
        setup=KEEP_GOOD_RECORDS,
    ),
    *(
        Row("ndvalidate --document", shape, DOCUMENT, RAPIDJSON, STATUS_ONLY)
        for shape in ("rates", "pretty", "items")
    ),
]
