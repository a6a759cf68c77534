#!/bin/sh
# ndstats on records. tests/ndstats-merge.test.sh has --merge.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

# rows KIND COLUMNS [ARGUMENT]...: runs ndstats --json, and leaves those columns of those rows.
rows() {
    kind=$1
    columns=$2
    shift 2
    run ndstats --json "$@"
    expect_status 0
    ndpick -w "kind=$kind" -f "$columns" --tsv --no-header "$OUT" 2>/dev/null | tr '\t' ' ' >rows
}

expect_rows() {
    sed 's/ *$//' rows >trimmed
    expect_lines trimmed "$@"
}

# ids COUNT BEFORE AFTER: records with one new key each.
ids() {
    awk -v n="$1" -v before="$2" -v after="$3" \
        'BEGIN { for (i = 1; i <= n; i++) printf "%s\"k%d\":%d%s\n", before, i, i, after }'
}

begin 'the report for people'
given '{"name":"Ann","age":7,"tags":["a"],"pet":{"legs":4}}' '{"name":"","age":null,"tags":[]}' \
    '{"name":"Bo","age":8.5,"pet":"none"}'
run ndstats --top age in
expect_status 0
expect_no_err
expect_out 'in' \
    '  records                          3' \
    '  fields per record                3.33' \
    '  null or empty fields per record  1.00 (0.33 null, 0.67 empty)' \
    '  share that is null or empty      30.0%' \
    '' \
    'path      present  missing  null  empty  type     full      bytes' \
    'name            3        0     0      1  string   █████░░░     35' \
    'age             3        0     1      0  number   █████░░░     29' \
    'tags            2        1     0      1  array    ███░░░░░     23' \
    'tags[]          1        0     0      0  string   ████████      4' \
    'pet             2        1     0      0  mixed    █████░░░     30' \
    'pet.legs        1        0     0      0  integer  ████████      9' \
    '' \
    'numbers   min  max  mean' \
    'age         7  8.5  7.75' \
    'pet.legs    4    4     4' \
    '' \
    'several types  integer  float  string  object' \
    'age                  1      1' \
    'pet                                 1       1' \
    '' \
    'top age  count  share' \
    '7            1  33.3%  ████████████████████████' \
    '8.5          1  33.3%  ████████████████████████' \
    'null         1  33.3%  ████████████████████████' \
    '' \
    'ndstrip would save 11 of 123 bytes (8.9%).'

begin 'the report as NDJSON'
given '{"a":7}' '{"a":null,"b":""}'
run ndstats --json in
expect_no_err
expect_out \
    '{"kind":"summary","format":1,"records":2,"fields":3,"null":1,"empty":1,"skipped":0,"bytes":26,"strip_saves":9,"record":{"present":2,"null":0,"empty":0,"types":{"object":2},"bytes":26},"rows":2,"options":{},"files":["in"]}' \
    '{"kind":"path","path":"a","present":2,"null":1,"empty":0,"types":{"null":1,"integer":1},"min":7,"max":7,"sum":7,"bytes":15,"missing":0,"position":0}' \
    '{"kind":"path","path":"b","present":1,"null":0,"empty":1,"types":{"string":1},"bytes":7,"missing":1,"position":1}'

begin 'no records'
given
run ndstats in
expect_status 0
expect_out_has 'records                          0'
rows summary records,rows in
expect_rows '0 0'

begin 'wide keys line up, and a long path gets lines of its own'
long=aaaaaaaaaabbbbbbbbbbccccccccccdddddddddd
given "{\"東京\":true,\"$long\":{\"$long\":true}}"
run ndstats in
sed -n '7,13p' "$OUT" >table
expect_lines table \
    'path                           present missing null empty type    full     bytes' \
    '東京                                 1       0    0     0 boolean ████████    14' \
    "$long" \
    '                                     1       0    0     0 object  ████████    93' \
    "$long" \
    "  .$long" \
    '                                     1       0    0     0 boolean ████████    48'

begin 'a row that is too wide is never broken inside a number'
given '{"g":1,"x":-1.2345678901234567e-100}'
run ndstats -f x --by g in
tail -n 1 "$OUT" >last
expect_lines last '  -1.23457e-100'

begin 'control characters are shown escaped, in paths that still work'
given '{"a\u001b[2J":1,"b\u009b":{"c":"x\u0007\u202ey"}}'
run ndstats --paths in
expect_out '"a\u001b[2J"' '"b\u009b"' '"b\u009b".c'
run ndstats --top '"b\u009b".c' in
expect_out_has 'top "b\u009b".c'
expect_out_has '"x\u0007\u202ey"'

begin 'a file name that is not UTF-8 leaves the report valid'
name=$(printf 'caf\351')
if { echo '{}' >"$name"; } 2>/dev/null; then
    run ndstats --json "$name"
    expect_out_has '"files":["caf�"]'
else
    expect test ! -e "$name"
fi

begin 'a dot in a key is not a step'
run ndstats --paths "$CASES/dotted-key.ndjson"
expect_out '"box.w"' box box.w
rows path path,max -f '"box.w",box.w' "$CASES/dotted-key.ndjson"
expect_rows '"box.w" 5' 'box.w 9'

begin 'keys are matched after unescaping, however long they are'
long=aaaaaaaaaabbbbbbbbbbccccccccccd
given '{"é":1,"":1,"*":1}' '{"\u00e9":1}' "{\"$long\":1}" "{\"${long}x\":1}" "{\"${long}xy\":1}" \
    "{\"${long}xz\":1}" "{\"${long}xy\":1}" "{\"${long}x\\u0079\":1}"
rows path path,present in
expect_rows 'é 2' '"" 1' '"*" 1' "$long 1" "${long}x 1" "${long}xy 3" "${long}xz 1"

begin 'duplicate keys all count, and do not hide a missing one'
given '{"a":1,"a":null,"a":3}' '{}'
for only in '' '-f a'; do
    # shellcheck disable=SC2086
    rows path present,null,missing,sum $only in
    expect_rows '3 1 1 4'
done

begin 'records that are not objects get a row'
given '[1,{"a":2}]' '5' '{"b":[[]]}'
rows path path,present,empty,missing in
expect_rows '. 3 0 0' 'b 1 0 0' 'b[] 1 1 0' '[] 2 0 0' '[].a 1 0 0'

begin 'integers keep every digit'
rows path min,max,sum,beyond_double "$CASES/id-64bit.ndjson"
expect_rows '9100000000000000123 18000000000000000777 27100000000000000900 2'
given '{"n":-123456789012345678901234567890}' '{"n":9007199254740993}' '{"n":9007199254740992.0}'
rows path min,max in
expect_rows '-123456789012345678901234567890 9007199254740993'

begin 'a bound with a million digits is not read again for each other long number'
awk 'BEGIN { for (i = 0; i < 100000; i++) printf "9999999999"; print ""
    for (i = 100000; i < 150000; i++) print "10000000000000000000" i }' >in
rows path min,max in
expect_rows "10000000000000000000100000 $(head -n 1 in)"

begin 'a number past the range of doubles leaves the report valid'
given '{"n":1E400}' '{"n":-0.0}'
rows path min,max,sum,beyond_double in
expect_rows '0.0 1E400  1'

begin 'a key and a fraction first seen at record 100,000'
awk 'BEGIN { for (i = 1; i < 100000; i++) print "{\"n\":1}"; print "{\"n\":1.25,\"late\":0}" }' >in
rows path path,present,missing,types,max in
expect_rows 'n 100000 0 {"integer":99999,"float":1} 1.25' 'late 1 99999 {"integer":1} 0'

begin '5,000 ids as keys fold into one path'
ids 5000 '{"m":{' '}}' >in
echo '{"m":{}}' >>in
rows path path,present,missing,min,max,sum in
expect_rows 'm 5001 0' 'm.* 5000 1 1 5000 12502500'
rows path path,sum -f 'm.k17,m.*' in
expect_rows 'm.k17 17' 'm.* 12502500'

begin 'an object folds past 1,000 keys, and the record past 10,000'
expect test "$(ids 1000 '{"m":{' '}}' | ndstats --paths | wc -l)" -eq 1001
expect test "$(ids 1001 '{"m":{' '}}' | ndstats --paths | wc -l)" -eq 2
expect test "$(ids 10000 '{' '}' | ndstats --paths | wc -l)" -eq 10000
expect test "$(ids 10001 '{' '}' | ndstats --paths)" = '*'

begin 'a fold in the middle of a record can cause another below it'
given '{"a":{"x":1,"y":2},"b":{"z":3},"c":{"x":4},"a":null}'
rows path path,present,null,sum --max-keys 2 in
expect_rows '* 4 1' '*.* 4 0 10'
rows summary fields,null --max-keys 2 in
expect_rows '4 1'

begin 'nesting to the limit'
awk 'BEGIN { for (i = 0; i < 512; i++) { a = a "{\"a\":["; b = b "]}" } print a "1" b }' >in
ndstats --paths in | tail -n 1 >deepest
rows path sum -f "$(cat deepest)" in
expect_rows 1

begin 'the savings are those of ndstrip'
generate 7 300 | tr -d '\r' >in
lines '{"a":null}' '{"a":null,"b":{"c":null,"d":null}}' '[null,{"a":null}]' >>in
rows summary strip_saves in
expect_rows $(($(wc -c <in) - $(ndstrip in | wc -c)))

begin 'CRLF, blank lines, a BOM and a missing last newline change nothing'
given '{"a": 1}' '{"a":null}'
ndstats --json <in >clean
printf '\357\273\277{"a": 1}\r\n\r\n  \n{"a":null}' >messy
run ndstats --json <messy
expect_same clean "$OUT"

begin '-n stops before the rest of the input, and counts across files'
given '{"a":1}' '{"a":2}' 'bad'
rows summary records,bytes -n 2 in
expect_rows '2 16'
given '{"a":1}' '{"a":2}'
rows path present,sum -n 3 in in
expect_rows '3 4'
rows summary records -n 0 in
expect_rows 0

begin '-f takes every kind of step, and leaves the summary whole'
given '{"l":[1,2],"o":{"x":3,"y":[]},"z":null}' '{"l":[],"o":{},"s":""}' '{"l":7}'
rows path path,present,missing,empty,sum -f 'l[],.l[1]' -f 'o.*,o.x,.,o.x' in
expect_rows 'l[] 2 0 0 3' 'l[1] 1 1 0 2' 'o.* 2 1 1 3' 'o.x 1 1 0 3' '. 3 0 0'
rows summary fields,null,empty -f l in
expect_rows '7 1 3'

begin 'a path that never occurs has no row, and one warning'
given '{"a":1}'
rows path path -f a,b --top b in
expect_rows a
expect_err "ndstats: warning: no record has b; 'ndstats --paths' lists the paths"

begin '--top tells types apart, but not spellings of one string'
given '{"v":["é","\u00e9","\u00E9",12,"12",12,null,{"k":"\/"},{"k":"/"},"\ud800","\u000a"]}'
run ndstats --json -f v --top 'v[]' in
sed -n 's/.*"value":\(.*\),"count":\(.*\)}/\2 \1/p' "$OUT" >values
expect_lines values '3 "é"' '2 12' '2 {"k":"/"}' '1 "12"' '1 "\n"' '1 "\ud800"' '1 null'

begin '--top shows ten values or --limit, and --json lists all'
awk 'BEGIN { for (i = 1999; i >= 1000; i--) print "{\"v\":" i "}"; print "{\"v\":1500}" }' >in
run ndstats --top v in
expect_out_has '10 of 1000 distinct values'
run ndstats -f v --top v --limit 3 in
tail -n 4 "$OUT" | cut -c 1-11 >chart
expect_lines chart '1500       ' '1000       ' '1001       ' '3 of 1000 d'
rows value count --top v --limit 3 in
expect test "$(wc -l <rows)" -eq 1000

begin '--by counts a record once for each distinct value'
given '{"g":["x","y","x"],"r":[1,5]}' '{"r":[2.5],"g":["y"]}' '{"g":["z"]}' '{"r":[100]}'
rows group by,value,path,records,present,min,max,sum --by 'g[]' -f 'r[]' in
expect_rows 'g[] y r[] 2 3 1 5 8.5' 'g[] x r[] 1 2 1 5 6' 'g[] z r[] 1 0'
run ndstats --by 'g[]' -f 'r[]' in
tail -n 4 "$OUT" >table
expect_lines table 'r[] by g[]  records  present  null  empty  min  max     mean' \
    '"y"               2        3     0      0    1    5  2.83333' \
    '"x"               1        2     0      0    1    5        3' \
    '"z"               1        0     0      0'

begin '--by refuses a shared [], and names the cure'
run ndstats --by 'a[].b[].c.code' -f 'x,a[].b[].c.rates[]' /dev/null
expect_status 2
expect_no_out
expect_err_has "ndexplode -p 'a[].b[]'"
run ndstats --by "it's[].a" -f "it's[].b" /dev/null
expect_err_has "ndexplode -p 'it'\\''s[]'"

begin 'wrong usage'
for arguments in '--by a' '-f x --by a --by b' '--paths --json' '--max-keys 0' '-f a..b' \
    '--merge --skip-invalid'; do
    # shellcheck disable=SC2086
    run ndstats $arguments /dev/null
    expect_status 2
    expect_no_out
done

begin 'a bad record gives no figures, even in a part that -f does not need'
given '{"a":1}' '{"a":2,"b":[01]}'
run ndstats -f a in
expect_status 1
expect_no_out
expect_err_has 'in:2:'
rows summary records,skipped --skip-invalid in
expect_rows '1 1'
