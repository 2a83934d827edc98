#!/bin/sh
# Which words changed their meaning? Takes a table with the columns year and text, and the year to split it at.
# sh compare.sh speeches.csv 1945
set -e
setlang --param file="$1" --param year="$2" -e '
    Texts = read($file, column="text")
    save(keep(Texts, where("year", max=$year)), "before.csv")
    save(keep(Texts, ~where("year", max=$year)), "after.csv")'
setlang train before.csv --column text -o before.setv --seed 1 --force
setlang train after.csv --column text -o after.setv --seed 1 --force
setlang -e 'drift(open("before.setv"), open("after.setv"))'
