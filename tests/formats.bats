#!/usr/bin/env bats
# Archives, compressed files, Parquet and JSON Lines.
load helpers

prepare() {
    csv a.csv id,name 1,Ann
    csv b.csv name,id Bo,2
}

@test "zstd, xz, bzip2 and zip need no option, from a file or a pipe" {
    numbered 20000 >whole.csv
    for packer in zstd pzstd 'xz -1' bzip2 'zip -q'; do
        $packer <whole.csv | cat >packed
        dl-derive packed | cmp whole.csv -
        dl-derive <(cat packed) | cmp whole.csv -
    done
    for packer in zstd xz bzip2; do
        { $packer <a.csv && echo 2,Bo | $packer; } | dl-derive | is id,name 1,Ann 2,Bo
    done
}

@test "a file that is cut anywhere, or has a byte changed, is refused" {
    numbered 20 >whole.csv
    for packer in zstd xz bzip2 'zip -q'; do
        $packer <whole.csv | cat >packed
        size=$(wc -c <packed)
        for ((kept = 5; kept < size; kept += 1 + (kept > 20 && kept < size - 30) * 16)); do
            head -c $kept packed >short
            fails 1 'cut short' dl-derive short
        done
        printf '\125\252' | dd of=packed bs=1 seek=$((size / 3)) conv=notrunc status=none
        fails 1 damaged dl-derive packed
    done
}

@test "so is one that is cut within the start of its second stream" {
    for packer in gzip zstd xz bzip2; do
        echo 2,Bo | $packer >second
        for kept in 1 3 9; do
            { $packer <a.csv && head -c $kept second; } >short
            fails 1 'fetch it again' dl-derive short
        done
    done
}

@test "gzip may be padded with zeros, but with nothing else" {
    { gzip <a.csv && head -c 70000 /dev/zero; } >padded.gz
    dl-derive padded.gz | is id,name 1,Ann
    echo 2,Bo | gzip >>padded.gz
    fails 1 damaged dl-derive padded.gz
}

@test "a zip's members are one table, and messages name them" {
    mkdir -p in __MACOSX
    gzip <b.csv >in/Köln.csv.gz
    echo junk >__MACOSX/._a.csv
    zip -qr all.zip a.csv in __MACOSX
    dl-sort -k id all.zip | is id,name 1,Ann 2,Bo
    csv c.csv id,name 3,Cy 4
    zip -q all.zip c.csv
    fails 1 '"c.csv" in "all.zip", line 3: the row has 1 field' dl-sort -k id all.zip
}

@test "an archive with no files, a link, a password or another inside it is refused" {
    mkdir none && zip -q none.zip none
    fails 1 'with no files' dl-derive none.zip
    ln -s a.csv link && zip -qy link.zip link
    fails 1 'is a link' dl-derive link.zip
    zip -q -P secret locked.zip a.csv
    fails 1 encrypted dl-derive locked.zip
    zip -q inner.zip a.csv && zip -q outer.zip inner.zip
    fails 1 'inside another' dl-derive outer.zip
    gzip <a.csv | xz >twice
    fails 1 'inside another' dl-derive twice
    tar czf all.tgz a.csv
    fails 1 'is a tar archive' dl-derive all.tgz
}

@test "a file that expands past the limit is refused" {
    python3 -c '
import sys
sys.stdout.write("id,v\n")
for _ in range(400):
    sys.stdout.write("1," + "x" * 1000000 + "\n")' | zstd >bomb.zst
    fails 1 'expands to more than the limit' dl-derive --select id bomb.zst
}

@test "a workbook is named, with the way in" {
    mkdir xl && echo '<workbook/>' >xl/workbook.xml && zip -qr book.xlsx xl
    fails 1 '"book.xlsx" is a workbook' dl-derive book.xlsx
    said 'save the sheet as CSV'
    printf '\xd0\xcf\x11\xe0\xa1\xb1' >book.xls
    fails 1 'Excel workbook' dl-derive book.xls
}

@test "a plain file loads no library for archives" {
    LD_DEBUG=files dl-derive a.csv 2>loaded
    run -1 grep libarchive loaded
    zstd <a.csv | LD_DEBUG=files dl-derive 2>&1 | grep libarchive >/dev/null
}

@test "without DuckDB, the message names the format and the way in" {
    printf 'PAR1\x15\x04' >t.parquet
    echo '{"id": 1}' >t.jsonl
    fails 1 '"t.parquet" is Parquet' env PATH=/nowhere "$DL_BIN/dl-sort" -k id t.parquet
    fails 1 '"t.jsonl" is JSON Lines' env PATH=/nowhere "$DL_BIN/dl-sort" -k id t.jsonl
    said "DuckDB's command line"
    fails 1 'is JSON, but not JSON Lines' dl-sort -k id <<<'[{"id": 1}]'
}

@test "JSON Lines keep every value as it is spelled" {
    needs_duckdb
    cat >t.jsonl <<'END'
{"id": 1, "n": 1.10, "at": "2024-01-02T03:04:05Z", "in": {"z": [1.50, "a\"}"]}, "s": ""}

{"id": 2, "n": -12345678901234567890123.5e1, "at": null, "s": "caf\u00e9,\n007", "ok": true}
END
    rows=('id,n,at,in,s,ok' '1,1.10,2024-01-02T03:04:05Z,"{""z"": [1.50, ""a\""}""]}","",'
        '2,-12345678901234567890123.5e1,,,"café,' '007",true')
    dl-sort -k id t.jsonl | is "${rows[@]}"
    gzip <t.jsonl | dl-sort -k id | is "${rows[@]}"
    for cut in 2 3 8; do
        head -c -$cut t.jsonl >short.jsonl
        fails 1 'could not be read as JSON Lines' dl-sort -k id short.jsonl
    done
}

@test "a key that first appears on a late line is a column" {
    needs_duckdb
    { seq 50000 | sed 's/.*/{"id":&}/' && echo '{"id":0,"late":"x"}'; } >t.jsonl
    dl-derive --where 'id == 0' t.jsonl | is id,late 0,x
}

@test "Parquet keeps every value, whatever the file is called" {
    needs_duckdb
    duckdb -c "COPY (SELECT 1 AS id, 12345678901234567890.10::DECIMAL(30,2) AS \"it's \"\"n\"\"\", 0.1::DOUBLE AS f,
        '' AS empty, NULL::TEXT AS nothing, '\\x00A'::BLOB AS bytes, ['a,b'] AS list,
        '2024-01-02 03:04:05.123456789'::TIMESTAMP_NS AS ns, '2024-01-02 03:04:05+02'::TIMESTAMPTZ AS zoned) TO 't.parquet'"
    mv t.parquet "a'); *.parquet"
    rows=('id,"it'\''s ""n""",f,empty,nothing,bytes,list,ns,zoned'
        '1,12345678901234567890.10,0.1,"",,\x0041,"[""a,b""]",2024-01-02 03:04:05.123456789,2024-01-02 01:04:05+00')
    TZ=Asia/Tokyo dl-sort -k id "a'); *.parquet" | is "${rows[@]}"
    dl-sort -k id <(cat a*.parquet) | is "${rows[@]}"
    head -c -1 a*.parquet >short
    fails 1 'could not be read as Parquet' dl-sort -k id short
}

@test "a Parquet column that DuckDB would round is refused" {
    needs_duckdb
    duckdb -c "COPY (SELECT 1 AS id, '2024-01-02 03:04:05.123456789'::TIMESTAMP_NS AS clock) TO 'local.parquet'"
    # DuckDB cannot write nanoseconds with a zone, so this sets isAdjustedToUTC in the footer.
    LC_ALL=C sed 's/\x12\x1c\x3c/\x11\x1c\x3c/' local.parquet >t.parquet
    fails 1 'it would round the values of column clock' dl-sort -k id t.parquet
}

@test "Parquet files are parts like any other, in which no row is skipped" {
    needs_duckdb
    duckdb -c "COPY (SELECT 'name' AS name, 'id' AS id) TO 'c.parquet'"
    dl-sort -k id --stats counts.json a.csv c.parquet >/dev/null
    jq .rows counts.json | is 2
}
