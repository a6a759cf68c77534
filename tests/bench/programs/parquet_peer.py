"""Convert NDJSON to Parquet on one thread: parquet_peer.py pyarrow|polars INPUT OUTPUT."""

import os
import sys


def with_pyarrow(source: str, target: str) -> None:
    import pyarrow
    import pyarrow.json
    import pyarrow.parquet

    pyarrow.set_cpu_count(1)
    options = pyarrow.json.ReadOptions(use_threads=False)
    table = pyarrow.json.read_json(source, read_options=options)
    pyarrow.parquet.write_table(table, target, compression="snappy")


def with_polars(source: str, target: str) -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"
    import polars

    polars.scan_ndjson(source, infer_schema_length=2000).sink_parquet(target, compression="snappy")


# Each imports its own library, so that neither is timed loading the other's.
{"pyarrow": with_pyarrow, "polars": with_polars}[sys.argv[1]](*sys.argv[2:])
