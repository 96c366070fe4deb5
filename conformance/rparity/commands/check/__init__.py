"""`rparity check`: errmetrics against R, on every fixture and every declared claim."""
