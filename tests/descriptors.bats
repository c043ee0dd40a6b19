#!/usr/bin/env bats
# Outputs that are named by way of /dev/fd.
load helpers

@test "only a number after /dev/fd names a descriptor" {
    csv in.csv id 1
    dl-sort -k id -o /dev/fd/3 in.csv 3>three.csv
    is id 1 <three.csv
    mkdir folder
    dl-sort -k id -o /dev/fd/3/out.csv in.csv 3<folder
    is id 1 <folder/out.csv
    fails 1 '"/dev/fd/x"' dl-sort -k id -o /dev/fd/x in.csv 0<>standard.csv
    is <standard.csv
}
