#!/usr/bin/env bats
load helpers

prepare() {
    mkdir new old
    for i in 1 2 3; do
        { echo id,text && seq -f $'%g,"two\nlines"' "${i}000" "${i}999"; } >"new/$i.csv"
        { echo id,text && seq -f $'0%g,"two\nlines"' "${i}100" "${i}999" | sed '4s/lines/LINES/'; } >"old/$i.csv"
    done
    echo 7,gone >>old/1.csv
}

needs_spark() {
    [ -x "$DL_TOOLS/spark/bin/spark-submit" ] || skip 'PySpark is not installed'
}

spark() {
    local home=$DL_TOOLS/spark
    PATH=$PATH:$home/bin JAVA_HOME=$home/lib/jvm PYSPARK_PYTHON=$home/bin/python SPARK_SCALA_VERSION=2.13 \
        SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost SPARK_WORKER_DIR=$PWD/workers \
        "$home/bin/python" "$BUILD/bin/dl-spark" -k id:num --source 'new/*.csv' --target 'old/*.csv' -o delta -n 4 \
        --conf spark.ui.enabled=false "$@"
}

whole() {
    echo id,text && tail -qn +2 "$1"/*.csv
}

@test "on a cluster that loses an executor, the result is dl-diff's, and loads as one transaction" {
    needs_spark
    # This dl-diff does its work, and then once kills the executor that started it.
    mkdir killer
    cat >killer/dl-diff <<END
#!/bin/bash
"$BUILD/bin/dl-diff" "\$@" || exit
mkdir "$PWD/killed" 2>/dev/null || exit 0
pid=\$PPID
until [ "\$(ps -o comm= -p \$pid)" = java ]; do pid=\$((\$(ps -o ppid= -p \$pid))); done
grep -qa CoarseGrainedExecutorBackend /proc/\$pid/cmdline && kill -KILL \$pid && touch "$PWD/killed/executor"
END
    chmod +x killer/dl-diff
    ln -s "$BUILD/bin/dl-partition" killer
    PATH=$PWD/killer:$PATH spark --master 'local-cluster[2,1,1024]'
    [ -e killed/executor ]
    dl-diff -k id:num --stats wanted.json <(whole new) <(whole old) | tail -n +2 | sort >wanted
    tail -qn +2 delta/part-*.csv | sort | diff wanted -
    counts delta/counts.json | diff <(counts wanted.json) -

    whole old | dl-sync -t t -k id:num --create - shop.db
    dl-applysql --dialect sqlite -t t -k id --apply-deletes delta | sqlite3 shop.db
    dl-diff -k id:num --exit-code <(whole new) <(dl-export shop.db -t t)
}

@test "a repeated key or a bad row fails the job with our message, and leaves no marker" {
    needs_spark
    mkdir delta && echo 4 >delta/_SUCCESS
    echo 1000,again >>new/3.csv
    fails 1 'duplicate key "id" = "1000"' spark --master 'local[2]'
    [ ! -e delta/_SUCCESS ]
    echo x,y,z >>old/2.csv
    fails 1 'old/2.csv", line 1802: the row has 3 fields' spark --master 'local[2]'
}

@test "a date format that could be taken for ISO is kept from the target's keys" {
    needs_spark
    rm new/* old/*
    seq -f '1,2024-%02g-01' 12 | sed '1i id,day' >new/1.csv
    seq -f '1,2024-01-%02g' 12 | sed '1i id,day' >old/1.csv
    spark --master 'local[2]' -k day:time --date-format %Y-%d-%m
    counts delta/counts.json | is '0 0 0 12'
}

@test "dl-applysql refuses a folder without its marker, or with a part missing" {
    mkdir delta
    csv delta/part-00000.csv _op,id insert,1
    fails 1 _SUCCESS dl-applysql -t t -k id delta
    echo 2 >delta/_SUCCESS
    fails 1 part-00001.csv dl-applysql -t t -k id delta
    run ! grep -q '^COMMIT' failed.out
}

@test "a date format that both stages would apply is refused" {
    fails 2 'given once here' dl-spark -k id --source a --target b -o out --date-format day=%Y-%d-%m
}
