"""The ways round gzip's slowness that ndutils(7) gives, and examples/pipeline.mk."""

from row import Row

SHARD = "shards/00.json.gz"
USUAL = {"zcat | ndstrip | gzip": f"gzip -dc {SHARD} | ndstrip | gzip"}
COMPRESSORS = ("gzip", "gzip -1", "pigz", "igzip", "zstd")

LINK_TO_ZLIB_NG = (
    'make -s -C "$ROOT" BUILD="$PWD/ng" "$PWD/ng/bin/ndstrip" ZLIB=1'
    ' CPPFLAGS="-Itests/bench/programs/zlib-ng -idirafter $PEERS/include"'
    ' ND_LIBS="$PEERS/lib/libz-ng.so -Wl,-rpath,$PEERS/lib"'
)
PIPELINE = 'MAKEFLAGS= make -f "$ROOT/examples/pipeline.mk"'

ROWS = [
    *(
        Row(
            f"ndstrip FILE.gz | {tool}",
            "people",
            f"ndstrip {SHARD} | {tool}",
            USUAL,
            cores=2,
            copies=0.25,
        )
        for tool in COMPRESSORS
    ),
    Row(
        "ndstrip, gzip, linked to zlib-ng",
        "people",
        "ng/bin/ndstrip in.json.gz",
        {"linked to zlib": "ndstrip in.json.gz"},
        setup=LINK_TO_ZLIB_NG,
    ),
    Row(
        "pipeline.mk, two jobs",
        "people",
        f"{PIPELINE} -j2",
        {"one job": PIPELINE},
        check="test $(ls out/parquet out/stripped | grep -c json) -eq 16",
        setup="rm shards/0[0-7].json.gz",
        cores=2,
        copies=2,
    ),
]
