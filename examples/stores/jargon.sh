#!/bin/sh
# Adds a corpus's own words and phrases to the starter vectors. Takes a table with the column text, and a word to try.
# sh jargon.sh speeches.csv specie
set -e
setlang train "$1" --column text --vectors starter -o jargon.setv --force
setlang --vectors jargon.setv --param word="$2" -e 'nearest({$word}, k=5)'
