"""Whole jobs on two cores, against DuckDB at its fastest settings."""

from row import Row, duckdb

SHARDS = "read_ndjson('shards/*.json.gz', maximum_sample_files=1, sample_size=2000)"
REPORT = "parallel -j2 ndstats --json ::: shards/*.gz | ndstats --merge"

KEYS = ("id", "full_name", "country", "job_title_name", "gender")
COLUMNS = ", ".join(f"{key}: 'VARCHAR'" for key in KEYS)
PICK = f"ndpick --csv -f {','.join(KEYS)}"
DUCKDB_CSV = duckdb(
    f"COPY (FROM read_ndjson('big.json', records=true, columns={{{COLUMNS}}})) TO 'out/five.csv'",
    threads=2,
)
MAKE_BIG_FILE = "cat in.json in.json in.json in.json >big.json"
ONE_ROW_A_RECORD = "test $(wc -l <out/five.csv) -ge $(wc -l <big.json)"

ROWS = [
    Row(
        "16 shards to statistics, 2 cores",
        "people",
        REPORT,
        duckdb(f"SUMMARIZE FROM {SHARDS}", threads=2),
        cores=2,
        copies=4,
        headline=True,
    ),
    Row(
        "16 shards to Parquet, 2 cores",
        "people",
        f"{REPORT} --json >out/schema && "
        "parallel -j2 ndparquet --schema out/schema -o out/{/.}.parquet {} ::: shards/*.gz",
        duckdb(f"COPY (FROM {SHARDS}) TO 'out/all.parquet'", threads=2),
        cores=2,
        copies=4,
        headline=True,
    ),
    Row(
        "five columns to CSV, 2 cores",
        "people",
        f"{PICK} big.json >out/five.csv",
        DUCKDB_CSV,
        ONE_ROW_A_RECORD,
        setup=MAKE_BIG_FILE,
        cores=2,
        copies=4,
        headline=True,
    ),
    Row(
        "five columns to CSV, parallel --pipepart",
        "people",
        f"parallel -j2 -k --pipepart --block -1 -a big.json {PICK} --no-header >out/five.csv",
        DUCKDB_CSV,
        ONE_ROW_A_RECORD,
        setup=MAKE_BIG_FILE,
        cores=2,
        copies=4,
    ),
]
