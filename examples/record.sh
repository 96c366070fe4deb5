#!/bin/sh
# Make the examples' committed recordings afresh. It needs R.
set -eu
cd "$(dirname "$0")"
rm -rf airquality/parity weather/parity weather/calls

(cd airquality && rparity verify --live)

cd weather
rparity capture report.R --function score_table --output calls
rparity verify --live
# The README replays this mismatch. It comes last, because recording the finished port removes it.
rparity verify first_try.py:score_table --against scores.R:score_table --live \
  --cases calls/scores.R--score_table.json || test $? = 1
