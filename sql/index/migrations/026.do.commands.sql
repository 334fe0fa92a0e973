-- A command only places its photo in the top and latest tables. The counters get sums.
alter type rating_command drop attribute old_rating, drop attribute weight;
